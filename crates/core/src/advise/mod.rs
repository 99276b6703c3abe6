//! Finds what is worth telling an agent, and words it.

pub mod analysis;
pub mod correct;
pub mod model_answer;
pub mod recall;
pub(crate) mod start_brief;
pub mod wording;
