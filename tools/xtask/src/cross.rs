//! Runs the tests of `bitrev` on other processors, under QEMU.

use std::env;

use anyhow::Result;
use clap::ValueEnum;
use xshell::{Shell, cmd};

use crate::needs::Missing;
use crate::{project, sysroot};

/// Targets without floating point, and the vector features to switch on for each.
const SOFT_FLOATS: [(&str, &str); 2] =
    [("x86_64-unknown-none", "+sse2,+avx2"), ("aarch64-unknown-none-softfloat", "+neon")];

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

impl Processor {
    /// Its architecture for Rust and for Debian, its QEMU, and its model there.
    fn names(self) -> (&'static str, &'static str, &'static str, &'static str) {
        match self {
            Self::Aarch64 => ("aarch64", "arm64", "qemu-aarch64", "max"),
            Self::Powerpc => ("powerpc", "powerpc", "qemu-ppc", "750"),
            Self::Opteron => ("x86_64", "amd64", "qemu-x86_64", "Opteron_G2"),
            Self::Core2 => ("x86_64", "amd64", "qemu-x86_64", "Conroe"),
        }
    }
}

impl Args {
    fn processors(&self) -> &[Processor] {
        self.processor.as_ref().map_or(Processor::value_variants(), std::slice::from_ref)
    }

    pub fn needs(&self, sh: &Shell, missing: &mut Missing) -> Result<()> {
        for (arch, debian_arch, qemu, _) in self.processors().iter().map(|processor| processor.names()) {
            missing.program(qemu, &["qemu-user"]);
            if arch != env::consts::ARCH {
                let compiler = format!("gcc-{}-linux-gnu", arch.replace('_', "-"));
                let packages = [&compiler, &format!("libc6-dev-{debian_arch}-cross")[..]];
                missing.program(&format!("{arch}-linux-gnu-gcc"), &packages);
                sysroot::needs(sh, missing, &format!("{arch}-unknown-linux-gnu"), &[])?;
            }
        }
        if self.processor.is_none() {
            SOFT_FLOATS.iter().try_for_each(|(target, _)| sysroot::needs(sh, missing, target, &[]))?;
        }
        Ok(())
    }
}

pub fn run(sh: &Shell, args: &Args) -> Result<()> {
    if args.processor.is_none() {
        build_with_soft_floats(sh)?;
    }
    for processor in args.processors() {
        let (arch, _, qemu, model) = processor.names();
        let target = format!("{arch}-unknown-linux-gnu");
        let setting = |name: &str| format!("CARGO_TARGET_{}_{name}", target.to_uppercase().replace('-', "_"));
        // The features of the stage `tests`, whose build x86 then shares.
        let test = ["test", "--quiet", "--package", "bitrev", "--features", "rayon,tables"];

        let cargo = if arch == env::consts::ARCH {
            sh.cmd("cargo").args(test).env(setting("RUNNER"), format!("{qemu} -cpu {model}"))
        } else {
            let linker = format!("{arch}-linux-gnu-gcc");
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
    for (target, features) in SOFT_FLOATS {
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
