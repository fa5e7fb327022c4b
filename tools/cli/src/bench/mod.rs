//! `bitrev bench`: checks each bulk job, then measures it beside a plain copy that moves as many bytes.

mod meter;
mod shapes;

use std::io::{self, Write};

use anyhow::Result;
use bitrev_check_kernels::baseline;
use bitrev_cuda::Kernels;
use bitrev_cuda::internals::Module;

use self::meter::{Meter, Turn};
use crate::device::{Device, Processor};
use crate::job::{Mapping, Output, Route, Scan, Scanning, Verdict, inputs};

const DENSITIES: [f64; 3] = [1.0, 10.0, 50.0];

/// Whether every result was right.
pub fn run(mib: Option<usize>) -> Result<bool> {
    let mut device = Device::open()?;
    let mut checks = Module::load(bitrev_check_kernels::PTX)?;
    baseline::NAMES.iter().try_for_each(|name| checks.look_up(name))?;
    (device.product, device.checks) = (Some(Kernels::load()?), Some(checks));
    let device_mib = if device.is_emulator { 1 } else { mib.unwrap_or(1024) };
    Ok(table(Processor::Cpu, mib.unwrap_or(64))? & table(Processor::Device(&device), device_mib)?)
}

fn table(processor: Processor<'_>, mib: usize) -> Result<bool> {
    let (meter, mut out, mut passed) = (Meter::of(processor), io::stdout().lock(), true);
    writeln!(out, "{}: {mib} MiB\n{:<34}{:<26}{}", meter.title(), "operation", "data", meter.columns())?;
    let mut row = |operation: &str, data: &str, verdict: Verdict, figures: String| {
        passed &= verdict.is_ok();
        let mismatch = verdict.err().map(|what| format!("  MISMATCH: {what}"));
        writeln!(out, "{operation:<34}{data:<26}{figures}{}", mismatch.unwrap_or_default())
    };

    let input = inputs::random(mib << 20);
    let mut mapping = Mapping::new(processor, &input, [0; 2])?;
    for (map, route) in shapes::maps(input.len(), matches!(processor, Processor::Device(_))) {
        let (verdict, bytes) = (mapping.check(map, route)?, map.moved_bytes());
        let figures = meter.measure(bytes, |turn| match turn {
            Turn::Work => mapping.start(map, route),
            Turn::Copy => mapping.copy(bytes),
        })?;
        let name =
            if route == Route::Naive { "naive swaps, for contrast".to_owned() } else { map.to_string() };
        row(&name, &format!("{}-byte elements", map.element_bytes), verdict, figures)?;
    }

    let mut scan = |bitmap: &[u8], percent: f64, output| {
        let scan = Scan { offset: 0, len: 8 * bitmap.len(), shift: 0, output };
        let mut scanning = Scanning::new(processor, bitmap, scan)?;
        let (verdict, bytes) = (scanning.check()?, scanning.moved_bytes() / 2);
        let figures = meter.measure(bytes, |turn| match turn {
            Turn::Work => scanning.start(),
            Turn::Copy => mapping.copy(bytes),
        })?;
        anyhow::Ok(row(
            &scan.to_string(),
            &format!("2^{} bits, {percent}% set", scan.len.ilog2()),
            verdict,
            figures,
        )?)
    };
    scan(&input, 50.0, None)?;
    let output = Some(Output { position_bytes: size_of::<u32>(), capacity: |count| count });
    // At 50% the positions of the shorter bitmap fill the buffer size.
    for percent in DENSITIES {
        scan(&inputs::with_density(input.len() / 16, percent), percent, output)?;
    }
    scan(&inputs::with_density((input.len() / 2).min(1 << 29), DENSITIES[0]), DENSITIES[0], output)?;
    writeln!(out)?;
    Ok(passed)
}
