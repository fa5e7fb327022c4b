//! rustfmt and clippy for the code that the host's build never sees.

use anyhow::Result;
use xshell::{Shell, cmd};

use super::board::Board;
use super::image::{Build, OptLevel};
use crate::parallel::in_parallel;

/// Lints `bitrev` for each of `boards`, and `firmware/` for each of `runtimes`.
pub fn check(sh: &Shell, boards: &[Board], runtimes: &[Board]) -> Result<()> {
    cmd!(sh, "cargo fmt --check --manifest-path firmware/Cargo.toml --package bitrev-firmware --package bitrev-no-panic")
        .run()?;
    in_parallel(&Build::matrix(boards, &[OptLevel::Size]), |sh, build| {
        // Clippy passes over a package outside the workspace, so this starts from the main one.
        let clippy = build.cargo_in(sh, "Cargo.toml", "clippy")?;
        Ok(clippy.args(["--package=bitrev", "--features=defmt", "--", "-Dwarnings"]).run()?)
    })?;
    in_parallel(runtimes, |sh, &board| {
        let targets = ["--workspace", "--lib", "--bins", "--examples", "--test=*", "--bench=*"];
        let clippy = Build::plain(board).cargo(sh, "clippy")?.args(targets);
        Ok(clippy.args(["--all-features", "--", "-Dwarnings"]).run()?)
    })
    .map(drop)
}
