//! Tasks that run side by side print in turns. Each one's lines are read apart from the others'.

use std::collections::BTreeMap;
use std::ops::Range;

use super::Report;
use crate::base::lines::Line;

/// What `read` finds in each task's lines, with ranges that count all lines again.
pub fn read_apart(lines: &[Line<'_>], read: impl Fn(&[Line<'_>]) -> Vec<Report>) -> Vec<Report> {
    if lines.iter().all(|line| line.task == lines[0].task) {
        return read(lines);
    }
    let mut tasks: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (index, line) in lines.iter().enumerate() {
        tasks.entry(line.task).or_default().push(index);
        // A runner may label only its echo of a command, which still parts the runs around it.
        if !line.task.is_empty() && line.text.starts_with("$ ") {
            tasks.entry("").or_default().push(index);
        }
    }
    let mut reports = Vec::new();
    for indexes in tasks.values() {
        let own: Vec<Line<'_>> = indexes.iter().map(|&index| lines[index]).collect();
        for mut report in read(&own) {
            report.lines = indexes[report.lines.start]..indexes[report.lines.end - 1] + 1;
            for failing in &mut report.failing {
                failing.lines = failing.lines.drain(..).flat_map(|range| stretches(&indexes[range])).collect();
            }
            reports.push(report);
        }
    }
    reports
}

fn stretches(indexes: &[usize]) -> impl Iterator<Item = Range<usize>> {
    indexes.chunk_by(|one, next| one + 1 == *next).map(|stretch| stretch[0]..stretch[0] + stretch.len())
}
