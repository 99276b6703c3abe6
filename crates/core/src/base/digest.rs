//! Short, stable hashes for identities that are stored.

use sha2::{Digest, Sha256};

/// Sixteen hex digits. The parts cannot run into each other.
pub fn of(parts: &[&str]) -> String {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update((part.len() as u64).to_le_bytes());
        hasher.update(part);
    }
    let number = hasher.finalize()[..8].iter().fold(0, |number: u64, byte| number << 8 | u64::from(*byte));
    format!("{number:016x}")
}
