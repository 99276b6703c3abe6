//! Prints figures beside their targets.

use std::process::ExitCode;
use std::time::Duration;

#[derive(Default)]
pub struct Report {
    missed: usize,
}

impl Report {
    pub fn heading(&self, text: &str) {
        let load = std::fs::read_to_string("/proc/loadavg").unwrap_or_default();
        println!("\n{text}{}", load.split_once(' ').map(|(load, _)| format!(" (load {load})")).unwrap_or_default());
    }

    pub fn ratio(&mut self, name: &str, time: Duration, base: Duration, most: f64) {
        self.figure(name, time.div_duration_f64(base), "×", most, &format!("{time:.2?} against {base:.2?}"));
    }

    /// `None` where the system does not tell.
    pub fn megabytes(&mut self, name: &str, megabytes: Option<f64>, most: f64) {
        match megabytes {
            Some(megabytes) => self.figure(name, megabytes, "MB", most, ""),
            None => self.skip(name, "it needs /proc"),
        }
    }

    pub fn skip(&self, name: &str, reason: &str) {
        println!("  {name:<46} not measured: {reason}");
    }

    fn figure(&mut self, name: &str, value: f64, unit: &str, most: f64, detail: &str) {
        self.missed += usize::from(value > most);
        let verdict = if value > most { "MISSED" } else { "ok" };
        println!(
            "{}",
            format!("  {name:<46}{value:>7.3} {unit:<2}  at most {most:<5} {verdict:<7}{detail}").trim_end()
        );
    }

    pub fn finish(self) -> ExitCode {
        println!("\nTargets missed: {}", self.missed);
        ExitCode::from(u8::from(self.missed > 0))
    }
}

pub fn median(times: &[Duration]) -> Duration {
    let mut sorted = times.to_vec();
    sorted.sort();
    sorted[sorted.len() / 2]
}
