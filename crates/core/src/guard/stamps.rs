//! Notices a change to a file that no event told of.

use serde::{Deserialize, Serialize};

use crate::base::lookup::Lookup;
use crate::base::paths;
use crate::redact::{Redacted, redact};

const MOST_NAMES: usize = 24;
/// In bytes.
const LONGEST_NAME: usize = 299;

/// The files that a call or its error names, as they were.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stamps(Vec<(Redacted, Option<u64>)>);

impl Stamps {
    /// `names` come from redacted text. A file that is missing is noted too: it may be created.
    pub(crate) fn take<'a>(names: impl Iterator<Item = &'a str>, folder: &str, lookup: &dyn Lookup) -> Self {
        let mut stamps: Vec<(Redacted, Option<u64>)> = Vec::new();
        for path in names.filter(|name| may_name_a_file(name)).take(MOST_NAMES).map(|name| paths::join(folder, name)) {
            if !stamps.iter().any(|(known, _)| known.as_str() == path) {
                let stamp = stamp(&path, lookup);
                stamps.push((redact(&path), stamp));
            }
        }
        Self(stamps)
    }

    /// Whether the files that both name are as they were. A temporary file has another name in each run.
    pub(super) fn agree_with(&self, later: &Self) -> bool {
        self.0.iter().all(|(path, then)| later.0.iter().all(|(other, now)| other != path || now == then))
    }

    pub fn changed<'a>(&'a self, lookup: &'a dyn Lookup) -> impl Iterator<Item = &'a Redacted> {
        self.0.iter().filter(|(path, then)| stamp(path, lookup) != *then).map(|(path, _)| path)
    }
}

fn may_name_a_file(word: &str) -> bool {
    (1..=LONGEST_NAME).contains(&word.len()) && !word.starts_with('-') && !word.contains('\n')
}

/// A folder's own stamp moves whenever a tool leaves a cache in it, so only its presence counts.
fn stamp(path: &str, lookup: &dyn Lookup) -> Option<u64> {
    lookup.entry(path).map(|entry| if entry.folder { 0 } else { entry.stamp ^ u64::from(entry.executable) })
}
