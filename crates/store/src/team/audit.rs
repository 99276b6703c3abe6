//! Names what is wrong in the team file.

use std::collections::HashSet;

use super::file::{self, ATTRIBUTES, RECORDS, WITHDRAWN};
use super::record;
use crate::{Error, Project};

pub enum Flaw {
    Unusable(Error),
    /// So many lines of a file in `.moth/` have this flaw. `first` is the number of one.
    Lines {
        file: &'static str,
        first: usize,
        count: usize,
        what: String,
    },
}

/// Each kind of flaw, once.
pub fn flaws(project: &Project) -> Vec<Flaw> {
    let mut ids = HashSet::new();
    let mut flaws = summary(project, RECORDS, |line| match record::read(line) {
        Ok(read) if !ids.insert(read.record.id.clone()) => Some("a duplicate record, which counts once".to_owned()),
        Ok(read) => read.remark,
        Err(flaw) => Some(format!("{flaw}, which is skipped")),
    });
    flaws.extend(summary(project, WITHDRAWN, |line| {
        record::Withdrawal::read(line).err().map(|flaw| format!("{flaw}, which is skipped"))
    }));
    flaws.extend(project.own_file(ATTRIBUTES).err().map(Flaw::Unusable));
    flaws
}

fn summary(project: &Project, name: &'static str, mut flaw_in: impl FnMut(&str) -> Option<String>) -> Vec<Flaw> {
    let text = match file::read(project, name, 0) {
        Ok(text) => text,
        Err(error) => return vec![Flaw::Unusable(error)],
    };
    let mut kinds = Vec::<(String, usize, usize)>::new();
    for (number, line) in file::lines(&text) {
        let Some(flaw) = flaw_in(line) else { continue };
        if let Some((_, _, count)) = kinds.iter_mut().find(|(kind, ..)| *kind == flaw) {
            *count += 1;
        } else if kinds.len() < 10 {
            kinds.push((flaw, number, 1));
        }
    }
    kinds.into_iter().map(|(what, first, count)| Flaw::Lines { file: name, first, count, what }).collect()
}
