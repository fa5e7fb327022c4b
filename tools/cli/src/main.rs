//! The `bitrev` command: checks and times the crate on this machine's CPU and GPU.

mod allocator;
mod bench;
mod check;
mod contract;
mod device;
mod job;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Parser;

const AFTER_HELP: &str = "\
BITREV_DEVICE chooses the device: auto (a GPU, or the emulator if there is none), cuda or emulator.
Exit status: 0 if all is well, 1 for a wrong result or a kernel that faults, 2 if the command could not run.";
const WRONG: u8 = 1;
const COULD_NOT_RUN: u8 = 2;

/// Checks and times bitrev on this machine's CPU and GPU
#[derive(Parser)]
#[command(name = "bitrev", version, after_help = AFTER_HELP)]
enum Command {
    /// Run the conformance suite and every bulk job on the CPU and the device
    #[command(after_help = AFTER_HELP)]
    Check {
        /// Also run every bulk job over this file's bytes
        file: Option<PathBuf>,
        /// Check the kernels in this module in place of the shipped ones; once per module
        #[arg(long, value_name = "FILE")]
        ptx: Vec<PathBuf>,
        /// Also run each job on the device at this size, a power of two; 8192 passes 2^32 elements [the emulator
        /// always uses 1]
        #[arg(long, value_parser = parse_mib::<65_536>)]
        mib: Option<usize>,
        /// Show each function on each processor, and on the emulator any instruction that was not reached
        #[arg(long, short)]
        verbose: bool,
    },
    /// Check each bulk job, then time it beside a plain copy; on the emulator, count what it costs
    #[command(after_help = AFTER_HELP)]
    Bench {
        /// Measure the product's kernels in this module in place of the shipped ones, and leave the CPU out
        #[arg(long, value_name = "FILE")]
        ptx: Option<PathBuf>,
        /// Buffer size, a power of two [default: 64 on the CPU, 1024 on a GPU; the emulator always uses 1]
        #[arg(long, value_parser = parse_mib::<4096>)]
        mib: Option<usize>,
    },
}

fn parse_mib<const MAX: usize>(text: &str) -> Result<usize, String> {
    let mib = text.parse::<usize>().ok().filter(|mib| mib.is_power_of_two() && *mib <= MAX);
    mib.ok_or_else(|| format!("expected a power of two from 1 to {MAX}"))
}

/// The exit status.
fn run() -> Result<u8> {
    let command = match Command::try_parse() {
        Ok(command) => command,
        Err(usage) => {
            return Ok(usage.print().map(|()| if usage.use_stderr() { COULD_NOT_RUN } else { 0 })?);
        }
    };
    // Left to its first use, a pool that cannot start would panic.
    rayon::ThreadPoolBuilder::new()
        .build_global()
        .context("cannot start the thread pool; RAYON_NUM_THREADS sets its size")?;
    let passed = match command {
        Command::Check { file, ptx, mib, verbose } => check::run(file.as_deref(), &ptx, mib, verbose)?,
        Command::Bench { ptx, mib } => bench::run(ptx.as_deref(), mib)?,
    };
    Ok(if passed { 0 } else { WRONG })
}

fn main() -> ExitCode {
    ExitCode::from(run().unwrap_or_else(|error| {
        let status = if device::is_kernel_fault(&error) { WRONG } else { COULD_NOT_RUN };
        // A reader such as `head` has seen all that it wants.
        if error.downcast_ref::<io::Error>().is_none_or(|error| error.kind() != io::ErrorKind::BrokenPipe) {
            // If even this cannot be written, the status still tells.
            let _ = writeln!(io::stderr(), "error: {}", device::explain(&error));
        }
        status
    }))
}
