//! Runs every check of the project, in stages.

use std::path::Path;
use std::time::Instant;
use std::{env, fmt, fs, process, thread};

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use crate::{bundle, cross, examples, firmware, gpu, miri, msrv, packages, project, sanitize, semver, style};

type Stage = (&'static str, fn(&Shell) -> Result<()>);

/// The lanes run side by side, since each stage spends much of its time on one core or on a download. Stages that
/// write the same files are in one lane.
const LANES: [&[Stage]; 2] = [
    &[
        ("style", style::run),
        ("tests", tests),
        ("gpu", gpu::test),
        ("examples", examples::run),
        ("bundle", bundle::test),
        ("packages", packages::run),
        ("semver", semver::run),
        ("msrv", msrv::run),
    ],
    &[
        ("firmware", firmware::test),
        ("cross", |sh| cross::run(sh, &cross::Args::default())),
        ("sanitize", sanitize::run),
        ("miri", miri::run),
    ],
];

/// The exit status of a stage that is [`Unavailable`].
const NOT_RUN: i32 = 3;

/// Why a stage cannot run on this machine. The summary says that it did not.
#[derive(Debug)]
pub struct Unavailable(pub &'static str);

impl fmt::Display for Unavailable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

fn stages() -> impl Iterator<Item = Stage> {
    LANES.into_iter().flatten().copied()
}

#[derive(clap::Args)]
pub struct Args {
    /// Only these stages
    #[arg(value_parser = stages().map(|(name, _)| name).collect::<Vec<_>>())]
    stages: Vec<String>,
}

/// A failed stage does not stop the others, so that one run shows all that is wrong.
pub fn run(sh: &Shell, args: &Args) -> Result<()> {
    let is_wanted =
        |&(name, _): &Stage| args.stages.is_empty() || args.stages.iter().any(|wanted| wanted == name);
    if let [(_, only)] = stages().filter(is_wanted).collect::<Vec<_>>()[..] {
        return only(sh).inspect_err(|error| {
            if error.is::<Unavailable>() {
                eprintln!("not run: {error:#}");
                process::exit(NOT_RUN);
            }
        });
    }
    let (start, program) = (Instant::now(), &env::current_exe()?);
    let run_lane = |lane: &[Stage]| {
        lane.iter().copied().filter(is_wanted).map(|(name, _)| run_apart(program, name)).collect()
    };
    let lanes: [Result<Vec<_>>; 2] = thread::scope(|scope| {
        LANES
            .map(|lane| scope.spawn(move || run_lane(lane)))
            .map(|lane| lane.join().expect("a lane does not panic"))
    });
    let summary = lanes.into_iter().collect::<Result<Vec<_>>>()?.concat();
    println!();
    for (name, verdict, seconds) in &summary {
        println!("{name:<10}{seconds:>5} s  {verdict}");
    }
    let count = |wanted: &str| summary.iter().filter(|(_, verdict, _)| *verdict == wanted).count();
    let (passed, failed, not_run) = (count("ok"), count("FAILED"), count("NOT RUN"));
    println!(
        "stages: {passed} passed, {failed} failed, {not_run} not run, in {} s",
        start.elapsed().as_secs()
    );
    ensure!(failed == 0, "see the stages above");
    Ok(())
}

/// Runs a stage in a process of its own, and prints its output in one piece. Gives its name, verdict and seconds.
fn run_apart(program: &Path, name: &'static str) -> Result<(&'static str, &'static str, u64)> {
    let (start, path) = (Instant::now(), project::work_dir(&format!("{name}.log")));
    println!("started {name}; its output is in {}", path.display());
    let log = fs::File::create(&path)?;
    let status =
        process::Command::new(program).args(["test", name]).stdout(log.try_clone()?).stderr(log).status()?;
    println!("\n== {name}\n{}", String::from_utf8_lossy(&fs::read(path)?));
    let verdict = match status.code() {
        Some(0) => "ok",
        Some(NOT_RUN) => "NOT RUN",
        _ => "FAILED",
    };
    Ok((name, verdict, start.elapsed().as_secs()))
}

fn tests(sh: &Shell) -> Result<()> {
    cmd!(sh, "cargo test --quiet --locked").run()?;
    cmd!(sh, "cargo test --quiet --package bitrev --features rayon,tables").run()?;
    // Frames are largest in a user's debug build, which unlike ours is not optimised.
    cmd!(sh, "cargo test --quiet --package bitrev --test permute --config profile.dev.opt-level=0 stack")
        .run()?;
    Ok(cmd!(sh, "cargo test --quiet --package xtask").run()?)
}
