//! Learns from a past session.

use moth_core::engine::{self, Scene};
use moth_core::event::{Event, Happening};
use moth_store::{Access, Store};

use super::Result;
use super::scene::{When, with_scene};

/// Short transactions leave room for the hooks of running agents.
const BATCH: usize = 200;
/// A transcript notes a result up to this many seconds before the hook sees it.
const HOOK_DELAY: f64 = 2.0;

/// `name` identifies the transcript, so that no event is taken in twice; neither is one that hooks saw, nor one whose
/// index `wanted` turns down. Returns how many calls were new.
pub fn import(store: &mut Store, name: &str, events: &[Event], wanted: impl Fn(usize) -> bool) -> Result<usize> {
    let (settings, clock) = (store.settings(), moth_store::now());
    let mut calls = 0;
    for (start, batch) in (0..).step_by(BATCH).zip(events.chunks(BATCH)) {
        calls += store.transact(Access::Write, clock, |ledger| -> Result<usize> {
            let (done, mut calls) = (ledger.imported(name)?, 0);
            for (_, event) in (start..).zip(batch).filter(|(index, _)| *index >= done && wanted(*index)) {
                let now = event.time.unwrap_or(clock);
                if ledger.watched_since(&event.session)?.is_some_and(|since| now >= since - HOOK_DELAY) {
                    continue;
                }
                let past = Event { session: format!("imported {}", event.session), ..event.clone() };
                with_scene(ledger, &settings, When::Past, |scene| {
                    engine::handle(&past, ledger, &Scene { now, ..*scene })
                })?;
                calls += usize::from(matches!(event.happening, Happening::AfterCall(..)));
            }
            // What an old session knew must not reach the next brief.
            ledger.prune_playbook(clock)?;
            ledger.note_imported(name, done.max(start + batch.len()))?;
            Ok(calls)
        })?;
    }
    Ok(calls)
}
