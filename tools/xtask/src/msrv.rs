//! Tests the published packages on the oldest Rust that they claim.

use std::path::PathBuf;

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::needs::Missing;
use crate::{install, project};

/// The workspace's `rust-version`. Cargo refuses to build if that is newer.
const VERSION: &str = "1.89.0";

pub fn run(sh: &Shell) -> Result<()> {
    let programs = toolchain(sh)?.join("bin");
    let cargo = || {
        sh.cmd(programs.join("cargo"))
            .env("RUSTC", programs.join("rustc"))
            .env("RUSTDOC", programs.join("rustdoc"))
            .env("CARGO_TARGET_DIR", project::work_dir("msrv"))
            .envs(project::ONE_OFF)
            // Optimising these tests takes longer than it saves in a single run on hardware.
            .env("CARGO_PROFILE_DEV_OPT_LEVEL", "0")
    };
    cargo()
        .args(["test", "--quiet", "--locked", "--package", "bitrev", "--features", "rayon,tables"])
        .run()?;
    Ok(cargo().args(["check", "--quiet", "--locked", "--package", "bitrev-cli"]).run()?)
}

pub fn needs(sh: &Shell, missing: &mut Missing) -> Result<()> {
    if installed(sh).is_none() {
        missing.add(&format!("Rust {VERSION}"), "rustup, or else conda-forge", |sh| toolchain(sh).map(drop));
    }
    Ok(())
}

fn installed(sh: &Shell) -> Option<PathBuf> {
    let from_rustup = cmd!(sh, "rustup run {VERSION} rustc --print sysroot").quiet().ignore_stderr().read();
    from_rustup.ok().map(PathBuf::from).or_else(|| install::installed_conda(&format!("rust-{VERSION}")))
}

fn toolchain(sh: &Shell) -> Result<PathBuf> {
    let _turn = install::turn("rustup")?;
    let from_rustup = || {
        let install = cmd!(sh, "rustup toolchain install {VERSION} --profile minimal --no-self-update");
        install.quiet().ignore_stderr().run().ok().and_then(|()| installed(sh))
    };
    if let Some(sysroot) = installed(sh).or_else(from_rustup) {
        return Ok(sysroot);
    }
    let host = cmd!(sh, "rustc --print host-tuple").quiet().read()?;
    let packages = [format!("rust={VERSION}"), format!("rust-std-{host}={VERSION}")];
    install::conda(sh, &format!("rust-{VERSION}"), &["--no-deps", &packages[0], &packages[1]])
}
