//! The reports of test runners.

use super::Reader;

pub(super) const READERS: &[Reader] = &[];
