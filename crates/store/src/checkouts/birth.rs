//! Knows a folder again after it has been renamed, without writing into it.

use std::path::Path;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

/// A folder keeps both numbers when it moves within its disk. One that is made in its place has others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Birth {
    inode: u64,
    /// In nanoseconds since 1970. Not every file system keeps it. On Windows it is the number of the volume.
    time: Option<u64>,
}

impl Birth {
    /// With musl, the standard library does not ask Linux for the time.
    #[cfg(target_os = "linux")]
    pub fn of(folder: &Path) -> Option<Self> {
        use std::os::unix::fs::MetadataExt;

        use rustix::fs::{AtFlags, CWD, StatxFlags, statx};
        let Ok(details) = statx(CWD, folder, AtFlags::empty(), StatxFlags::INO | StatxFlags::BTIME) else {
            return Some(Self { inode: folder.metadata().ok()?.ino(), time: None });
        };
        let has_time = StatxFlags::from_bits_retain(details.stx_mask).contains(StatxFlags::BTIME);
        let born = std::time::Duration::new(details.stx_btime.tv_sec.max(0) as u64, details.stx_btime.tv_nsec);
        Some(Self { inode: details.stx_ino, time: has_time.then_some(born.as_nanos() as u64) })
    }

    #[cfg(all(unix, not(target_os = "linux")))]
    pub fn of(folder: &Path) -> Option<Self> {
        let details = folder.metadata().ok()?;
        let born = details.created().ok().and_then(|time| time.duration_since(std::time::UNIX_EPOCH).ok());
        Some(Self { inode: std::os::unix::fs::MetadataExt::ino(&details), time: born.map(|it| it.as_nanos() as u64) })
    }

    /// NTFS gives a folder the time of creation of one that has just left its place, but not its index.
    #[cfg(windows)]
    pub fn of(folder: &Path) -> Option<Self> {
        let details = winapi_util::file::information(winapi_util::Handle::from_path_any(folder).ok()?).ok()?;
        // With the top bit set, a volume whose number is 0 still counts as known.
        Some(Self { inode: details.file_index(), time: Some(details.volume_serial_number() | 1 << 63) })
    }

    /// An inode's number alone is given out again, and is found on every disk.
    pub fn is_unique(self) -> bool {
        self.time.is_some_and(|time| time > 0)
    }
}

/// When a file was made, if its file system keeps that. Unlike [`std::fs::Metadata::created`], it works with musl.
#[cfg(target_os = "linux")]
pub fn creation_time(file: &Path) -> Option<SystemTime> {
    Some(std::time::UNIX_EPOCH + std::time::Duration::from_nanos(Birth::of(file)?.time?))
}

/// When a file was made, if its file system keeps that.
#[cfg(not(target_os = "linux"))]
pub fn creation_time(file: &Path) -> Option<SystemTime> {
    file.metadata().ok()?.created().ok()
}
