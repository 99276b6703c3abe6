//! `moth redact` and `moth analyze` on large logs.

use crate::data;
use crate::lab::{Lab, find_program};
use crate::report::{Report, median};

const ROUNDS: usize = 9;

pub fn measure(lab: &Lab, report: &mut Report) {
    let (grep, project) = (find_program("grep").expect("`grep` is on PATH"), lab.project("project"));
    let large = data::log(10_000_000);
    let logs = [
        ("1 MB", lab.file("small.log", &data::log(1_000_000))),
        ("10 MB", lab.file("large.log", &large)),
        ("10 MB in one line", lab.file("line.log", &large.replace(['\n', '\r'], " "))),
    ];
    let mut times: [[Vec<_>; 3]; 3] = Default::default();
    for _ in 0..ROUNDS {
        for ((_, log), [searched, redacted, analysed]) in logs.iter().zip(&mut times) {
            searched.push(lab.time(lab.command(&grep, &["-ciE", "error|fail"]), log));
            redacted.push(lab.time(lab.moth(&["redact"]), log));
            assert!(lab.answer().contains("DEPLOY_TOKEN=[REDACTED"), "nothing was redacted");
            analysed.push(lab.time(lab.moth(&["analyze", "--json", "--cwd", project.to_str().unwrap()]), log));
        }
    }
    let [small, large, line] = times.map(|times| times.map(|times| median(&times)));
    report.heading("Logs against `grep -ciE 'error|fail'` in the C locale, medians");
    for (index, command) in [(1, "redact"), (2, "analyze")] {
        report.ratio(&format!("{command}, {}", logs[1].0), large[index], large[0], 10.0);
        // `grep` stops reading a line at its first match, so its time on the ordinary log is the measure.
        report.ratio(&format!("{command}, {}", logs[2].0), line[index], large[0], 10.0);
        report.ratio(
            &format!("{command}, {} against its own {}", logs[1].0, logs[0].0),
            large[index],
            small[index],
            12.0,
        );
    }
}
