//! The reports of linters, type checkers, formatters and compilers.

use super::Reader;

pub(super) const READERS: &[Reader] = &[];
