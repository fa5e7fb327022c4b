//! The table of results.

use std::io::{self, Write};

/// How many cases passed, or what went wrong.
pub type Verdict = Result<u64, String>;

struct Row {
    backend: String,
    operation: String,
    verdict: Verdict,
}

#[derive(Default)]
pub struct Report {
    rows: Vec<Row>,
    notes: Vec<String>,
}

impl Report {
    /// Adds to the row of that backend and operation. A row keeps its first mismatch.
    pub fn add(&mut self, backend: &str, operation: &str, verdict: Verdict) {
        match self.rows.iter_mut().find(|row| row.backend == backend && row.operation == operation) {
            None => {
                self.rows.push(Row { backend: backend.to_owned(), operation: operation.to_owned(), verdict })
            }
            Some(row) => row.verdict = row.verdict.clone().and_then(|cases| Ok(cases + verdict?)),
        }
    }

    pub fn note(&mut self, note: String) {
        self.notes.push(note);
    }

    pub fn passed(&self) -> bool {
        self.rows.iter().all(|row| row.verdict.is_ok())
    }

    pub fn print(&mut self, out: &mut impl Write, complete: bool) -> io::Result<()> {
        self.rows.sort_by_key(|row| row.backend != "CPU");
        let width = self.rows.iter().map(|row| row.backend.len()).max().unwrap_or(0).max("backend".len());
        writeln!(out, "{:<width$}  {:<28}{:>12}  result", "backend", "operation", "cases")?;
        for Row { backend, operation, verdict } in &self.rows {
            match verdict {
                Ok(cases) => writeln!(out, "{backend:<width$}  {operation:<28}{cases:>12}  ok")?,
                Err(what) => {
                    writeln!(out, "{backend:<width$}  {operation:<28}{:>12}  MISMATCH: {what}", "-")?
                }
            }
        }
        self.notes.iter().try_for_each(|note| writeln!(out, "{note}"))?;
        let failed = self.rows.iter().filter(|row| row.verdict.is_err()).count();
        let ending = if complete { "" } else { "; the rest could not run" };
        writeln!(out, "{} passed, {failed} failed{ending}", self.rows.len() - failed)
    }
}
