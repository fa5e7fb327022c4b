//! Everything in this project that needs more than cargo. Run it as `cargo xtask`.

mod cross;
mod firmware;
mod gpu;
mod install;
mod project;
mod sanitize;
mod sysroot;

use anyhow::Result;
use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about)]
enum Task {
    /// Run the tests of `bitrev` on other processors, under QEMU
    Cross(cross::Args),
    /// Run the tests of `bitrev` under AddressSanitizer and Valgrind
    Sanitize,
    #[command(flatten)]
    Gpu(gpu::Task),
    #[command(flatten)]
    Firmware(firmware::Task),
}

fn main() -> Result<()> {
    let sh = project::shell()?;
    match Task::parse() {
        Task::Cross(args) => cross::run(&sh, &args),
        Task::Sanitize => sanitize::run(&sh),
        Task::Gpu(task) => task.run(&sh),
        Task::Firmware(task) => task.run(&sh),
    }
}
