//! Everything in this project that needs more than cargo. Run it as `cargo xtask`.

mod bundle;
mod coverage;
mod cross;
mod elsewhere;
mod examples;
mod firmware;
mod gpu;
mod install;
mod miri;
mod msrv;
mod needs;
mod nested;
mod packages;
mod parallel;
mod project;
mod sanitize;
mod semver;
mod style;
mod suite;
mod sysroot;
mod wasm;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about)]
enum Task {
    /// Say what is missing, install it, and then run every check
    Test(suite::Args),
    #[command(flatten)]
    Gpu(gpu::Task),
    /// Compile examples/own-kernel and run it, on a GPU or else the emulator
    OwnKernel,
    /// Build the command and the GPU tests into one folder, for a machine that has a GPU and no Rust
    GpuBundle,
    #[command(flatten)]
    Firmware(firmware::Task),
    /// Run the tests of `bitrev` on other processors, under QEMU
    Cross(cross::Args),
}

fn run(task: Task) -> Result<()> {
    let sh = project::shell()?;
    match task {
        Task::Test(args) => suite::run(&sh, &args),
        Task::Gpu(task) => task.run(&sh),
        Task::OwnKernel => examples::own_kernel(&sh),
        Task::GpuBundle => bundle::build(&sh).map(drop),
        Task::Firmware(task) => task.run(&sh),
        Task::Cross(args) => {
            let mut missing = needs::Missing::default();
            args.needs(&sh, &mut missing)?;
            missing.install(&sh)?;
            cross::run(&sh, &args)
        }
    }
}

fn main() -> ExitCode {
    let outcome = run(Task::parse()).inspect_err(|error| eprintln!("error: {error:#}"));
    if outcome.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
