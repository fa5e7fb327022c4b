//! The table of results.

use std::fmt;
use std::io::{self, Write};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish};

use crate::device::{explain, is_kernel_fault};
use crate::job::Verdict;

/// A kernel faulted. The report has that as a failure, and nothing more can run.
#[derive(Debug)]
pub struct Spoiled;

impl fmt::Display for Spoiled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a kernel faulted")
    }
}

impl std::error::Error for Spoiled {}

/// One function on one processor.
struct Entry {
    job: &'static str,
    function: String,
    processor: String,
    verdict: Verdict,
}

pub struct Report {
    entries: Vec<Entry>,
    notes: Vec<String>,
    /// Shown only on a terminal.
    pub progress: ProgressBar,
}

impl Report {
    pub fn new() -> Self {
        let progress = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
        Self { entries: Vec::new(), notes: Vec::new(), progress }
    }

    /// Runs a check, and adds it to that function's entry, which keeps its first failure.
    pub fn record(
        &mut self,
        job: &'static str,
        function: &str,
        processor: &str,
        check: impl FnOnce() -> Result<Verdict>,
    ) -> Result<()> {
        self.progress.set_message(format!("{function} on {processor}"));
        let (verdict, go_on) = match check() {
            Err(error) if is_kernel_fault(&error) => {
                (Err(format!("the kernel faulted: {}", explain(&error))), Err(Spoiled))
            }
            verdict => (verdict?, Ok(())),
        };
        match self.entries.iter_mut().find(|entry| entry.function == function && entry.processor == processor)
        {
            Some(entry) if go_on.is_ok() => {
                entry.verdict = entry.verdict.clone().and_then(|cases| Ok(cases + verdict?))
            }
            _ => self.entries.push(Entry {
                job,
                function: function.into(),
                processor: processor.into(),
                verdict,
            }),
        }
        Ok(go_on?)
    }

    pub fn note(&mut self, note: String) {
        self.notes.push(note);
    }

    pub fn passed(&self) -> bool {
        self.entries.iter().all(|entry| entry.verdict.is_ok())
    }

    /// A row is a job, or if `verbose` an entry.
    pub fn print(&self, out: &mut impl Write, verbose: bool, complete: bool) -> io::Result<()> {
        self.progress.finish_and_clear();
        let mut rows: Vec<Vec<&Entry>> = Vec::new();
        for entry in &self.entries {
            match rows.iter_mut().find(|row| row[0].job == entry.job) {
                Some(row) => row.push(entry),
                None => rows.push(vec![entry]),
            }
        }
        if verbose {
            rows = rows.concat().into_iter().map(|entry| vec![entry]).collect();
        }
        let name = |row: &[&Entry]| if verbose { row[0].function.clone() } else { row[0].job.to_owned() };
        let ran_on = |row: &[&Entry]| {
            let mut names: Vec<_> = row.iter().map(|entry| &*entry.processor).collect();
            names.sort_by_key(|&name| name != "CPU");
            names.dedup();
            names.join(", ")
        };
        let width =
            |cell: &dyn Fn(&[&Entry]) -> String| rows.iter().map(|row| cell(row).len()).fold(6, usize::max);
        let (name_width, ran_width, mut failed) = (width(&name), width(&ran_on), 0);

        writeln!(out, "{:name_width$}  {:ran_width$}  {:>12}  result", "job", "ran on", "cases")?;
        for row in &rows {
            let cases: Option<u64> = row.iter().map(|entry| entry.verdict.as_ref().ok()).sum();
            let (cases, result) = cases.map_or(("-".to_owned(), "FAILED"), |cases| (cases.to_string(), "ok"));
            failed += usize::from(result != "ok");
            writeln!(out, "{:name_width$}  {:ran_width$}  {cases:>12}  {result}", name(row), ran_on(row))?;
            for Entry { function, processor, verdict, .. } in row {
                verdict
                    .as_ref()
                    .err()
                    .map(|what| writeln!(out, "    {function} on {processor}: {what}"))
                    .transpose()?;
            }
        }
        self.notes.iter().try_for_each(|note| writeln!(out, "{note}"))?;
        let ending = if complete { "" } else { "; the rest could not run" };
        writeln!(out, "{} passed, {failed} failed{ending}", rows.len() - failed)
    }
}
