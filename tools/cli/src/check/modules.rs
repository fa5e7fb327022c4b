//! Finds out which kernels each module holds, and loads them.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bitrev_check_kernels::{conformance, tiles};
use bitrev_cuda::Error;
use bitrev_cuda::internals::{Module, from_module};

use super::file::cannot_read;
use super::report::Report;
use crate::contract;
use crate::device::Device;

const PRODUCT: &str = "the product's kernels";
const CONFORMANCE: &str = "the conformance kernels";

/// A module's text.
pub struct Source {
    /// `None` for one that is built in.
    name: Option<String>,
    /// The sets that it may hold.
    sets: &'static [&'static str],
    ptx: String,
}

impl Source {
    /// The built-in modules, if there are no paths.
    pub fn read(paths: &[PathBuf]) -> Result<Vec<Self>> {
        if paths.is_empty() {
            let built_in = |sets, ptx: &str| Self { name: None, sets, ptx: ptx.into() };
            return Ok(vec![
                built_in(&[PRODUCT], bitrev_cuda::PTX),
                built_in(&[CONFORMANCE], bitrev_check_kernels::PTX),
            ]);
        }
        let read = |path: &PathBuf| {
            let ptx = read_module(path)?;
            Ok(Self { name: Some(path.display().to_string()), sets: &[PRODUCT, CONFORMANCE], ptx })
        };
        paths.iter().map(read).collect()
    }
}

pub fn read_module(path: &Path) -> Result<String> {
    bitrev_emulator::read_module(path).with_context(|| cannot_read(path))
}

/// A set that is only partly there, or that breaks its contract, is a failure, and is not loaded.
pub fn load(device: &mut Device, sources: &[Source], report: &mut Report) -> Result<()> {
    let sets = [
        (PRODUCT, bitrev_cuda::PTX, bitrev_abi::names().collect()),
        (CONFORMANCE, bitrev_check_kernels::PTX, [conformance::NAMES, tiles::NAMES].concat()),
    ];
    let mut seen = Vec::new();
    for Source { name: file, sets: possible, ptx } in sources {
        let (name, mut held) = (file.as_deref().unwrap_or("a built-in module"), Vec::new());
        let load = || Module::load(ptx).with_context(|| format!("cannot load {name}"));
        let mut spare = None;
        for (set, built_in, kernels) in sets.iter().filter(|(set, ..)| possible.contains(set)) {
            let mut module = spare.take().map_or_else(load, Ok)?;
            let missing = look_up_all(&mut module, kernels)?;
            if missing.len() == kernels.len() {
                spare = Some(module);
                continue;
            }
            ensure!(
                !seen.contains(set),
                "{name} holds {set}, as an earlier module does; check one at a time"
            );
            seen.push(*set);
            held.push(if missing.is_empty() { set.to_string() } else { format!("only some of {set}") });
            let faults = match file {
                _ if !missing.is_empty() => {
                    vec![format!("{name} has no entry point `{}`", missing.join("`, `"))]
                }
                Some(_) => contract::breaches(ptx, built_in, kernels)
                    .with_context(|| format!("cannot load {name}"))?,
                None => Vec::new(),
            };
            match *set {
                _ if !faults.is_empty() => {
                    let what = faults.join("; ");
                    report.record("entry points", set, &device.name, || Ok(Err(what)))?;
                }
                PRODUCT => device.product = Some(from_module(module)?),
                _ => device.checks = Some(module),
            }
        }
        ensure!(!held.is_empty(), "{name} holds neither {PRODUCT} nor {CONFORMANCE}");
        if file.is_some() {
            report.note(format!("{name} holds {}", held.join(" and ")));
        }
    }
    for (set, ..) in sets.iter().filter(|(set, ..)| !seen.contains(set)) {
        report.note(format!("no module holds {set}, so they were not checked"));
    }
    // A look-up that found nothing is not the cause of any later error.
    bitrev_driver::take_failure();
    Ok(())
}

/// Gives the names that the module lacks.
fn look_up_all(module: &mut Module, names: &[&'static str]) -> Result<Vec<&'static str>> {
    let mut missing = Vec::new();
    for &name in names {
        match module.look_up(name) {
            Err(Error::MissingKernel { .. }) => missing.push(name),
            found => found?,
        }
    }
    Ok(missing)
}

/// Says which instructions of the product's kernels the emulator has executed.
pub fn note_coverage(report: &mut Report) {
    let copies =
        |name| bitrev_driver::map_modules(|module| Some(module.kernel(name)?.coverage().collect::<Vec<_>>()));
    let (mut instructions, mut reached) = (0, 0);
    for name in bitrev_abi::names() {
        // A file with both sets is loaded twice, and the product's copy is the first.
        let lines = copies(name).into_iter().flatten().next().unwrap_or_default();
        let missed: Vec<_> = lines.iter().filter(|line| !line.1).map(|line| line.0).collect();
        (instructions, reached) = (instructions + lines.len(), reached + lines.len() - missed.len());
        if !missed.is_empty() {
            report.note(format!("not reached in {name}: PTX lines {missed:?}"));
        }
    }
    report.note(format!("reached {reached} of the {instructions} instructions of {PRODUCT}, traps aside"));
}
