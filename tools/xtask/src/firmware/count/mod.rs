//! Executed instructions and flash bytes of `bitrev` beside its peers.

mod footprint;
mod limits;
mod manual;
mod measure;

use anyhow::{Context, Result};
use xshell::Shell;

use super::board::Board;
use super::image::{Build, OptLevel};
use crate::parallel::in_parallel;
use measure::{Cost, Row};

/// Prints every row, updates the manual's tables, and checks the limits.
pub fn print_and_record(sh: &Shell, boards: &[Board]) -> Result<()> {
    let rows = measure_all(boards)?;
    for rows in rows.chunk_by(|a, b| a.build == b.build) {
        println!("\n{:<42} {:>23} {:>23}", rows[0].build, "bitrev", "peer");
        println!("{:<42} {1} {1}", "", format_args!("{:>9}{:>7}{:>7}", "mean", "worst", "bytes"));
        for row in rows {
            let cells =
                |cost: &Cost| format!("{:>9.1}{:>7}{:>7}", cost.mean(), cost.worst(), cost.footprint.flash);
            println!("  {row:<40} {} {}  {}", cells(&row.ours), cells(&row.theirs), row.peer);
        }
    }
    println!("\nThese are executed instructions, not cycles.");
    manual::write(sh, boards, &rows)?;
    limits::check(boards, &rows)
}

/// Checks the limits, and that the manual's tables are current.
pub fn check(sh: &Shell, boards: &[Board]) -> Result<()> {
    let rows = measure_all(boards)?;
    limits::check(boards, &rows)?;
    manual::check(sh, boards, &rows)
}

fn measure_all(boards: &[Board]) -> Result<Vec<Row>> {
    let builds = Build::matrix(boards, &[OptLevel::Speed, OptLevel::Size, OptLevel::Smallest]);
    let rows = in_parallel(&builds, |sh, &build| {
        let images = build.images(sh, "bench", &benches(build))?;
        let rows = images.iter().map(|image| measure::rows(build, image));
        rows.collect::<Result<Vec<_>>>().with_context(|| format!("{build}: cannot count"))
    })?;
    Ok(rows.into_iter().flatten().flatten().collect())
}

/// The images of `firmware/benches` that are counted in this build.
fn benches(build: Build) -> Vec<&'static str> {
    let mut names = vec!["scalars", "ranks", "buffers", "bitmaps"];
    names.extend(limits::counts_reordering(build).then_some("reordering"));
    names.extend(limits::counts_digits(build).then_some("radix_8"));
    names
}
