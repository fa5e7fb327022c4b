//! `bitrev bench`: checks each bulk job, then measures it beside a plain copy that moves as many bytes.

mod meter;
mod shapes;

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};
use bitrev_check_kernels::{baseline, fusion, tiles};
use bitrev_cuda::Kernels;
use bitrev_cuda::internals::{Module, from_module};

use self::meter::{Meter, Turn};
use crate::check::read_module;
use crate::contract;
use crate::device::{Device, Processor};
use crate::job::{Launches, Mapping, Output, Route, Scan, Scanning, Spreading, Verdict, inputs};

const DENSITIES: [f64; 3] = [1.0, 10.0, 50.0];
const NEARLY_ALL: f64 = 90.0;

/// Whether every result was right. With a module of the product's kernels in `ptx`, only the device is measured.
pub fn run(ptx: Option<&Path>, mib: Option<usize>) -> Result<bool> {
    let text = ptx.map(read_module).transpose()?;
    let mut device = Device::open()?;
    let mut checks = Module::load(bitrev_check_kernels::PTX)?;
    [baseline::NAMES, fusion::NAMES, tiles::NAMES]
        .concat()
        .iter()
        .try_for_each(|name| checks.look_up(name))?;
    let product = match ptx.zip(text) {
        None => Kernels::load()?,
        Some((path, text)) => {
            let cannot_load = || format!("cannot load {}", path.display());
            let product = Module::load(&text).and_then(from_module).with_context(cannot_load)?;
            let kernels: Vec<_> = bitrev_abi::names().collect();
            let breaches = contract::breaches(&text, bitrev_cuda::PTX, &kernels).with_context(cannot_load)?;
            if !breaches.is_empty() {
                writeln!(io::stdout(), "MISMATCH in {}: {}", path.display(), breaches.join("; "))?;
                return Ok(false);
            }
            product
        }
    };
    (device.product, device.checks) = (Some(product), Some(checks));
    let device_mib = if device.is_emulator { 1 } else { mib.unwrap_or(1024) };
    let on_cpu = ptx.is_some() || table(Processor::Cpu, mib.unwrap_or(64))?;
    Ok(on_cpu & table(Processor::Device(&device), device_mib)?)
}

fn table(processor: Processor<'_>, mib: usize) -> Result<bool> {
    let (meter, mut out, mut passed) = (Meter::of(processor), io::stdout().lock(), true);
    writeln!(out, "{}: {mib} MiB\n{:<40}{:<26}{}", meter.title(), "operation", "data", meter.columns())?;
    let mut row = |operation: &str, data: &str, verdict: Verdict, figures: String| {
        passed &= verdict.is_ok();
        let mismatch = verdict.err().map(|what| format!("  MISMATCH: {what}"));
        writeln!(out, "{operation:<40}{data:<26}{figures}{}", mismatch.unwrap_or_default())
    };

    let input = inputs::random(mib << 20);
    let mut mapping = Mapping::new(processor, &input, [0; 2])?;
    for (map, route) in shapes::maps(input.len(), matches!(processor, Processor::Device(_))) {
        let (verdict, bytes) = (mapping.check(map, route)?, map.moved_bytes());
        let figures = meter.measure(bytes, |turn| match turn {
            Turn::Work => mapping.start(map, route),
            Turn::Copy => mapping.copy(bytes),
        })?;
        let name = match route {
            Route::Naive => "naive swaps, for contrast".to_owned(),
            Route::Tiles => format!("a user's {map}, by Tiles"),
            _ => map.to_string(),
        };
        row(&name, &format!("{}-byte elements", map.element_bytes), verdict, figures)?;
    }

    if let Processor::Device(device) = processor {
        let mut spreading = Spreading::new(device, bytemuck::cast_slice(&input))?;
        for (launches, name) in [(Launches::Fused, "fused by Tiles"), (Launches::Apart, "in three launches")]
        {
            let verdict = spreading.check(launches)?;
            let figures = meter.measure(input.len(), |turn| match turn {
                Turn::Work => spreading.start(launches),
                Turn::Copy => mapping.copy(input.len()),
            })?;
            row("pad to twice, scale and permute", name, verdict, figures)?;
        }
    }

    let mut scan = |bitmap: &[u8], percent: f64, output| {
        let scan = Scan::plain(0, 8 * bitmap.len(), output);
        let mut scanning = Scanning::new(processor, bitmap, &input, scan)?;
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
    scan(&input, 50.0, Output::Nothing)?;
    let output = Output::Positions(size_of::<u32>());
    // At 50% the positions of the shorter bitmap fill the buffer size.
    for percent in DENSITIES {
        scan(&inputs::with_density(input.len() / 16, percent), percent, output)?;
    }
    scan(&inputs::with_density((input.len() / 2).min(1 << 29), DENSITIES[0]), DENSITIES[0], output)?;
    if let Processor::Device(_) = processor {
        for size in [4, 8, 32] {
            for percent in DENSITIES.into_iter().chain([NEARLY_ALL]) {
                scan(&inputs::with_density(input.len() / size / 8, percent), percent, Output::Values(size))?;
            }
        }
    }
    writeln!(out)?;
    Ok(passed)
}
