//! Carries events to the engine, each in a transaction of its own project.

use std::path::Path;
use std::time::{Duration, Instant};

use moth_core::base::digest;
use moth_core::base::settings::Settings;
use moth_core::engine;
use moth_core::event::{Event, Happening, Kind, Reply};
use rusqlite::params;

use crate::database::{Access, Patience};
use crate::{Home, Project, Result, Store, health, team, upkeep};

const STORES_KEPT_OPEN: usize = 8;
/// Finding a folder's project takes ten system calls, so a burst of events from one folder shares the answer.
const BURST: Duration = Duration::from_millis(20);

/// The entrance for hooks. It keeps the last few projects open.
pub struct Events {
    home: Home,
    /// The most recently used first.
    stores: Vec<Store>,
    /// The folder that led to the first store, and when.
    found: Option<(String, Instant)>,
    /// No event has come yet. Most processes get only one.
    fresh: bool,
}

impl Events {
    pub fn new(home: Home) -> Self {
        Self { home, stores: Vec::new(), found: None, fresh: true }
    }

    /// The store of the project that holds `cwd`.
    pub fn store(&mut self, cwd: &str) -> &mut Store {
        if self.found.as_ref().is_none_or(|(folder, time)| folder != cwd || time.elapsed() > BURST) {
            let project = Project::find(Path::new(cwd));
            if let Some(index) = self.stores.iter().position(|store| *store.project() == project) {
                self.stores[..=index].rotate_right(1);
            } else {
                self.stores.truncate(STORES_KEPT_OPEN - 1);
                self.stores.insert(0, Store::new(self.home.clone(), project, Patience::Hook));
            }
            self.found = Some((cwd.to_owned(), Instant::now()));
        }
        &mut self.stores[0]
    }

    pub fn handle(&mut self, event: &Event) -> Result<Reply> {
        let first = std::mem::take(&mut self.fresh);
        let store = self.store(&event.cwd);
        let settings = store.settings();
        let asks_to_run = matches!(event.happening, Happening::BeforeCall(_)) && settings.guard.failures > 1;
        if asks_to_run && store.site.quiet_marker.exists() {
            return Ok(Reply::default());
        }
        if first {
            store.database.seize();
        }
        let reply = store.handle(event, &settings, asks_to_run);
        store.database.release();
        reply
    }
}

impl Store {
    fn handle(&mut self, event: &Event, settings: &Settings, mark_quiet: bool) -> Result<Reply> {
        let clock = crate::now();
        let starts = matches!(event.happening, Happening::SessionStart | Happening::Prompt { brief: true });
        let may_recall = match &event.happening {
            Happening::BeforeCall(_) | Happening::SessionEnd => false,
            // Only a shell can hide a failure.
            Happening::AfterCall(call, result) => call.kind == Kind::Shell || result.ok != Some(true),
            _ => true,
        };
        if may_recall {
            team::index::refresh(self)?;
        }
        let now = event.time.unwrap_or(clock);
        let handled = self.transact(Access::MostlyRead, now, |work| {
            let handled = work.scene(settings, false, |scene| engine::handle(event, &work.ledger, scene))?;
            if mark_quiet {
                work.ledger.mark_if_quiet()?;
            }
            if starts || handled.reply.fingerprint.is_some() {
                // An event from the future must not age out the present.
                upkeep::prune_daily(&work.ledger, now.min(clock))?;
            }
            Ok(handled)
        })?;
        if settings.share_confirmed
            && !handled.credited.is_empty()
            && let Err(error) = self.share_confirmed(&handled.credited)
        {
            health::note_fault(self.home(), "share", &error.to_string(), "Run `moth share` in the project.");
        }
        Ok(handled.reply)
    }

    /// Learns from a past session. `name` identifies its transcript, so that no event is taken in twice; neither is
    /// one that hooks saw, nor one that `wanted` turns down. Returns how many calls were new.
    pub fn import(&mut self, name: &str, events: &[Event], wanted: impl Fn(usize) -> bool) -> Result<usize> {
        let (settings, key, clock) = (self.settings(), digest::of(&["transcript", name]), crate::now());
        let mut calls = 0;
        // Short transactions leave room for the hooks of running agents.
        for (number, batch) in events.chunks(200).enumerate() {
            calls += self.transact(Access::Write, clock, |work| {
                let (start, mut calls) = (number * 200, 0);
                let done = work.ledger.history(&key)?.unwrap_or_default() as usize;
                for (_, event) in (start..).zip(batch).filter(|(index, _)| *index >= done && wanted(*index)) {
                    let now = event.time.unwrap_or(clock);
                    // A transcript notes a result just before the hook sees it.
                    if work.ledger.history(&digest::of(&[&event.session]))?.is_some_and(|since| now >= since - 2.0) {
                        continue;
                    }
                    let past = Event { session: format!("imported {}", event.session), ..event.clone() };
                    work.scene(&settings, true, |scene| {
                        engine::handle(&past, &work.ledger, &engine::Scene { now, ..*scene })
                    })?;
                    calls += usize::from(matches!(event.happening, Happening::AfterCall(..)));
                }
                let mark = done.max(start + batch.len()) as f64;
                work.ledger.execute("INSERT OR REPLACE INTO history VALUES (?, ?, ?)", params![key, clock, mark])?;
                Ok(calls)
            })?;
        }
        Ok(calls)
    }
}
