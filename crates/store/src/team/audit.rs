//! Names what is wrong in the team file.

use std::collections::HashSet;

use super::file::{self, ATTRIBUTES, RECORDS, WITHDRAWN};
use super::record;
use crate::Project;

/// One line for each kind of flaw.
pub(crate) fn flaws(project: &Project) -> Vec<String> {
    let mut ids = HashSet::new();
    let mut flaws = summary(project, RECORDS, |line| match record::read(line) {
        Ok(read) if !ids.insert(read.record.id.clone()) => Some("a duplicate record, which counts once".to_owned()),
        Ok(read) => read.remark,
        Err(flaw) => Some(format!("{flaw}, which is skipped")),
    });
    flaws.extend(summary(project, WITHDRAWN, |line| {
        record::Withdrawal::read(line).err().map(|flaw| format!("{flaw}, which is skipped"))
    }));
    flaws.extend(project.own_file(ATTRIBUTES).err().map(|error| error.to_string()));
    flaws
}

fn summary(project: &Project, name: &str, mut flaw_in: impl FnMut(&str) -> Option<String>) -> Vec<String> {
    let text = match file::read(project, name, 0) {
        Ok(text) => text,
        Err(error) => return vec![error.to_string()],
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
    let describe = |(kind, first, count): (String, usize, usize)| {
        let more = if count > 1 { format!(" and {} more", count - 1) } else { String::new() };
        format!(".moth/{name}, line {first}{more}: {kind}")
    };
    kinds.into_iter().map(describe).collect()
}
