//! A SQLite file that many short processes share: opening, migrating, transactions, and what to do when it is damaged.

mod damage;
mod header;
mod patience;
mod rows;
mod stamp;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

pub(crate) use damage::{check_pages, set_aside_in};
use header::Header;
pub use patience::Patience;
pub(crate) use rows::{bodies, column, copy_rows, count_foreign, json, name};
use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OpenFlags};
use stamp::Stamp;

use crate::home::{create_private, lock};
use crate::schema::Schema;
use crate::{Abort, Error, Result};

/// Each new process reads the whole write-ahead log before it can start, so the log is kept short. But to empty it costs
/// as much as a whole hook.
const LOG_BYTES: u64 = 512 * 1024;

/// The cache is small, since a short process pays more for a fresh page of memory than for reading a page again.
const SEIZE: &str = "PRAGMA locking_mode = EXCLUSIVE; PRAGMA synchronous = NORMAL; PRAGMA cache_size = 24";

/// This process has opened a database with SQLite.
static HAS_CONNECTED: AtomicBool = AtomicBool::new(false);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// Takes no lock until it writes, and then may be run a second time.
    MostlyRead,
    Write,
    /// A write that is not worth keeping an agent waiting for.
    Incidental,
}

pub(crate) struct Database {
    pub path: PathBuf,
    schema: &'static Schema,
    patience: Patience,
    connection: Option<Connection>,
    /// Taken just before the connection was opened.
    stamp: Option<Stamp>,
    /// The connection keeps all other processes out.
    seized: bool,
    /// It never writes, repairs or reopens the file.
    pub is_stand_in: bool,
}

impl Database {
    pub fn new(path: PathBuf, schema: &'static Schema, patience: Patience) -> Self {
        Self { path, schema, patience, connection: None, stamp: None, seized: false, is_stand_in: false }
    }

    /// Whether the file is of today's version and has this `application_id`, as far as that can be told without SQLite.
    pub fn surely_has_id(&self, application_id: u32) -> bool {
        // To close a file drops every lock that the process holds on it, SQLite's included.
        let may_hold_locks = HAS_CONNECTED.load(Ordering::Relaxed);
        let header = Header { user_version: self.schema.version(), application_id };
        !may_hold_locks && header.is_everywhere(&self.path, &self.sibling("-wal"))
    }

    /// Opens the file for this process alone until [`Self::release`], if it is ready and nobody else has it open.
    /// SQLite then needs no shared index of the log, which is a good part of what a short process costs.
    pub fn seize(&mut self) {
        let alone = |connection: &Connection| {
            connection.busy_timeout(Duration::ZERO).is_ok()
                && connection.execute_batch(SEIZE).is_ok()
                && self.version(connection).is_ok_and(|version| version == self.schema.version())
        };
        if self.connection.is_none() {
            self.connection = self.connect(OpenFlags::empty()).ok().filter(alone);
            self.seized = self.connection.is_some();
        }
    }

    pub fn release(&mut self) {
        if self.seized {
            self.close();
            self.seized = false;
        }
    }

    /// Closes the connection if its path now leads to other files. False if what was read through it still holds.
    pub fn forget_if_replaced(&mut self) -> bool {
        let is_shared = self.connection.is_some() && !self.seized && !self.is_stand_in;
        if is_shared && self.stamp != Some(Stamp::of(&self.path)) {
            // With no checkpoint, which would write the old log into the new file.
            self.connection = None;
        }
        self.connection.is_none()
    }

    /// A stand-in that can read whatever keeps this one from writing.
    pub fn read_only(&mut self) -> Result<Self> {
        // To close the stand-in's file would drop this connection's locks.
        self.abandon();
        Ok(self.standing_in(open_as_it_lies(&self.path)?))
    }

    /// An empty one that is kept nowhere.
    pub fn in_memory(&self) -> Result<Self> {
        let connection = Connection::open_in_memory()?;
        connection.execute_batch(&self.schema.upgrade_from(0))?;
        Ok(self.standing_in(connection))
    }

    fn standing_in(&self, connection: Connection) -> Self {
        let (path, schema, patience) = (self.path.clone(), self.schema, self.patience);
        Self { path, schema, patience, connection: Some(connection), stamp: None, seized: false, is_stand_in: true }
    }

