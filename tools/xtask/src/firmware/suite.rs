//! Runs the conformance suite on boards, and shows that a bad run fails it.

use std::time::Duration;

use anyhow::{Result, ensure};

use super::board::Board;
use super::emulator::{self, Failure, Run, TIME_LIMIT};
use super::image::{Build, OptLevel};
use crate::parallel::in_parallel;

const IMAGES: [&str; 14] = [
    "scalar",
    "wide_unsigned",
    "wide_signed",
    "lanes_unsigned",
    "lanes_signed",
    "each",
    "permute",
    "digits",
    "bitmap",
    "bitmap_medium",
    "bitmap_wide",
    "bitmap_wide_msb",
    "zero_runs",
    "destinations",
];
/// How the `defmt::Format` of each public type starts.
const FORMATTED: [&str; 5] = ["Err(NotPowerOfTwo { len: 6 })", "SwapPairs {", "Bitmap {", "Ones {", "Runs {"];

#[derive(Default)]
struct Tally {
    passed: usize,
    failed: usize,
    cases: u64,
}

impl Tally {
    fn of<'a>(runs: impl IntoIterator<Item = &'a Run>) -> Self {
        let mut tally = Self::default();
        for run in runs {
            // A test that passes ends with its number of cases.
            let cases_in = |message: &String| message.strip_suffix(" cases")?.parse::<u64>().ok();
            for cases in run.messages.iter().filter_map(cases_in) {
                tally.passed += 1;
                tally.cases += cases;
            }
            tally.failed += usize::from(run.failure.is_some());
        }
        tally
    }
}

pub fn run(boards: &[Board]) -> Result<()> {
    let mut builds = Build::matrix(boards, &[OptLevel::Size]);
    // The slowest simulators come last in the list, and should start first.
    builds.reverse();
    let runs = in_parallel(&builds, |sh, build| {
        let images = build.images(sh, "test", &IMAGES)?;
        let runs = images.iter().map(|image| emulator::run(build.board, image, TIME_LIMIT));
        let runs = runs.collect::<Result<Vec<_>>>()?;
        report(build, &runs)?;
        Ok(runs)
    })?;
    conclude(runs.iter().flatten())
}

fn report(build: &Build, runs: &[Run]) -> Result<()> {
    let Tally { passed, failed, cases } = Tally::of(runs);
    println!("{build:<32} {passed} passed, {failed} failed, {cases} cases");
    for run in runs {
        if let Some(failure) = &run.failure {
            println!("    {}\n    FAILED: {failure}", run.messages.last().map_or("at start-up", |last| last));
        }
    }
    for start in FORMATTED {
        let printed = runs.iter().flat_map(|run| &run.messages).any(|message| message.starts_with(start));
        ensure!(printed || failed > 0, "{build}: no message starts with `{start}`");
    }
    Ok(())
}

fn conclude<'a>(runs: impl IntoIterator<Item = &'a Run>) -> Result<()> {
    let Tally { passed, failed, .. } = Tally::of(runs);
    ensure!(failed == 0, "firmware: {passed} passed, {failed} failed");
    println!("firmware: {passed} passed, 0 failed");
    Ok(())
}

/// Runs images with a wrong result, a fault and a hang. Each must fail the suite, and for its own reason.
pub fn check_failures_are_caught(boards: &[Board]) -> Result<()> {
    in_parallel(boards, |sh, &board| {
        let names = ["wrong", "fault", "hang"];
        for (name, image) in names.into_iter().zip(Build::plain(board).images(sh, "test", &names)?) {
            let limit = if name == "hang" { Duration::from_secs(1) } else { TIME_LIMIT };
            let run = emulator::run(board, &image, limit)?;
            let recognised = match (name, &run.failure) {
                ("wrong", Some(Failure::Reported(message))) => {
                    message.contains("input: 0x1,") && Tally::of([&run]).passed == 1
                }
                ("fault", Some(Failure::Reported(message))) => message.contains("fault"),
                ("fault", Some(Failure::Stopped(said))) => said.contains("unknown single-operand opcode"),
                ("hang", Some(Failure::TimedOut(_))) => true,
                _ => false,
            };
            ensure!(
                recognised && conclude([&run]).is_err(),
                "{board}: `{name}` ended with {:?}",
                run.failure
            );
        }
        println!("{board}: a wrong result, a fault and a hang each fail the suite");
        Ok(())
    })
    .map(drop)
}
