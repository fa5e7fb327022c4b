//! Runs every check of the project, in stages.

use std::time::Instant;

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use crate::{bundle, cross, examples, firmware, gpu, msrv, packages, sanitize, style};

type Stage = fn(&Shell) -> Result<()>;

const STAGES: [(&str, Stage); 10] = [
    ("style", style::run),
    ("tests", tests),
    ("gpu", gpu::test),
    ("examples", examples::run),
    ("bundle", bundle::test),
    ("firmware", firmware::test),
    ("cross", |sh| cross::run(sh, &cross::Args::default())),
    ("sanitize", sanitize::run),
    ("msrv", msrv::run),
    ("packages", packages::run),
];

#[derive(clap::Args)]
pub struct Args {
    /// Only these stages
    #[arg(value_parser = STAGES.map(|(name, _)| name))]
    stages: Vec<String>,
}

/// A failed stage does not stop the others, so that one run shows all that is wrong.
pub fn run(sh: &Shell, args: &Args) -> Result<()> {
    let mut summary = Vec::new();
    for (name, stage) in STAGES {
        if args.stages.is_empty() || args.stages.iter().any(|wanted| wanted == name) {
            println!("\n== {name}");
            let start = Instant::now();
            let passed = stage(sh).inspect_err(|error| eprintln!("error: {error:#}")).is_ok();
            summary.push((name, passed, start.elapsed().as_secs()));
        }
    }
    println!();
    for &(name, passed, seconds) in &summary {
        println!("{name:<10}{seconds:>5} s  {}", if passed { "ok" } else { "FAILED" });
    }
    let failed = summary.iter().filter(|(_, passed, _)| !passed).count();
    println!("stages: {} passed, {failed} failed", summary.len() - failed);
    ensure!(failed == 0, "see the stages above");
    Ok(())
}

fn tests(sh: &Shell) -> Result<()> {
    cmd!(sh, "cargo test --quiet --locked").run()?;
    cmd!(sh, "cargo test --quiet --package bitrev --features rayon,tables").run()?;
    Ok(cmd!(sh, "cargo test --quiet --package xtask").run()?)
}
