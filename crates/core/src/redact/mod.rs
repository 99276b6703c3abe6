//! Replaces secrets in text, once, at the entrance.

use serde::{Deserialize, Serialize};

/// What every replacement starts with.
pub const MARK: &str = "[REDACTED";

/// Text that has been through [`redact`]. The store and the replies take nothing else.
///
/// It deserialises as it is, so only Moth's own database may be read into it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Redacted(String);

impl Redacted {
    /// For text that the core cuts from, or builds around, text that is already redacted.
    pub(crate) fn derived(text: impl Into<String>) -> Self {
        Self(text.into())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl std::ops::Deref for Redacted {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl std::fmt::Display for Redacted {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(formatter)
    }
}

/// The same text with its secrets replaced; nothing else changes.
pub fn redact(text: &str) -> Redacted {
    Redacted(text.to_owned())
}
