//! Runs an image of `firmware/benches`, and finds what each function that it compares costs.

use std::path::Path;
use std::{fmt, fs};

use anyhow::{Context, Result, bail, ensure};

use super::footprint::Footprint;
use crate::firmware::emulator;
use crate::firmware::image::Build;

pub struct Cost {
    /// Executed instructions for each input, the function's own entry and return included.
    counts: Vec<u64>,
    pub footprint: Footprint,
}

impl Cost {
    pub fn mean(&self) -> f64 {
        self.counts.iter().sum::<u64>() as f64 / self.counts.len() as f64
    }

    pub fn worst(&self) -> u64 {
        self.counts.iter().copied().max().unwrap_or(0)
    }
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "mean {:.1}, worst {}, {} bytes", self.mean(), self.worst(), self.footprint.flash)
    }
}

/// A `Comparison` of `firmware/src/count.rs`, measured.
pub struct Row {
    pub build: Build,
    pub operation: String,
    pub subject: String,
    pub len: u64,
    pub peer: String,
    pub ours: Cost,
    pub theirs: Cost,
}

/// As in `brev u8` and `permute 256 u32`.
impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let len = if self.len == 0 { String::new() } else { format!("{} ", self.len) };
        f.pad(&format!("{} {len}{}", self.operation, self.subject))
    }
}

pub fn rows(build: Build, image: &Path) -> Result<Vec<Row>> {
    let run = emulator::run_counting(build.board, image)?.finished()?;
    let (image, object) = (fs::read(image)?, fs::read(image.with_extension("o"))?);
    let (image, object) = (object::File::parse(&*image)?, object::File::parse(&*object)?);

    // Each input has a pair of marks around a lone return instruction, around `bitrev` and around its peer.
    let (mut inputs, _) = run.marks.as_chunks::<6>();
    let mut rows = Vec::new();
    for message in &run.messages {
        let [operation, subject, len, peer, input_count, ours, theirs] =
            message.split('|').collect::<Vec<_>>()[..]
        else {
            bail!("`{message}` announces no comparison");
        };
        let marks = inputs.split_off(..input_count.parse()?).context("marks are missing")?;
        let cost = |pointer: &str, first: usize| -> Result<Cost> {
            let count = |at: &[u64; 6]| (at[first + 1] - at[first]) + 1 - (at[1] - at[0]);
            let footprint = Footprint::of(pointer.parse()?, &object, &image)?;
            Ok(Cost { counts: marks.iter().map(count).collect(), footprint })
        };
        rows.push(Row {
            build,
            operation: operation.to_owned(),
            subject: subject.to_owned(),
            len: len.parse()?,
            peer: peer.to_owned(),
            ours: cost(ours, 2)?,
            theirs: cost(theirs, 4)?,
        });
    }
    ensure!(inputs.is_empty() && !rows.is_empty(), "the marks do not match the messages");
    Ok(rows)
}
