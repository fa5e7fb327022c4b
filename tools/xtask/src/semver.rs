//! Holds the public API to that of the last release.

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use crate::suite::Unavailable;
use crate::{install, project};

const RELEASED: &str = "14935e0";
const CHECKER_VERSION: &str = "0.47.0";

pub fn run(sh: &Shell) -> Result<()> {
    let (released, archive) = (sh.create_temp_dir()?, project::work_dir("released.tar"));
    let released = released.path();
    cmd!(sh, "git archive --output {archive} {RELEASED}")
        .quiet()
        .run()
        .context(Unavailable("this checkout lacks the released commit"))?;
    cmd!(sh, "tar --extract --file {archive} --directory {released}").quiet().run()?;

    let root = install::tool_dir("semver-checks");
    // It runs for seconds, so the quickest build is best. Its own manifest asks to optimise even a debug build.
    let settings =
        ["debug=false", "panic='abort'", "package.'*'.opt-level=0", "package.'*'.debug-assertions=false"];
    cmd!(sh, "cargo install --quiet --locked --debug --root {root} cargo-semver-checks@{CHECKER_VERSION}")
        .args(settings.map(|setting| format!("--config=profile.dev.{setting}")))
        .run()?;
    for (package, features) in [("bitrev", &["--features", "rayon,defmt,tables"][..]), ("bitrev-cuda", &[])] {
        cmd!(
            sh,
            "{root}/bin/cargo-semver-checks semver-checks --package {package} --baseline-root {released}"
        )
        .args(["--release-type", "minor", "--default-features"])
        .args(features)
        // Else each of the four builds compiles the dependencies in a folder of its own.
        .env("CARGO_BUILD_BUILD_DIR", project::work_dir("semver-build"))
        .run()?;
    }
    Ok(())
}
