//! Executed instructions and flash bytes of `bitrev` beside `core`, measured by `firmware/benches/count.rs`.

use std::fs;

use anyhow::{Context, Result, ensure};
use xshell::Shell;

use super::board::Board;
use super::footprint::Footprint;
use super::image::{Build, OptLevel};
use super::{emulator, in_parallel};

/// The most instructions that these may ever execute at opt-level 3 with `tables`.
const CEILINGS: &[(Board, &[(&str, u64)])] = &[
    (Board::M0, &[("brev_u8", 5), ("brev_u16", 11), ("brev_u32", 21), ("ctz_u32", 10), ("ctz_u64", 13)]),
    // Entry and return take three, which leaves one for `rbit`.
    (Board::M4, &[("brev_u32", 4), ("ctz_u64", 8)]),
    (Board::Rv32i, &[("brev_u32", 28), ("brev_u64", 49), ("ctz_u32", 14), ("ctz_u64", 16)]),
    (Board::Avr, &[("brev_u8", 14), ("brev_u32", 59), ("ctz_u32", 22)]),
    (Board::Msp430, &[("brev_u32", 34), ("ctz_u32", 14)]),
];

/// The largest share of `core`'s worst case, in percent, that these may execute at opt-level 3.
const SHARES: &[(Board, &[(&str, u64)])] = &[
    (Board::M0, &[("clz_u32", 60), ("permute_array_256", 50), ("permute_256", 50)]),
    (Board::M4, &[("permute_array_256", 99), ("permute_256", 99)]),
    (Board::Rv32i, &[("clz_u32", 60)]),
];

const TABLE_BYTES_WITHOUT_THE_FEATURE: u64 = 64;

struct Cost {
    /// Executed instructions for each input, the function's own entry and return included.
    counts: Vec<u64>,
    footprint: Footprint,
}

impl Cost {
    fn mean(&self) -> f64 {
        self.counts.iter().sum::<u64>() as f64 / self.counts.len() as f64
    }

    fn worst(&self) -> u64 {
        self.counts.iter().copied().max().unwrap_or(0)
    }
}

struct Row {
    operation: String,
    bitrev: Cost,
    core: Cost,
}

pub fn print_and_check(boards: &[Board]) -> Result<()> {
    let measured = measure_all(boards)?;
    for (build, rows) in &measured {
        println!("\n{build:<32} {:>22} {:>22}", "bitrev", "core");
        println!("{:<32} {1} {1}", "", format_args!("{:>8}{:>7}{:>7}", "mean", "worst", "bytes"));
        for Row { operation, bitrev, core } in rows {
            let cells =
                |cost: &Cost| format!("{:>8.1}{:>7}{:>7}", cost.mean(), cost.worst(), cost.footprint.flash);
            println!("  {operation:<30} {} {}", cells(bitrev), cells(core));
        }
    }
    println!("\nThese are executed instructions, not cycles.");
    judge(&measured)
}

pub fn check(boards: &[Board]) -> Result<()> {
    judge(&measure_all(boards)?)
}

fn measure_all(boards: &[Board]) -> Result<Vec<(Build, Vec<Row>)>> {
    in_parallel(&Build::matrix(boards, &OptLevel::BOTH), |sh, &build| {
        Ok((build, measure(sh, build).with_context(|| format!("{build}: cannot count"))?))
    })
}

fn measure(sh: &Shell, build: Build) -> Result<Vec<Row>> {
    let (image, object) = build.image_and_object(sh, "count")?;
    let run = emulator::run_counting(build.board, &image)?.finished()?;
    let (image, object) = (fs::read(image)?, fs::read(object)?);
    let (image, object) = (object::File::parse(&*image)?, object::File::parse(&*object)?);

    // Each input has a pair of marks around a lone return instruction, around `bitrev` and around `core`.
    let (mut inputs, _) = run.marks.as_chunks::<6>();
    let mut rows = Vec::new();
    for message in &run.messages {
        let (operation, input_count) = message.split_once(' ').context("a message has no count")?;
        let marks = inputs.split_off(..input_count.parse()?).context("marks are missing")?;
        let cost = |side: &str, first: usize| -> Result<Cost> {
            let count = |at: &[u64; 6]| (at[first + 1] - at[first]) + 1 - (at[1] - at[0]);
            let footprint = Footprint::of(&format!("{side}.{operation}"), &object, &image)?;
            Ok(Cost { counts: marks.iter().map(count).collect(), footprint })
        };
        rows.push(Row {
            operation: operation.to_owned(),
            bitrev: cost("bitrev", 2)?,
            core: cost("core", 4)?,
        });
    }
    ensure!(inputs.is_empty() && !rows.is_empty(), "the marks do not match the messages");
    Ok(rows)
}

fn judge(measured: &[(Build, Vec<Row>)]) -> Result<()> {
    let mut faults = Vec::new();
    for (build, rows) in measured {
        for (Row { operation, bitrev, core }, fault) in faults_of(*build, rows)? {
            let cells = |cost: &Cost| format!("mean {:.1}, worst {}", cost.mean(), cost.worst());
            faults.push(format!("{build}: {operation} {fault} ({}; core {})", cells(bitrev), cells(core)));
        }
    }
    ensure!(faults.is_empty(), "too costly:\n{}", faults.join("\n"));
    let rows: usize = measured.iter().map(|(_, rows)| rows.len()).sum();
    println!("count: in none of {rows} comparisons does bitrev execute more than core");
    Ok(())
}

fn faults_of(build: Build, rows: &[Row]) -> Result<Vec<(&Row, String)>> {
    let mut faults = Vec::new();
    for row @ Row { bitrev, core, .. } in rows {
        if bitrev.mean() > core.mean() || bitrev.worst() > core.worst() {
            faults.push((row, "executes more than core".to_owned()));
        }
        if bitrev.footprint.ram > 0 {
            faults.push((row, "has a table in RAM".to_owned()));
        }
        if !build.tables && bitrev.footprint.tables > TABLE_BYTES_WITHOUT_THE_FEATURE {
            faults.push((row, format!("has {} bytes of table", bitrev.footprint.tables)));
        }
    }
    if build.opt_level == OptLevel::Speed {
        for (row, percent) in limits(SHARES, build.board, rows)? {
            if 100 * row.bitrev.worst() > percent * row.core.worst() {
                faults.push((row, format!("executes over {percent}% of core's")));
            }
        }
        for (row, most) in limits(CEILINGS, build.board, rows)? {
            if build.tables && row.bitrev.worst() > most {
                faults.push((row, format!("executes over {most}")));
            }
        }
    }
    Ok(faults)
}

/// The rows that `list` limits on `board`, each with its limit.
fn limits<'a>(
    list: &[(Board, &[(&str, u64)])],
    board: Board,
    rows: &'a [Row],
) -> Result<Vec<(&'a Row, u64)>> {
    let entries = list.iter().filter(|(limited, _)| *limited == board).flat_map(|(_, entries)| *entries);
    let with_row = |&(operation, limit): &(&str, u64)| {
        let row = rows.iter().find(|row| row.operation == operation);
        Ok((row.with_context(|| format!("{operation} was not measured"))?, limit))
    };
    entries.map(with_row).collect()
}
