//! Runs the tests of `bitrev` as WebAssembly, under Node.

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use crate::needs::Missing;
use crate::{project, sysroot};

const TARGET: &str = "wasm32-wasip1";

pub fn needs(sh: &Shell, missing: &mut Missing) -> Result<()> {
    missing.program("node", &["nodejs"]);
    sysroot::needs(sh, missing, TARGET, &[])
}

pub fn run(sh: &Shell) -> Result<()> {
    sysroot::prebuilt(sh, TARGET)?.with_context(|| format!("rustup cannot add {TARGET}"))?;
    let test = || cmd!(sh, "cargo test --quiet --package bitrev --target {TARGET}").envs(project::ONE_OFF);
    test().arg("--tests").run()?;
    for profile in ["--release", "--config=profile.dev.opt-level=0"] {
        test().args(["--test=wasm_stack", profile, "--", "--nocapture"]).run()?;
    }
    let with_vectors =
        format!("--config=target.{TARGET}.rustflags=['-Ctarget-feature=+simd128', '-Dwarnings']");
    Ok(test().args([&with_vectors, "--test=permute", "--test=wasm_stack"]).run()?)
}
