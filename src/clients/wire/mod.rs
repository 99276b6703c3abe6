//! What the clients' payloads have in common: who sent them, their tools, and the shapes of a result.

mod calls;
pub mod claude_form;
mod fields;
pub mod files;
mod origin;
mod results;
mod typed;

pub use calls::{Tools, diff_input, with_derived_id};
pub use fields::{between, content_text, either, in_seconds, milliseconds, owned, split_last_line, text, unpacked};
pub use origin::Origin;
pub use results::{exited, failed, in_background, killed_by, stopped, succeeded, timed, unknown};
pub use typed::{Folder, Id, typed};
