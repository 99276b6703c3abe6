//! Short, stable hashes for identities that are stored.

use std::fmt::Write;

use sha2::{Digest, Sha256};

/// Sixteen hex digits. The parts cannot run into each other.
pub fn of(parts: &[&str]) -> String {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update((part.len() as u64).to_le_bytes());
        hasher.update(part);
    }
    hasher.finalize()[..8].iter().fold(String::with_capacity(16), |mut hex, byte| {
        let _ = write!(hex, "{byte:02x}");
        hex
    })
}
