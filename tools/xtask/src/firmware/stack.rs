//! Holds every function to the stack that the manual states for a debug build.

use anyhow::{Context, Result, ensure};

use super::board::Board;
use super::emulator::{self, TIME_LIMIT};
use super::image::{Build, OptLevel};
use crate::parallel::in_parallel;

/// The most bytes on each board. RISC-V rounds every frame up to 16.
const LIMITS: [(Board, u32); 3] = [(Board::M0, 1536), (Board::M4, 1536), (Board::Rv32i, 1664)];

/// Runs `firmware/benches/stack.rs`, which reports the bytes that each call takes with all that it calls.
pub fn check(boards: &[Board]) -> Result<()> {
    let limits: Vec<_> = LIMITS.into_iter().filter(|(board, _)| boards.contains(board)).collect();
    in_parallel(&limits, |sh, &(board, most)| {
        let build = Build { board, opt_level: OptLevel::Debug, tables: true };
        let image = build.images(sh, "bench", &["stack"])?.remove(0);
        let mut calls = Vec::new();
        for message in emulator::run(board, &image, TIME_LIMIT)?.finished()?.messages {
            let (bytes, call) =
                message.split_once('|').with_context(|| format!("`{message}` is no depth"))?;
            calls.push((bytes.parse::<u32>()?, call.to_owned()));
        }
        let (deepest, call) = calls.iter().max().context("no call was measured")?;
        println!("{build}: the deepest of {} calls takes {deepest} bytes of stack: {call}", calls.len());
        calls.retain(|&(bytes, _)| bytes > most);
        ensure!(calls.is_empty(), "{build}: these take over {most} bytes of stack: {calls:?}");
        Ok(())
    })
    .map(drop)
}
