//! Runs the portable paths under Miri, which sees undefined behaviour that does no visible harm.

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use crate::needs::{Missing, Unavailable};
use crate::{install, project};

/// Only nightly builds have Miri, and not all of them.
const TOOLCHAIN: &str = "nightly-2026-05-20";

pub fn needs(sh: &Shell, missing: &mut Missing) -> Result<()> {
    if !is_installed(sh) {
        missing.add(&format!("Miri, of {TOOLCHAIN}"), "rustup", install_toolchain);
    }
    Ok(())
}

fn is_installed(sh: &Shell) -> bool {
    let components = cmd!(sh, "rustup component list --installed --toolchain {TOOLCHAIN}");
    let listed = components.env("RUSTUP_AUTO_INSTALL", "0").quiet().ignore_stderr().read();
    listed.is_ok_and(|listed| listed.contains("miri") && listed.contains("rust-src"))
}

fn install_toolchain(sh: &Shell) -> Result<()> {
    let _turn = install::turn("rustup")?;
    cmd!(
        sh,
        "rustup toolchain install {TOOLCHAIN} --profile minimal --no-self-update --component miri,rust-src"
    )
    .ignore_stdout()
    .run()
    .context(Unavailable("rustup could not install Miri"))
}

pub fn run(sh: &Shell) -> Result<()> {
    ensure!(is_installed(sh), Unavailable("Miri is not installed"));
    let test = |target: &str| {
        cmd!(sh, "rustup run {TOOLCHAIN} cargo miri test --quiet --package bitrev --test portable --target {target}")
            .env("CARGO_TARGET_DIR", project::work_dir("miri"))
            .env_remove("CARGO")
    };
    // On both, the vector units are known at compile time.
    test("x86_64-unknown-linux-gnu").env("RUSTFLAGS", "-Ctarget-feature=+avx2,+bmi1,+bmi2,+popcnt").run()?;
    Ok(test("aarch64-unknown-linux-gnu").arg("the_public_functions").run()?)
}
