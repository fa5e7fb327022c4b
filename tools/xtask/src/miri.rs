//! Runs the portable paths under Miri, which sees undefined behaviour that does no visible harm.

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use crate::suite::Unavailable;
use crate::{install, project};

/// Only nightly builds have Miri, and not all of them.
const TOOLCHAIN: &str = "nightly-2026-05-20";

pub fn run(sh: &Shell) -> Result<()> {
    let turn = install::turn("rustup")?;
    cmd!(
        sh,
        "rustup toolchain install {TOOLCHAIN} --profile minimal --no-self-update --component miri,rust-src"
    )
    .ignore_stdout()
    .run()
    .context(Unavailable("rustup could not install Miri"))?;
    drop(turn);
    Ok(cmd!(sh, "rustup run {TOOLCHAIN} cargo miri test --quiet --package bitrev --test portable")
        .env("CARGO_TARGET_DIR", project::work_dir("miri"))
        .env_remove("CARGO")
        .run()?)
}
