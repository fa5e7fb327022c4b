//! `bitrev check`: compares the CPU and the device with the oracle.

mod backend;
mod bulk;
mod report;
mod suite;

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use self::backend::Backend;
use self::report::Report;
use crate::device::Device;

/// A file is checked in pieces of this size, which bounds the memory.
const PIECE_BYTES: u64 = 1 << 20;
const EMULATOR_MIB: u64 = 4;

/// Whether every result was right. What was checked before an error is still shown.
pub fn run(file: Option<&Path>, ptx: Option<&Path>) -> Result<bool> {
    let input = file.map(Input::open).transpose()?;
    let ptx = match ptx {
        Some(path) => fs::read_to_string(path).with_context(|| cannot_read(path))?,
        None => bitrev_cuda::PTX.to_owned(),
    };
    let device = Device::open(&ptx)?;
    let mut report = Report::default();
    let finished = check_all(&device, input, &mut report);
    report.print(&mut io::stdout().lock(), finished.is_ok())?;
    finished.map(|()| report.passed())
}

fn check_all(device: &Device, input: Option<Input<'_>>, report: &mut Report) -> Result<()> {
    let backends = [Backend::Cpu, Backend::Device(device)];
    let spinner = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
    spinner.enable_steady_tick(std::time::Duration::from_millis(100));
    for backend in backends {
        spinner.set_message(format!("conformance suite on {}", backend.name()));
        suite::run(backend, report)?;
    }
    drop(spinner);
    if let Some(input) = input {
        check_file(device, input, report)?;
    }
    // Last, because a trap spoils the context.
    suite::self_checks(device, report)
}

fn cannot_read(path: &Path) -> String {
    format!("cannot read {}", path.display())
}

struct Input<'a> {
    path: &'a Path,
    file: File,
    piece: Vec<u8>,
}

impl<'a> Input<'a> {
    /// Reads the first piece too, so that a folder fails before the suite has run.
    fn open(path: &'a Path) -> Result<Self> {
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
}

fn check_file(device: &Device, mut input: Input<'_>, report: &mut Report) -> Result<()> {
    let style = ProgressStyle::with_template("{wide_bar} {bytes}/{total_bytes}, {eta} left")?;
    let bar = ProgressBar::new(input.file.metadata()?.len())
        .with_style(style)
        .with_finish(ProgressFinish::AndClear);
    let device_bytes = if device.is_emulator { EMULATOR_MIB << 20 } else { u64::MAX };
    let mut done = 0;
    while !input.piece.is_empty() {
        let backends = [Backend::Cpu, Backend::Device(device)];
        let backends = if done < device_bytes { &backends[..] } else { &backends[..1] };
        bulk::run(backends, &input.piece, Some(done), report)?;
        done += input.piece.len() as u64;
        bar.set_position(done);
        input.advance()?;
    }
    let limit = if done > device_bytes {
        format!("; the emulator checked only the first {EMULATOR_MIB} MiB")
    } else {
        String::new()
    };
    report.note(format!("{}: {done} bytes{limit}", input.path.display()));
    Ok(())
}
