//! What may be banned. [`crate::guard`] decides which calls a ban covers.

use super::Refusal;
use crate::base::text;
use crate::redact::{MARK, redact};

/// In characters.
pub const MAX_BAN: usize = 200;

/// A tool's name or the start of a command, in the form in which it is kept.
pub struct Ban(String);

impl Ban {
    pub fn admit(given: &str) -> Result<Self, Refusal> {
        let ban = text::one_line(&redact(given), MAX_BAN + 1);
        if ban.is_empty() {
            Err(Refusal::EmptyBan)
        } else if ban.chars().count() > MAX_BAN {
            Err(Refusal::BanTooLong)
        } else if ban.contains(MARK) {
            Err(Refusal::SecretInBan)
        } else {
            Ok(Self(ban))
        }
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}
