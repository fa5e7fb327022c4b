//! The tasks for GPU code. None of them needs a GPU.

mod assembler;
mod compile;
mod counts;
mod lint;
mod shipped;
mod threads;

use std::path::PathBuf;

use anyhow::Result;
use xshell::Shell;

pub use self::compile::{Build, TARGET, cargo, ptx, rustflags};
use crate::needs::Missing;

#[derive(clap::Subcommand)]
pub enum Task {
    /// Compile the GPU kernels to the PTX that `bitrev-cuda` ships
    Ptx {
        /// Write nothing; fail if the shipped PTX is stale or breaks a rule
        #[arg(long)]
        check: bool,
    },
    /// Count each operation's GPU machine instructions beside `core`'s; fail where ours are more
    Sass,
    /// Fail if GPU code uses a bit count or a byte swap that Rust-CUDA cannot compile
    Lint,
    /// Check every function of `bitrev` inside GPU threads, on the emulator
    Threads {
        /// Another compiler's build of tools/check-kernels/entry, with its feature `bulk`
        #[arg(long)]
        ptx: Option<PathBuf>,
    },
}

impl Task {
    pub fn run(self, sh: &Shell) -> Result<()> {
        match self {
            Self::Ptx { check: false } => shipped::write(sh),
            Self::Ptx { check: true } => shipped::check(sh),
            Self::Sass => counts::run(sh),
            Self::Lint => lint::run(sh),
            Self::Threads { ptx } => threads::run(sh, ptx.as_deref()),
        }
    }
}

/// What [`test`] lacks.
pub fn needs(sh: &Shell, missing: &mut Missing) -> Result<()> {
    missing.cuda("ptxas");
    missing.cuda("nvdisasm");
    Build::Shipped.needs(sh, missing)?;
    Build::User.needs(sh, missing)
}

/// All that CI runs.
pub fn test(sh: &Shell) -> Result<()> {
    shipped::check(sh)?;
    counts::run(sh)?;
    threads::run(sh, None)?;
    lint::run(sh)
}
