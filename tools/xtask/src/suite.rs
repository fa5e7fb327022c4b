//! Runs every check of the project, in stages.

use std::path::Path;
use std::time::Instant;
use std::{env, fs, process, thread};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use xshell::{Shell, cmd};

use crate::needs::{Missing, Unavailable};
use crate::{
    bundle, coverage, cross, elsewhere, examples, firmware, gpu, miri, msrv, nested, packages, project,
    sanitize, semver, style, wasm,
};

/// A name, what finds the tools that the stage lacks, and what runs it.
type Stage = (&'static str, fn(&Shell, &mut Missing) -> Result<()>, fn(&Shell) -> Result<()>);

/// The lanes run side by side, since each stage spends much of its time on one core or on a download. Stages that
/// write the same files are in one lane.
const LANES: [&[Stage]; 2] = [
    &[
        ("style", gpu_compiler, style::run),
        ("tests", gpu_compiler, tests),
        ("coverage", gpu_compiler, coverage::run),
        ("gpu", gpu::needs, gpu::test),
        ("nested", nested::needs, nested::run),
        ("examples", gpu_compiler, examples::run),
        ("bundle", bundle::needs, bundle::test),
        ("packages", packages::needs, packages::run),
        ("semver", semver::needs, semver::run),
        ("msrv", msrv::needs, msrv::run),
        ("elsewhere", elsewhere::needs, elsewhere::run),
        ("wasm", wasm::needs, wasm::run),
    ],
    &[
        ("firmware", firmware::needs, firmware::test),
        (
            "cross",
            |sh, missing| cross::Args::default().needs(sh, missing),
            |sh| cross::run(sh, &cross::Args::default()),
        ),
        ("sanitize", sanitize::needs, sanitize::run),
        ("miri", miri::needs, miri::run),
    ],
];

/// The exit status of a stage that is [`Unavailable`].
const NOT_RUN: i32 = 3;

fn gpu_compiler(sh: &Shell, missing: &mut Missing) -> Result<()> {
    gpu::Build::User.needs(sh, missing)
}

fn stages() -> impl Iterator<Item = Stage> {
    LANES.into_iter().flatten().copied()
}

#[derive(clap::Args)]
pub struct Args {
    /// Only these stages
    #[arg(value_parser = stages().map(|(name, ..)| name).collect::<Vec<_>>())]
    stages: Vec<String>,
    /// Only say what is missing; install and run nothing
    #[arg(long)]
    list_missing: bool,
    /// The run that started this one has installed what it could
    #[arg(long, hide = true)]
    prepared: bool,
}

/// A failed stage does not stop the others, so that one run shows all that is wrong.
pub fn run(sh: &Shell, args: &Args) -> Result<()> {
    let is_wanted =
        |&(name, ..): &Stage| args.stages.is_empty() || args.stages.iter().any(|wanted| wanted == name);
    if !args.prepared {
        let mut missing = Missing::default();
        stages().filter(is_wanted).try_for_each(|(_, needs, _)| needs(sh, &mut missing))?;
        if args.list_missing {
            print!("{missing}");
            return Ok(());
        }
        missing.install(sh)?;
    }
    if let [(.., only)] = stages().filter(is_wanted).collect::<Vec<_>>()[..] {
        return only(sh).inspect_err(|error| {
            if error.is::<Unavailable>() {
                eprintln!("not run: {error:#}");
                process::exit(NOT_RUN);
            }
        });
    }
    let (start, program) = (Instant::now(), &env::current_exe()?);
    let run_lane = |lane: &[Stage]| {
        lane.iter().copied().filter(is_wanted).map(|(name, ..)| run_apart(program, name)).collect()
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
    let status = process::Command::new(program)
        .args(["test", "--prepared", name])
        .stdout(log.try_clone()?)
        .stderr(log)
        .status()?;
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
    let stack = || cmd!(sh, "cargo test --quiet --package=bitrev --features=rayon --test=stack");
    let unoptimised = ["", ".package.rayon", ".package.rayon-core"]
        .map(|part| format!("--config=profile.dev{part}.opt-level=0"));
    stack().args(&unoptimised).run()?;
    // A project that optimises only its dependencies gets our generic code inlined by force, and still not optimised.
    let mixed = ["--config=profile.dev.package.bitrev.opt-level=3", "--", "-Copt-level=0"];
    let built =
        cmd!(sh, "cargo rustc --quiet --message-format=json --package=bitrev --test=stack {mixed...}")
            .read()?;
    let messages = built.lines().map(serde_json::from_str).collect::<Result<Vec<Value>, _>>()?;
    let program =
        messages.iter().find_map(|message| message["executable"].as_str()).context("no test was built")?;
    cmd!(sh, "{program} --quiet").run()?;
    stack().arg("--release").run()?;
    Ok(cmd!(sh, "cargo test --quiet --package xtask").run()?)
}