    pub fn transact<T, E: Abort>(
        &mut self,
        access: Access,
        mut work: impl FnMut(&Connection) -> Result<T, E>,
    ) -> Result<T, E> {
        let start = Instant::now();
        let mut result = self.attempt(access, &mut work);
        if self.is_stand_in {
            return result;
        }
        // A reader that turns writer is refused at once. One that has waited to read has had its turn.
        let has_waited = start.elapsed() >= self.patience.duration();
        if has_code(&result, &[ErrorCode::DatabaseBusy]) && access == Access::MostlyRead && !has_waited {
            result = self.attempt(Access::Write, &mut work);
        }
        if is_damage(&result) {
            // Another process may have set the file aside already, so look again before doing so.
            self.abandon();
            let _alone = lock(&self.sibling(".repair"), self.patience.duration())?;
            result = self.attempt(Access::Write, &mut work);
            if is_damage(&result) {
                self.start_afresh()?;
                result = self.attempt(Access::Write, &mut work);
            }
        }
        if has_code(
            &result,
            &[ErrorCode::ReadOnly, ErrorCode::CannotOpen, ErrorCode::DiskFull, ErrorCode::SystemIoFailure],
        ) {
            self.connection = None;
            if let Some(cause) = sqlite_error(&result) {
                let path = self.path.parent().unwrap_or(&self.path).to_owned();
                let is_full = has_code(&result, &[ErrorCode::DiskFull]);
                return Err(Error::State { path, cause: cause.to_string(), is_full }.into());
            }
        }
        result
    }

    fn attempt<T, E: Abort>(
        &mut self,
        access: Access,
        work: &mut impl FnMut(&Connection) -> Result<T, E>,
    ) -> Result<T, E> {
        if access == Access::Write {
            // Such work may be long, and readers need not wait for it.
            self.release();
        }
        let connection = match &mut self.connection {
            Some(connection) => connection,
            None => {
                self.stamp = Some(Stamp::of(&self.path));
                self.connection.insert(self.open()?)
            }
        };
        let earlier_changes = connection.total_changes();
        match access {
            Access::MostlyRead => run(connection, "BEGIN")?,
            Access::Write => run(connection, "BEGIN IMMEDIATE")?,
            Access::Incidental => {
                Patience::Slight.apply(connection, &self.path)?;
                let begun = run(connection, "BEGIN IMMEDIATE");
                self.patience.apply(connection, &self.path)?;
                begun?;
            }
        }
        let result = work(connection).and_then(|value| Ok(run(connection, "COMMIT").map(|()| value)?));
        if !connection.is_autocommit() {
            let _ = connection.execute_batch("ROLLBACK");
        }
        if let Some(stamp) = self.stamp.as_mut().filter(|_| connection.total_changes() > earlier_changes) {
            stamp.note_own_write(&self.path);
        }
        result
    }

    fn open(&self) -> Result<Connection> {
        if !self.path.exists() {
            create_private(self.path.parent().unwrap_or(&self.path))?;
        }
        let mut connection = self.connect(OpenFlags::SQLITE_OPEN_CREATE)?;
        self.patience.apply(&mut connection, &self.path)?;
        connection.execute_batch("PRAGMA synchronous = NORMAL")?;
        if self.version(&connection)? < self.schema.version() {
            self.migrate(&connection)?;
        }
        Ok(connection)
    }

    fn connect(&self, flags: OpenFlags) -> Result<Connection> {
        HAS_CONNECTED.store(true, Ordering::Relaxed);
        let flags = flags | OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let connection = Connection::open_with_flags(&self.path, flags)?;
        connection.set_prepared_statement_cache_capacity(40);
        // Otherwise a statement with a bound `LIMIT` is compiled again each time that it runs.
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
        // A checkpoint syncs the disk, which is too slow to do at the end of every hook.
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        Ok(connection)
    }

    /// Closes the connection with no checkpoint.
    fn abandon(&mut self) {
        (self.connection, self.seized) = (None, false);
    }

