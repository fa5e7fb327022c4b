//! `bitrev check`: compares the CPU and the device with the oracle.

mod bulk;
mod cases;
mod file;
mod modules;
mod report;
mod scalars;
mod suite;

use std::io;
use std::path::{Path, PathBuf};

use anyhow::Result;

use self::file::Input;
use self::modules::Source;
pub use self::modules::read_module;
use self::report::{Report, Spoiled};
use crate::device::{Device, Processor};

/// Whether every result was right. What was checked before an error is still shown.
pub fn run(file: Option<&Path>, ptx: &[PathBuf], mib: Option<usize>, verbose: bool) -> Result<bool> {
    let (input, sources) = (file.map(Input::open).transpose()?, Source::read(ptx)?);
    let (mut device, mut report) = (Device::open()?, Report::new());
    modules::load(&mut device, &sources, &mut report)?;
    let finished = check_all(&device, input, mib, &mut report);
    if verbose && device.is_emulator && device.product.is_some() {
        modules::note_coverage(&mut report);
    }
    report.print(&mut io::stdout().lock(), verbose, finished.is_ok())?;
    match finished {
        Err(error) if !error.is::<Spoiled>() => Err(error),
        _ => Ok(report.passed()),
    }
}

fn check_all(
    device: &Device,
    input: Option<Input<'_>>,
    mib: Option<usize>,
    report: &mut Report,
) -> Result<()> {
    let both = [Processor::Cpu, Processor::Device(device)];
    let those_with = |is_loaded: bool| &both[..1 + usize::from(is_loaded)];
    for &processor in those_with(device.checks.is_some()) {
        suite::run(processor, report)?;
    }
    if device.checks.is_some() {
        bulk::tiles(Processor::Device(device), report)?;
    }
    let processors = those_with(device.product.is_some());
    bulk::seeded(processors, report)?;
    if let Some(input) = input {
        input.check(processors, device.is_emulator, report)?;
    }
    if let (Some(mib), [_, on_device]) = (mib, processors) {
        bulk::large(*on_device, if device.is_emulator { 1 } else { mib }, report)?;
    }
    // Last, because these trap on a mismatch, and that spoils the context.
    if device.checks.is_some() { suite::self_checks(device, report) } else { Ok(()) }
}
