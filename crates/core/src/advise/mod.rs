//! Finds what is worth telling an agent, and words it.

pub mod analysis;
pub mod correct;
pub mod handout;
pub mod missing_set_up;
pub mod model_answer;
mod pitfalls;
pub mod playbook_lines;
pub mod recall;
pub(crate) mod start_brief;
pub mod wording;
