//! The reports of test runners: one file for each format, and three that they share.
//!
//! A reader matches whole lines, and tells [`runs::Runs`] what they mean. [`tally`] reads counts, and [`shapes`] holds
//! the small scanners. The top of each file says how its format's tests are named.

mod runs;
mod shapes;
mod tally;

mod bun_test;
mod cargo_test;
mod go_test;
mod jest;
mod mocha;
mod pytest;
mod tap;
mod unittest;
mod vitest;

use super::Reader;

pub(super) const READERS: &[Reader] = &[
    bun_test::READER,
    cargo_test::READER,
    go_test::READER,
    jest::READER,
    mocha::READER,
    pytest::READER,
    tap::READER,
    unittest::READER,
    vitest::READER,
];
