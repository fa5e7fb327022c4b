//! Runs the tests of `bitrev` on other processors, under QEMU.

use anyhow::Result;
use clap::ValueEnum;
use xshell::Shell;

use crate::{install, sysroot};

#[derive(Clone, Copy, ValueEnum)]
enum Processor {
    /// Has the NEON paths
    Aarch64,
    /// 32-bit and big-endian
    Powerpc,
}

#[derive(Default, clap::Args)]
pub struct Args {
    /// Only this processor
    processor: Option<Processor>,
    /// Passed to `cargo test`
    #[arg(last = true)]
    cargo_arguments: Vec<String>,
}

pub fn run(sh: &Shell, args: &Args) -> Result<()> {
    let processors = args.processor.as_ref().map_or(Processor::value_variants(), std::slice::from_ref);
    for processor in processors {
        let (arch, debian_arch, qemu) = match processor {
            Processor::Aarch64 => ("aarch64", "arm64", "qemu-aarch64"),
            Processor::Powerpc => ("powerpc", "powerpc", "qemu-ppc"),
        };
        let linker = format!("{arch}-linux-gnu-gcc");
        install::debian(sh, qemu, &["qemu-user"])?;
        install::debian(
            sh,
            &linker,
            &[&format!("gcc-{arch}-linux-gnu"), &format!("libc6-dev-{debian_arch}-cross")],
        )?;

        let target = format!("{arch}-unknown-linux-gnu");
        let setting = |name: &str| format!("CARGO_TARGET_{}_{name}", target.to_uppercase().replace('-', "_"));
        sysroot::cargo_with_sources(sh)?
            .args(["test", "--quiet", "--package", "bitrev", "--features", "rayon", "-Zbuild-std=std"])
            .args(["--target", &target])
            .args(if args.cargo_arguments.is_empty() { &["--tests"][..] } else { &[] })
            .args(&args.cargo_arguments)
            .env(setting("LINKER"), linker)
            .env(setting("RUNNER"), format!("{qemu} -L /usr/{arch}-linux-gnu"))
            .run()?;
    }
    Ok(())
}
