//! The tasks for microcontrollers.

mod board;
mod count;
mod emulator;
mod examples;
mod image;
mod lint;
mod no_panic;
mod stack;
mod suite;
mod trace;

use anyhow::Result;
use clap::ValueEnum;
use xshell::{Shell, cmd};

use crate::needs::Missing;
use crate::parallel::in_parallel;
use board::Board;

#[derive(clap::Subcommand)]
pub enum Task {
    /// Run the conformance suite on emulated microcontrollers, with and without `tables`
    Firmware {
        #[command(flatten)]
        boards: Boards,
        /// Run this example instead, and print its messages
        #[arg(long)]
        example: Option<String>,
    },
    /// Count executed instructions and flash bytes on microcontrollers, and update the manual's tables of them
    Count(Boards),
    /// Check that firmware which calls `bitrev` links no panic code
    NoPanic(Boards),
    /// Measure the stack that each function takes in a debug build for microcontrollers
    Stack(Boards),
    /// Run all that CI runs for microcontrollers
    TestFirmware(Boards),
    /// Compare every 32-bit algorithm with the oracle on all 2^32 inputs
    Exhaustive,
}

#[derive(clap::Args)]
pub struct Boards {
    /// Only these boards
    #[arg(value_name = "BOARD")]
    named: Vec<Board>,
}

impl Boards {
    /// The chosen boards, with their tools installed.
    fn prepare(&self, sh: &Shell) -> Result<&[Board]> {
        let boards = if self.named.is_empty() { Board::value_variants() } else { &self.named };
        let mut missing = Missing::default();
        board::needs(sh, &mut missing, boards)?;
        missing.install(sh)?;
        in_parallel(&board::one_per(boards, Board::target), |sh, board| board.sysroot(sh))?;
        Ok(boards)
    }
}

impl Task {
    pub fn run(self, sh: &Shell) -> Result<()> {
        match self {
            Self::Firmware { boards, example: None } => suite::run(boards.prepare(sh)?),
            Self::Firmware { boards, example: Some(name) } => examples::show(sh, boards.prepare(sh)?, &name),
            Self::Count(boards) => count::print_and_record(sh, boards.prepare(sh)?),
            Self::NoPanic(boards) => no_panic::check(boards.prepare(sh)?),
            Self::Stack(boards) => stack::check(boards.prepare(sh)?),
            Self::TestFirmware(boards) => {
                // Cargo builds one thing at a time in a folder, and these two groups have a folder each.
                let groups: Vec<_> =
                    boards.prepare(sh)?.chunk_by(|a, b| a.is_unstable() == b.is_unstable()).collect();
                in_parallel(&groups, |sh, boards| test_boards(sh, boards)).map(drop)
            }
            Self::Exhaustive => {
                Ok(cmd!(sh, "cargo test --release --package bitrev --test fallback -- --ignored --nocapture")
                    .run()?)
            }
        }
    }
}

/// What [`test`] lacks.
pub fn needs(sh: &Shell, missing: &mut Missing) -> Result<()> {
    board::needs(sh, missing, Board::value_variants())
}

/// Runs all that CI runs for microcontrollers.
pub fn test(sh: &Shell) -> Result<()> {
    Task::TestFirmware(Boards { named: Vec::new() }).run(sh)
}

fn test_boards(sh: &Shell, boards: &[Board]) -> Result<()> {
    // These checks concern a board's runtime, which the boards of a family share.
    let one_per_family = board::one_per(boards, Board::family);

    lint::check(sh, boards, &one_per_family)?;
    suite::run(boards)?;
    suite::check_failures_are_caught(&one_per_family)?;
    examples::check(&one_per_family)?;
    no_panic::check(boards)?;
    stack::check(boards)?;
    count::check(sh, boards)
}
