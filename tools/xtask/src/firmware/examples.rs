//! Runs the firmware examples, and checks what they report against results found another way.

use std::f64::consts::TAU;

use anyhow::{Context, Result, bail, ensure};
use xshell::Shell;

use super::board::Board;
use super::emulator::{self, TIME_LIMIT};
use super::image::Build;
use crate::parallel::in_parallel;

pub fn show(sh: &Shell, boards: &[Board], name: &str) -> Result<()> {
    for &board in boards {
        for message in messages_of(sh, board, name)? {
            println!("{board}: {message}");
        }
    }
    Ok(())
}

pub fn check(boards: &[Board]) -> Result<()> {
    in_parallel(boards, |sh, &board| {
        // The check value that catalogues of CRCs give for CRC-32/ISO-HDLC.
        let messages = messages_of(sh, board, "crc")?;
        ensure!(
            messages == ["CRC-32 of 123456789 is 0xcbf43926"],
            "{board}: the CRC example printed {messages:?}"
        );
        if board == Board::M0 {
            check_fft(&messages_of(sh, board, "fft")?).context("the FFT example is wrong")?;
        }
        println!("{board}: the examples are right");
        Ok(())
    })
    .map(drop)
}

fn messages_of(sh: &Shell, board: Board, example: &str) -> Result<Vec<String>> {
    let image = Build::plain(board).images(sh, "example", &[example])?.remove(0);
    let run = emulator::run(board, &image, TIME_LIMIT)?.finished();
    Ok(run.with_context(|| format!("{board}: the example {example} failed"))?.messages)
}

/// Compares every level with the definition of the Fourier transform, in floating point.
fn check_fft(messages: &[String]) -> Result<()> {
    /// Eight stages each round both parts down, and the square root does too.
    const TOLERANCE: f64 = 6.0;

    let [samples, levels, tone] = messages else { bail!("it printed {messages:?}") };
    let (samples, levels) = (numbers(samples, "samples ")?, numbers(levels, "levels ")?);
    ensure!(
        (samples.len(), levels.len()) == (256, 128),
        "{} samples, {} levels",
        samples.len(),
        levels.len()
    );
    for (bin, level) in levels.iter().enumerate() {
        let correlation = |wave: fn(f64) -> f64| -> f64 {
            samples.iter().enumerate().map(|(at, x)| x * wave(TAU * (bin * at) as f64 / 256.0)).sum()
        };
        let expected = correlation(f64::cos).hypot(correlation(f64::sin)) / 256.0;
        ensure!((level - expected).abs() <= TOLERANCE, "bin {bin} is {level}, but should be {expected:.1}");
    }
    ensure!(tone == "tone at 1250 Hz", "it found a {tone}, but the signal has 1250 Hz");
    Ok(())
}

fn numbers(message: &str, label: &str) -> Result<Vec<f64>> {
    Ok(serde_json::from_str(message.strip_prefix(label).with_context(|| format!("no {label}in {message}"))?)?)
}
