//! The reports of linters, type checkers, formatters and compilers.
//!
//! A format only says what the lines at one index mean, as a [`clue::Clue`]. [`runs`] gathers the clues into reports.

mod biome;
mod cc;
mod clue;
mod dart;
mod eslint;
mod formatters;
mod go;
mod javac;
mod kotlinc;
mod msbuild;
mod mypy;
mod oxlint;
mod position;
mod python;
mod rubocop;
mod ruff;
mod runs;
mod rustc;
mod shapes;
mod shellcheck;
mod swiftc;
mod tally;
mod tsc;

pub use self::dart::{AnalyzerLevel, AnalyzerLine};
use super::Reader;

pub(super) const READERS: &[Reader] = &[
    biome::BIOME,
    cc::CC,
    dart::DART_ANALYZE,
    eslint::ESLINT,
    formatters::BLACK,
    formatters::PRETTIER,
    formatters::RUSTFMT,
    go::GO,
    go::GOLANGCI_LINT,
    javac::JAVAC,
    kotlinc::KOTLINC,
    msbuild::MSBUILD,
    mypy::MYPY,
    oxlint::OXLINT,
    python::PYLINT,
    python::PYRIGHT,
    rubocop::RUBOCOP,
    ruff::FLAKE8,
    ruff::RUFF,
    rustc::RUSTC,
    shellcheck::SHELLCHECK,
    swiftc::SWIFTC,
    tsc::TSC,
];