    fn close(&mut self) {
        if let Some(connection) = self.connection.take().filter(|connection| connection.total_changes() > 0)
            && self.sibling("-wal").metadata().is_ok_and(|log| log.len() > LOG_BYTES)
            && (self.seized || !self.stamp.as_ref().is_some_and(|stamp| stamp.has_lost_a_file(&self.path)))
        {
            // If others are at work, one of them will do it.
            let _ = connection.busy_timeout(Duration::ZERO);
            let _ = connection.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)");
            if self.seized {
                // The first write to an empty log syncs the disk. This one changes nothing, and spares the next hook that.
                let _ = connection.execute_batch(&format!("PRAGMA user_version = {}", self.schema.version()));
            }
        }
    }

    fn version(&self, connection: &Connection) -> Result<u32> {
        let found: u32 = connection.query_row("PRAGMA user_version", [], |row| row.get(0))?;
        let known = self.schema.version();
        if found > known { Err(Error::NewerFormat { path: self.path.clone(), found, known }) } else { Ok(found) }
    }

    fn migrate(&self, connection: &Connection) -> Result<()> {
        // Switching to the write-ahead log does not wait for other processes by itself.
        let _alone = lock(&self.sibling(".lock"), self.patience.duration())?;
        let (found, known) = (self.version(connection)?, self.schema.version());
        if found == known {
            return Ok(());
        }
        let start = Instant::now();
        while let Err(error) = connection.execute_batch("PRAGMA journal_mode = WAL") {
            if error.sqlite_error_code() != Some(ErrorCode::DatabaseBusy) || start.elapsed() > self.patience.duration()
            {
                return Err(error.into());
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        let upgrade = self.schema.upgrade_from(found);
        Ok(connection.execute_batch(&format!("BEGIN IMMEDIATE; {upgrade} PRAGMA user_version = {known}; COMMIT"))?)
    }

    /// Makes what has been committed outlast a power cut.
    pub fn sync(&self) -> Result<()> {
        // SQLite holds no lock on the log, so none is lost when this closes it.
        let log = self.sibling("-wal");
        let file = std::fs::File::options().write(true).open(&log);
        file.and_then(|file| file.sync_all()).map_err(|cause| Error::state(&log, cause))
    }

    pub fn delete(mut self) -> Result<()> {
        self.connection = None;
        std::fs::remove_file(&self.path).map_err(Error::file("remove", &self.path))?;
        for part in ["-wal", "-shm", ".lock", ".repair"] {
            let _ = std::fs::remove_file(self.sibling(part));
        }
        Ok(())
    }

    /// Counts a table's rows without upgrading or repairing the file. `None` if it cannot be read.
    pub fn rows_in(&self, table: &str) -> Option<u32> {
        let connection = self.connect(OpenFlags::empty()).ok()?;
        connection.query_row(&format!("SELECT count(*) FROM {table}"), [], |row| row.get(0)).ok()
    }

    /// The details of the main file and of the log.
    pub fn files(&self) -> Vec<std::fs::Metadata> {
        [self.path.metadata(), self.sibling("-wal").metadata()].into_iter().flatten().collect()
    }

    fn start_afresh(&mut self) -> Result<()> {
        self.abandon();
        let (damaged, schema) = (damage::set_aside(&self.path)?, self.schema);
        self.attempt(Access::Write, &mut |fresh| damage::salvage(&damaged, fresh, schema))
    }

    fn sibling(&self, suffix: &str) -> PathBuf {
        with_suffix(&self.path, suffix)
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        self.close();
    }
}

fn run(connection: &Connection, sql: &str) -> Result<()> {
    Ok(connection.prepare_cached(sql)?.execute([]).map(drop)?)
}

/// With no lock and no shared index, since both need the right to write.
fn open_as_it_lies(path: &Path) -> Result<Connection> {
    HAS_CONNECTED.store(true, Ordering::Relaxed);
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let without_locks = if cfg!(windows) { "win32-none" } else { "unix-none" };
    let connection = Connection::open_with_flags_and_vfs(path, flags, without_locks)?;
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    connection.execute_batch("PRAGMA locking_mode = EXCLUSIVE")?;
    Ok(connection)
}

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

fn sqlite_error<T, E: Abort>(result: &Result<T, E>) -> Option<&rusqlite::Error> {
    match result.as_ref().err()?.in_store()? {
        Error::Database(error) => Some(error),
        _ => None,
    }
}

fn has_code<T, E: Abort>(result: &Result<T, E>, codes: &[ErrorCode]) -> bool {
    sqlite_error(result).and_then(rusqlite::Error::sqlite_error_code).is_some_and(|code| codes.contains(&code))
}

fn is_damage<T, E: Abort>(result: &Result<T, E>) -> bool {
    has_code(result, &[ErrorCode::DatabaseCorrupt, ErrorCode::NotADatabase])
}
