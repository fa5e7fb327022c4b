//! Runs the tests of `bitrev` on other processors, under QEMU.

use std::env;

use anyhow::Result;
use clap::ValueEnum;
use xshell::{Shell, cmd};

use crate::{install, project, sysroot};

#[derive(Clone, Copy, ValueEnum)]
enum Processor {
    /// Has the NEON paths
    Aarch64,
    /// 32-bit and big-endian
    Powerpc,
    /// x86-64 with no more than SSE3, on which any vector path would fault
    Opteron,
    /// x86-64 with SSSE3, but without `popcnt` or AVX
    Core2,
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
    if args.processor.is_none() {
        build_with_soft_floats(sh)?;
    }
    let processors = args.processor.as_ref().map_or(Processor::value_variants(), std::slice::from_ref);
    for processor in processors {
        let (arch, debian_arch, qemu, model) = match processor {
            Processor::Aarch64 => ("aarch64", "arm64", "qemu-aarch64", "max"),
            Processor::Powerpc => ("powerpc", "powerpc", "qemu-ppc", "750"),
            Processor::Opteron => ("x86_64", "amd64", "qemu-x86_64", "Opteron_G2"),
            Processor::Core2 => ("x86_64", "amd64", "qemu-x86_64", "Conroe"),
        };
        install::debian(sh, qemu, &["qemu-user"])?;
        let target = format!("{arch}-unknown-linux-gnu");
        let setting = |name: &str| format!("CARGO_TARGET_{}_{name}", target.to_uppercase().replace('-', "_"));
        // The features of the stage `tests`, whose build x86 then shares.
        let test = ["test", "--quiet", "--package", "bitrev", "--features", "rayon,tables"];

        let cargo = if arch == env::consts::ARCH {
            sh.cmd("cargo").args(test).env(setting("RUNNER"), format!("{qemu} -cpu {model}"))
        } else {
            let linker = format!("{arch}-linux-gnu-gcc");
            let compiler = format!("gcc-{}-linux-gnu", arch.replace('_', "-"));
            install::debian(sh, &linker, &[&compiler, &format!("libc6-dev-{debian_arch}-cross")])?;
            let cargo = match sysroot::prebuilt(sh, &target)? {
                Some(_) => sh.cmd("cargo"),
                None => sysroot::cargo_with_sources(sh)?.arg("-Zbuild-std=std"),
            };
            cargo
                .args(test)
                .args(["--target", &target])
                .envs(project::ONE_OFF)
                .env(setting("LINKER"), linker)
                .env(setting("RUNNER"), format!("{qemu} -cpu {model} -L /usr/{arch}-linux-gnu"))
        };
        cargo
            .args(if args.cargo_arguments.is_empty() { &["--tests"][..] } else { &[] })
            .args(&args.cargo_arguments)
            .run()?;
    }
    Ok(())
}

/// Every job must compile for an operating system's kernel, even with vector features switched on.
fn build_with_soft_floats(sh: &Shell) -> Result<()> {
    for (target, features) in
        [("x86_64-unknown-none", "+sse2,+avx2"), ("aarch64-unknown-none-softfloat", "+neon")]
    {
        let core = sysroot::with_core(sh, target, &[])?;
        let flags = format!("--sysroot={}\x1f-Ctarget-feature={features}\x1f-Awarnings", core.display());
        cmd!(sh, "cargo build --quiet --package bitrev-probe --features every-function --target {target}")
            // The optimiser could remove code that a user's debug build must compile.
            .env("CARGO_PROFILE_DEV_OPT_LEVEL", "0")
            .envs(project::ONE_OFF)
            .env("CARGO_TARGET_DIR", project::work_dir("soft-floats"))
            .env("CARGO_ENCODED_RUSTFLAGS", flags)
            .run()?;
    }
    Ok(())
}
