//! Finds what is worth telling an agent, and words it.

pub(crate) mod ailments;
mod alteration;
pub mod analysis;
pub mod correct;
pub mod correction;
pub(crate) mod follow_up;
pub mod handout;
mod missing_edit;
pub mod missing_set_up;
pub mod model_answer;
mod patch;
mod pitfalls;
pub mod playbook_lines;
pub mod recall;
mod remainder;
mod resemblance;
pub(crate) mod start_brief;
pub mod wording;
