//! Runs the desktop and GPU examples, each of which checks its own result.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::gpu::{self, Build};
use crate::project;

pub fn run(sh: &Shell) -> Result<()> {
    own_kernel(sh)?;
    cmd!(sh, "cargo run --quiet --package ntt -- cpu").run()?;
    cmd!(sh, "cargo run --quiet --package ntt -- gpu").run()?;
    // By itself, so that no other package switches cust on: the launcher must open the driver.
    cmd!(sh, "cargo run --quiet --package cudarc-filter").envs(emulator_as_driver(sh)?).run()?;
    Ok(cmd!(sh, "cargo run --quiet --package arrow-filter").run()?)
}

/// Compiles that example's kernels, and runs its host program.
pub fn own_kernel(sh: &Shell) -> Result<()> {
    Ok(cmd!(sh, "cargo run --quiet --package own-kernel-host --").arg(own_kernel_ptx(sh)?).quiet().run()?)
}

pub fn own_kernel_ptx(sh: &Shell) -> Result<PathBuf> {
    let file = project::work_dir("own-kernel.ptx");
    sh.write_file(&file, gpu::ptx(sh, "own-kernel", "", Build::User)?)?;
    Ok(file)
}

/// The environment in which a program that opens the driver at run time gets the emulator.
pub fn emulator_as_driver(sh: &Shell) -> Result<[(&'static str, OsString); 2]> {
    cmd!(sh, "cargo rustc --quiet --package bitrev-driver --crate-type cdylib").run()?;
    let folder = sh.create_dir(project::work_dir("emulator-as-driver"))?;
    // cudarc asks for the first name and the launcher for the second, and both must get one library.
    let [library, link] = ["libcuda.so", "libcuda.so.1"].map(|name| folder.join(name));
    sh.copy_file(project::work_dir("debug/libbitrev_driver.so"), &library)?;
    sh.remove_path(&link)?;
    sh.hard_link(library, link)?;
    Ok([("LD_LIBRARY_PATH", folder.into()), ("BITREV_DEVICE", "emulator".into())])
}
