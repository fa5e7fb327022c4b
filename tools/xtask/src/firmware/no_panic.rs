//! Links `firmware/no-panic`, which fails if any function of `bitrev` but `brev_low` can reach a panic.

use anyhow::{Result, ensure};
use xshell::Shell;

use super::board::{Board, one_per};
use super::image::{Build, OptLevel};
use crate::parallel::in_parallel;

pub fn check(boards: &[Board]) -> Result<()> {
    let builds = Build::matrix(boards, &OptLevel::USUAL);
    in_parallel(&builds, |sh, &build| {
        let errors = link_errors(sh, build, None)?;
        ensure!(errors.is_none(), "{build}: the image does not link\n{}", errors.unwrap_or_default());
        Ok(())
    })?;
    // One control for each linker.
    in_parallel(&one_per(boards, Board::family), |sh, &board| {
        let errors = link_errors(sh, Build::plain(board), Some("--features=brev-low"))?;
        let caught = errors.is_some_and(|errors| errors.contains("bitrev_can_panic"));
        ensure!(caught, "{board}: the check misses the panic in brev_low");
        Ok(())
    })?;
    println!("no-panic: all {} builds link, and none does with brev_low", builds.len());
    Ok(())
}

fn link_errors(sh: &Shell, build: Build, feature: Option<&str>) -> Result<Option<String>> {
    let output =
        build.cargo(sh, "build")?.arg("--package=bitrev-no-panic").args(feature).ignore_status().output()?;
    Ok((!output.status.success()).then(|| String::from_utf8_lossy(&output.stderr).into_owned()))
}
