//! Holds the public API to that of the last release.

use std::path::PathBuf;

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use crate::needs::{Missing, Unavailable};
use crate::{install, project};

const RELEASED: &str = "7b30237";
const CHECKER_FOLDER: &str = "semver-checks";
const CHECKER_VERSION: &str = "0.47.0";

pub fn needs(sh: &Shell, missing: &mut Missing) -> Result<()> {
    let version = sh.cmd(checker()).args(["semver-checks", "--version"]).quiet().read();
    if !version.is_ok_and(|version| version.ends_with(CHECKER_VERSION)) {
        let what = format!("cargo-semver-checks {CHECKER_VERSION}");
        missing.add(&what, "crates.io; it takes minutes to compile", install_checker);
    }
    Ok(())
}

fn checker() -> PathBuf {
    install::tool_dir(CHECKER_FOLDER).join("bin/cargo-semver-checks")
}

fn install_checker(sh: &Shell) -> Result<()> {
    let root = install::tool_dir(CHECKER_FOLDER);
    // It runs for seconds, so the quickest build is best. Its own manifest asks to optimise even a debug build.
    let settings =
        ["debug=false", "panic='abort'", "package.'*'.opt-level=0", "package.'*'.debug-assertions=false"];
    cmd!(sh, "cargo install --quiet --locked --debug --root {root} cargo-semver-checks@{CHECKER_VERSION}")
        .args(settings.map(|setting| format!("--config=profile.dev.{setting}")))
        .run()?;
    Ok(())
}

pub fn run(sh: &Shell) -> Result<()> {
    let (released, archive) = (sh.create_temp_dir()?, project::work_dir("released.tar"));
    let released = released.path();
    cmd!(sh, "git archive --output {archive} {RELEASED}")
        .quiet()
        .run()
        .context(Unavailable("this checkout lacks the released commit"))?;
    cmd!(sh, "tar --extract --file {archive} --directory {released}").quiet().run()?;

    let checker = checker();
    for (package, features) in [("bitrev", &["--features", "rayon,defmt,tables"][..]), ("bitrev-cuda", &[])] {
        cmd!(sh, "{checker} semver-checks --package {package} --baseline-root {released}")
            .args(["--release-type", "minor", "--default-features"])
            .args(features)
            // Else each of the four builds compiles the dependencies in a folder of its own.
            .env("CARGO_BUILD_BUILD_DIR", project::work_dir("semver-build"))
            .run()?;
    }
    Ok(())
}
