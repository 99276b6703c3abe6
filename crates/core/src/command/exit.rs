//! What an exit status shows of the commands behind it. Commands are named by their position in the line.

/// Forgetting an early command loses only a proof, and keeps a long chain's memory in proportion.
const REMEMBERED: usize = 64;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Exit {
    /// If the status is 0, all of these ran and passed.
    pub proven: Vec<usize>,
    /// If it is not, one of these failed.
    pub deciders: Vec<usize>,
}

impl Exit {
    pub(super) fn of(command: usize) -> Self {
        Self { proven: vec![command], deciders: vec![command] }
    }

    /// The status of `self && next`.
    pub(super) fn and(&self, next: &Self) -> Self {
        Self { proven: merged(&self.proven, &next.proven), deciders: merged(&self.deciders, &next.deciders) }
    }

    /// The status of something that may not have run.
    pub(super) fn unproven(self) -> Self {
        Self { proven: Vec::new(), ..self }
    }
}

fn merged(some: &[usize], others: &[usize]) -> Vec<usize> {
    let mut all = [some, others].concat();
    all.sort_unstable();
    all.dedup();
    all.split_off(all.len().saturating_sub(REMEMBERED))
}

/// What must have happened for a command to run.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Condition {
    /// All of these passed.
    pub passes: Vec<usize>,
    /// One of these failed.
    pub failures: Vec<usize>,
    /// There is more to it, which the line does not show.
    pub has_more: bool,
}

impl Condition {
    pub(super) fn after_pass(&self, exit: &Exit) -> Self {
        let is_whole = exit.deciders.iter().all(|command| exit.proven.contains(command)) && !exit.proven.is_empty();
        Self { passes: merged(&self.passes, &exit.proven), has_more: self.has_more || !is_whole, ..self.clone() }
    }

    pub(super) fn after_failure(&self, exit: &Exit) -> Self {
        Self { passes: self.passes.clone(), failures: exit.deciders.clone(), has_more: true }
    }

    pub(super) fn uncertain(&self) -> Self {
        Self { has_more: true, ..self.clone() }
    }
}
