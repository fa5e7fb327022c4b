//! Runs the desktop and GPU examples, each of which checks its own result.

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::gpu::{self, Build};
use crate::project;

pub fn run(sh: &Shell) -> Result<()> {
    let ptx = project::work_dir("own-kernel.ptx");
    sh.write_file(&ptx, gpu::ptx(sh, "own-kernel", "", Build::User)?)?;
    cmd!(sh, "cargo run --quiet --package own-kernel-host -- {ptx}").run()?;
    cmd!(sh, "cargo run --quiet --package ntt -- cpu").run()?;
    cmd!(sh, "cargo run --quiet --package ntt -- gpu").run()?;
    Ok(cmd!(sh, "cargo run --quiet --package arrow-filter").run()?)
}
