//! The `bitrev` command: checks and times the crate on this machine's CPU and GPU.

mod bench;
mod check;
mod device;
mod operation;

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

const AFTER_HELP: &str = "\
BITREV_DEVICE chooses the device: auto (a GPU, or the emulator if there is none), cuda or emulator.
Exit status: 0 if all is well, 1 for a wrong result, 2 if the command could not run.";

/// Checks and times bitrev on this machine's CPU and GPU
#[derive(Parser)]
#[command(name = "bitrev", version, after_help = AFTER_HELP)]
enum Command {
    /// Run the conformance suite on the CPU and the device
    #[command(after_help = AFTER_HELP)]
    Check {
        /// Also run every bulk operation over this file's bytes
        file: Option<PathBuf>,
        /// Check this build of the kernels in place of the shipped one
        #[arg(long, value_name = "FILE")]
        ptx: Option<PathBuf>,
    },
    /// Time each bulk operation beside a plain copy; on the emulator, count memory sectors
    #[command(after_help = AFTER_HELP)]
    Bench {
        /// Buffer size, a power of two [default: 64 on the CPU, 1024 on a GPU; the emulator always uses 1]
        #[arg(long, value_parser = parse_mib)]
        mib: Option<usize>,
    },
}

fn parse_mib(text: &str) -> Result<usize, String> {
    let mib = text.parse::<usize>().ok().filter(|mib| mib.is_power_of_two() && *mib <= 4096);
    mib.ok_or_else(|| "expected a power of two from 1 to 4096".to_owned())
}

fn main() -> ExitCode {
    let passed = match Command::parse() {
        Command::Check { file, ptx } => check::run(file.as_deref(), ptx.as_deref()),
        Command::Bench { mib } => bench::run(mib).map(|()| true),
    };
    match passed {
        Ok(passed) => ExitCode::from(u8::from(!passed)),
        Err(error) => {
            // A reader such as `head` has seen all that it wants.
            if error.downcast_ref::<io::Error>().is_none_or(|error| error.kind() != io::ErrorKind::BrokenPipe)
            {
                eprintln!("error: {:#}", device::explain(error));
            }
            ExitCode::from(2)
        }
    }
}
