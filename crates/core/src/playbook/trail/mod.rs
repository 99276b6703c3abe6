//! What one session has done so far, as far as the playbook needs it. Every list in it is bounded.

mod candidate;
mod changes;
mod effort;
mod hurdle;
mod settings;

pub use changes::Baseline;
pub use effort::Effort;
use serde::{Deserialize, Serialize};
pub use settings::Settings;

use self::changes::Changes;
use self::effort::Attempts;
use self::settings::Lasting;
use crate::base::{digest, push_bounded};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Trail {
    pub changes: Changes,
    pub attempts: Attempts,
    #[serde(skip_serializing_if = "Lasting::is_empty")]
    pub settings: Lasting,
    /// Digests of what the playbook has told at a failure.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    told: Vec<String>,
}

impl Trail {
    /// True the first time for each text.
    pub fn is_news(&mut self, text: &str) -> bool {
        let digest = digest::of(&[text])[..6].to_owned();
        let is_news = !self.told.contains(&digest);
        if is_news {
            push_bounded(&mut self.told, digest, 12);
        }
        is_news
    }

    pub fn forget_what_was_said(&mut self) {
        self.told.clear();
    }
}
