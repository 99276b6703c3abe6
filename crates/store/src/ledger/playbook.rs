//! The playbook's entries. The core says what they are, and how many are kept for how long.

use moth_core::playbook::{Among, Entry, Item, Shelf};
use rusqlite::params;

use super::{Ledger, limit};
use crate::Result;
use crate::database::{bodies, column, count_foreign, json};
use crate::team::PlaybookFile;

const ONE_ENTRY: &str = "SELECT body FROM playbook WHERE shelf = ? AND id = ?";

impl Ledger<'_> {
    pub(super) fn read_entry<E: Entry>(&self, shelf: Shelf, id: &str) -> Result<Option<E>> {
        Ok(bodies(self.connection, ONE_ENTRY, [shelf.name(), id])?.pop())
    }

    pub(super) fn read_entries<E: Entry>(&self, shelf: Shelf, among: Among<'_>) -> Result<Vec<E>> {
        // To sort the bodies too would copy most of the shelf.
        let sql = "SELECT id FROM playbook WHERE shelf = ?1 AND weight >= ?2 AND (?3 IS NULL OR instr(body, ?3)) \
            ORDER BY weight DESC, time DESC LIMIT ?4";
        let (least_weight, text, most) = match among {
            Among::All => (0, None, shelf.most_entries()),
            Among::Told => (1, None, shelf.most_entries()),
            Among::Foremost(most) => (1, None, most),
            Among::Holding(text) => (0, Some(text), shelf.most_entries()),
        };
        let ids: Vec<String> = column(self.connection, sql, params![shelf.name(), least_weight, text, limit(most)])?;
        ids.iter().filter_map(|id| self.read_entry(shelf, id).transpose()).collect()
    }

    pub(super) fn write_entry<E: Entry>(&self, entry: &E) -> Result<()> {
        let is_of_a_newer_version =
            count_foreign::<E>(self.connection, ONE_ENTRY, [entry.shelf().name(), entry.id()])? > 0;
        if is_of_a_newer_version || self.is_forgotten(entry.id(), entry.substance())? {
            return Ok(());
        }
        let values = params![entry.shelf().name(), entry.id(), entry.weight(), entry.time(), json(entry)];
        self.execute("INSERT OR REPLACE INTO playbook VALUES (?, ?, ?, ?, ?)", values).map(drop)
    }

    pub(super) fn delete_entry(&self, shelf: Shelf, id: &str) -> Result<()> {
        self.execute("DELETE FROM playbook WHERE shelf = ? AND id = ?", [shelf.name(), id]).map(drop)
    }

    pub(super) fn read_team_playbook(&self) -> Result<Vec<Item>> {
        let mut items = Vec::new();
        for item in PlaybookFile::read(&self.site.project).items() {
            if !self.is_forgotten(item.id(), item.substance())? {
                items.push(item);
            }
        }
        Ok(items)
    }

    pub(super) fn is_forgotten(&self, id: &str, substance: &str) -> Result<bool> {
        self.exists("SELECT 1 FROM forgotten WHERE fingerprint = ? AND fix = ?", [id, substance])
    }

    /// Drops all that was learnt, and empties the bin. People's notes and mutes stay. Returns how many entries went.
    pub fn delete_learnt_entries(&self) -> Result<usize> {
        self.execute("DELETE FROM playbook WHERE shelf IN (?, ?)", [Shelf::Leads.name(), Shelf::Bin.name()])?;
        self.execute("DELETE FROM playbook WHERE shelf NOT IN (?, ?)", [Shelf::Notes.name(), Shelf::Muted.name()])
    }

    /// Lets everything back in that was forgotten under an id with this start. Returns whether there was any.
    pub fn unbar(&self, start: &str) -> Result<bool> {
        let sql = "DELETE FROM forgotten WHERE substr(fingerprint, 1, length(?1)) = ?1 AND length(?1) >= 8";
        Ok(self.execute(sql, [start])? > 0)
    }

    /// Drops the entries that are too old at `now`, and the least of those that are too many.
    pub fn prune_playbook(&self, now: f64) -> Result<()> {
        let kept = "SELECT id FROM playbook WHERE shelf = ?1 AND time > ?2 ORDER BY weight DESC, time DESC LIMIT ?3";
        let sql = format!("DELETE FROM playbook WHERE shelf = ?1 AND id NOT IN ({kept})");
        for shelf in Shelf::all() {
            self.execute(&sql, params![shelf.name(), now - shelf.life(), limit(shelf.most_entries())])?;
        }
        Ok(())
    }
}
