//! The reports of linters, type checkers, formatters and compilers.
//!
//! A format only says what the lines at one index mean, as a [`runs::Sign`]. [`runs`] gathers the signs into reports.

mod biome;
mod eslint;
mod go;
mod mypy;
mod place;
mod ruff;
mod runs;
mod rustc;
mod tally;
mod tsc;

use super::Reader;

pub(super) const READERS: &[Reader] =
    &[go::GO, go::GOLANGCI_LINT, tsc::TSC, biome::BIOME, eslint::ESLINT, ruff::RUFF, mypy::MYPY, rustc::RUSTC];
