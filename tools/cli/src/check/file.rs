//! Runs the bulk jobs over a user's file.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result};
use indicatif::ProgressStyle;

use super::bulk;
use super::report::Report;
use crate::device::Processor;

/// A file is checked in pieces of this size, which bounds the memory.
const PIECE_BYTES: u64 = 1 << 20;
const EMULATOR_MIB: u64 = 4;

pub fn cannot_read(path: &Path) -> String {
    format!("cannot read {}", path.display())
}

pub struct Input<'a> {
    path: &'a Path,
    file: File,
    piece: Vec<u8>,
}

impl<'a> Input<'a> {
    /// Reads the first piece too, so that a folder fails before the suite has run.
    pub fn open(path: &'a Path) -> Result<Self> {
        let file = File::open(path).with_context(|| cannot_read(path))?;
        let mut input = Self { path, file, piece: Vec::new() };
        input.advance()?;
        Ok(input)
    }

    fn advance(&mut self) -> Result<()> {
        self.piece.clear();
        (&self.file)
            .take(PIECE_BYTES)
            .read_to_end(&mut self.piece)
            .with_context(|| cannot_read(self.path))?;
        Ok(())
    }

    /// The first processor is the CPU.
    pub fn check(
        mut self,
        processors: &[Processor<'_>],
        is_emulator: bool,
        report: &mut Report,
    ) -> Result<()> {
        report
            .progress
            .set_style(ProgressStyle::with_template("{wide_bar} {bytes}/{total_bytes}, {eta} left")?);
        report.progress.set_length(self.file.metadata()?.len());
        let device_bytes = if is_emulator && processors.len() > 1 { EMULATOR_MIB << 20 } else { u64::MAX };
        let mut done = 0;
        while !self.piece.is_empty() {
            bulk::piece(
                if done < device_bytes { processors } else { &processors[..1] },
                &self.piece,
                done,
                report,
            )?;
            done += self.piece.len() as u64;
            report.progress.set_position(done);
            self.advance()?;
        }
        let limit = (done > device_bytes)
            .then(|| format!("; the emulator checked only the first {EMULATOR_MIB} MiB"));
        report.note(format!("{}: {done} bytes{}", self.path.display(), limit.unwrap_or_default()));
        Ok(())
    }
}
