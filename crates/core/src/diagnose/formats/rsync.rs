//! rsync, which writes `cart.txt` as `.cart.txt.Ab3xQz` first, with a suffix that is new each time.

use crate::base::lines::Line;
use crate::base::scan::Scan;
use crate::diagnose::cause::{Cause, Rank};
use crate::diagnose::stack;

const SUFFIX_LENGTH: usize = 6;

pub fn read(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    let (action, rest) = lines[at].text.strip_prefix("rsync: ")?.split_once('"')?;
    let (path, reason) = rest.split_once('"')?;
    let (stem, suffix) = path.rsplit_once('.')?;
    let has_the_form = stem.base_name().starts_with('.')
        && suffix.len() == SUFFIX_LENGTH
        && suffix.bytes().all(|byte| byte.is_ascii_alphanumeric());
    // `.env.sample` has that form too.
    let may_be_a_word = suffix.bytes().all(|byte| byte.is_ascii_lowercase());
    let is_temporary = has_the_form && (!may_be_a_word || action.ends_with_any(&["mkstemp ", "rename "]));
    is_temporary.then(|| Cause {
        stack: stack::of_program("rsync"),
        ..Cause::new(Rank::Message, lines, at, &format!("rsync: {action}\"{stem}\"{reason}"))
    })
}
