//! Reads a database's header without SQLite, at a small part of the cost of opening it.
//!
//! The header is the start of page 1. That page is in the main file, and in the write-ahead log once for each recent
//! transaction that changed it. This does not work out which copy counts: it says yes only if they all agree.
//! The layout is that of <https://www.sqlite.org/fileformat.html>.

use std::fs::File;
use std::io::{ErrorKind, Read, Result};
use std::path::Path;

/// SQLite's default, which Moth never changes.
const PAGE_BYTES: usize = 4096;
const HEADER_BYTES: usize = 100;
const USER_VERSION_AT: usize = 60;
const APPLICATION_ID_AT: usize = 68;

const LOG_HEADER_BYTES: usize = 32;
const LOG_PAGE_BYTES_AT: usize = 8;
/// A frame of the log is this header, which starts with a page's number, and then that page.
const FRAME_HEADER_BYTES: usize = 24;
/// To read a longer log would save nothing.
const MAX_FRAMES: usize = 256;

/// The two numbers of the header that are an application's to set. They change with the transaction that sets them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Header {
    pub user_version: u32,
    pub application_id: u32,
}

impl Header {
    /// False if any copy differs, or in any doubt.
    pub fn is_everywhere(self, database: &Path, log: &Path) -> bool {
        // A page leaves the log only once it is in the main file, so in this order none is missed.
        self.is_throughout_log(log).unwrap_or(false) && self.is_in_main_file(database).unwrap_or(false)
    }

    fn is_in_main_file(self, database: &Path) -> Result<bool> {
        let mut header = [0; HEADER_BYTES];
        File::open(database)?.read_exact(&mut header)?;
        Ok(Self::of(&header) == self)
    }

    fn is_throughout_log(self, log: &Path) -> Result<bool> {
        let mut log = match File::open(log) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(true),
            log => log?,
        };
        let (mut start, mut frame) = ([0; LOG_HEADER_BYTES], [0; FRAME_HEADER_BYTES + PAGE_BYTES]);
        if !fill(&mut log, &mut start)? {
            return Ok(true);
        } else if number_at(&start, LOG_PAGE_BYTES_AT) as usize != PAGE_BYTES {
            return Ok(false);
        }
        for _ in 0..MAX_FRAMES {
            if !fill(&mut log, &mut frame)? {
                return Ok(true);
            } else if number_at(&frame, 0) == 1 && Self::of(&frame[FRAME_HEADER_BYTES..]) != self {
                return Ok(false);
            }
        }
        Ok(false)
    }

    fn of(page: &[u8]) -> Self {
        Self { user_version: number_at(page, USER_VERSION_AT), application_id: number_at(page, APPLICATION_ID_AT) }
    }
}

/// False at the end of the log. What is only partly there has not been committed.
fn fill(log: &mut File, buffer: &mut [u8]) -> Result<bool> {
    match log.read_exact(buffer) {
        Err(error) if error.kind() == ErrorKind::UnexpectedEof => Ok(false),
        read => read.map(|()| true),
    }
}

fn number_at(bytes: &[u8], at: usize) -> u32 {
    u32::from_be_bytes(std::array::from_fn(|index| bytes[at + index]))
}
