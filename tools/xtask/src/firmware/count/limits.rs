//! What the counts must keep to.

use anyhow::{Result, ensure};

use super::measure::Row;
use crate::firmware::board::Board;
use crate::firmware::image::{Build, OptLevel};

/// Rows by name, each with a number.
type Limits = &'static [(Board, &'static [(&'static str, u64)])];

/// The most instructions that these may ever execute at opt-level 3 with `tables`.
const CEILINGS: Limits = &[
    (Board::M0, &[("brev u8", 5), ("brev u16", 11), ("brev u32", 21), ("ctz u32", 10), ("ctz u64", 13)]),
    // Entry and return take three, which leaves one for `rbit`.
    (Board::M4, &[("brev u32", 4), ("ctz u64", 8)]),
    (Board::Rv32i, &[("brev u32", 28), ("brev u64", 49), ("ctz u32", 14), ("ctz u64", 16)]),
    (Board::Avr, &[("brev u8", 14), ("brev u32", 59), ("ctz u32", 22), (ARRAY, 4200), (SLICE, 4200)]),
    (Board::Msp430, &[("brev u32", 34), ("ctz u32", 14), (ARRAY, 1350), (SLICE, 1350)]),
];

/// The largest share of any peer's worst case, in percent, that these may execute at opt-level 3.
const SHARES: Limits = &[
    (Board::M0, &[("clz u32", 60)]),
    (Board::M4, &[("brev_each 1024 u8", 50)]),
    (Board::Rv32i, &[("clz u32", 60)]),
];

const ARRAY: &str = "permute_array 256 [i16; 2]";
const SLICE: &str = "permute 256 [i16; 2]";
const TABLE_BYTES_WITHOUT_THE_FEATURE: u64 = 64;
const PERMUTATION_BYTES_WITHOUT_THE_FEATURE: u64 = 512;

/// One board for each instruction set on which the permutation must beat a table of pairs.
const RACING_A_TABLE: [Board; 3] = [Board::M0, Board::M4, Board::Rv32i];

/// Whether to count `firmware/benches/reordering.rs`, which builds for size need only where they have a limit.
pub fn counts_reordering(build: Build) -> bool {
    build.opt_level == OptLevel::Speed || (build.tables && RACING_A_TABLE.contains(&build.board))
}

/// Whether to count `firmware/benches/radix_8.rs`.
pub fn counts_digits(build: Build) -> bool {
    (build.opt_level == OptLevel::Speed || !build.tables) && RACING_A_TABLE.contains(&build.board)
}

pub fn check(boards: &[Board], rows: &[Row]) -> Result<()> {
    let limited = CEILINGS.iter().chain(SHARES).filter(|(board, _)| boards.contains(board));
    for (board, name) in limited.flat_map(|(board, limits)| limits.iter().map(move |(name, _)| (board, name)))
    {
        let measured = rows.iter().any(|row| row.build.board == *board && row.to_string() == *name);
        ensure!(measured, "{board}: {name} was not measured");
    }
    let describe = |row: &Row, fault: String| {
        format!("{}: {row} {fault} ({}; {}: {})", row.build, row.ours, row.peer, row.theirs)
    };
    let faults: Vec<_> = rows
        .iter()
        .flat_map(|row| faults(row).chain(loss_by_tables(row, rows)).map(|fault| describe(row, fault)))
        .collect();
    ensure!(faults.is_empty(), "too costly:\n{}", faults.join("\n"));
    println!("count: all {} comparisons are within their limits", rows.len());
    Ok(())
}

fn faults(row: &Row) -> impl Iterator<Item = String> {
    let (ours, theirs, footprint) = (&row.ours, &row.theirs, row.ours.footprint);
    let at_speed = row.build.opt_level == OptLevel::Speed;
    let share = [usual_share(row), find(SHARES, row).filter(|_| at_speed)].into_iter().flatten().min();
    let exceeds = |&percent: &u64| {
        100 * ours.worst() > percent * theirs.worst() || 100.0 * ours.mean() > percent as f64 * theirs.mean()
    };
    let ceiling = find(CEILINGS, row).filter(|_| at_speed && row.build.tables);
    [
        share.filter(exceeds).map(|percent| format!("executes over {percent}% of its peer's")),
        ceiling.filter(|&most| ours.worst() > most).map(|most| format!("executes over {most}")),
        flash(row).filter(|&most| footprint.flash > most).map(|most| format!("takes over {most} bytes")),
        (footprint.ram > 0).then(|| "has a table in RAM".to_owned()),
        (!row.build.tables && footprint.tables > TABLE_BYTES_WITHOUT_THE_FEATURE)
            .then(|| format!("has {} bytes of table", footprint.tables)),
    ]
    .into_iter()
    .flatten()
}

/// `tables` spends flash on speed, so it must never cost speed.
fn loss_by_tables(row: &Row, rows: &[Row]) -> Option<String> {
    let plain = Build { tables: false, ..row.build };
    let twin = rows
        .iter()
        .find(|twin| twin.build == plain && twin.peer == row.peer && twin.to_string() == row.to_string())?;
    let allowance = match &*row.operation {
        // It gains a routine for aligned data, and with it a test of the address and a call.
        "permute" | "permute_array" | "permute_rows" => twin.ours.worst() / 33,
        // A look-up needs the register Z, which the code around it then has to do without.
        "checked_brev_low" | "next_one" | "next_zero" if row.build.board == Board::Avr => {
            twin.ours.worst() / 3
        }
        _ => 0,
    };
    (row.ours.worst() > twin.ours.worst() + allowance)
        .then(|| format!("executes {} without `tables`", twin.ours.worst()))
}

fn find(limits: Limits, row: &Row) -> Option<u64> {
    let mut limits =
        limits.iter().filter(|(board, _)| *board == row.build.board).flat_map(|(_, limits)| *limits);
    limits.find(|(name, _)| *name == row.to_string()).map(|&(_, limit)| limit)
}

/// The largest share of its peer's instructions, in percent, that a row of this kind may execute.
fn usual_share(row: &Row) -> Option<u64> {
    let Build { board, opt_level, tables } = row.build;
    let (at_speed, is_smallest) = (opt_level == OptLevel::Speed, opt_level == OptLevel::Smallest);
    match (&*row.operation, &*row.peer) {
        ("permute", "permute_array") => at_speed.then_some(125),
        // Only 32-bit cores take rows of two as elements.
        ("permute_rows", _) => (!board.is_unstable()).then_some(125),
        ("permute" | "permute_array", "core") => Some(50),
        ("permute_array", _) if !RACING_A_TABLE.contains(&board) => None,
        ("permute_array", _) if !tables => Some(125),
        ("permute_array", _) if !at_speed => Some(99),
        // Halfword accesses alone are three quarters of the table's instructions.
        ("permute_array", _) if board == Board::M0 && row.subject.ends_with("off a word") => Some(94),
        ("permute_array", _) => Some(90),
        // Only `tables` allows `bitrev` the peer's table.
        ("brev_each", "table") => (tables && row.len == 1024).then_some(if is_smallest { 101 } else { 100 }),
        // A `for` loop keeps the scanner's state between positions, which nested loops need not.
        ("ones", _) => Some(if row.len == 32 { 200 } else { 180 }),
        // Checking the radices and planning the passes weigh most on short data.
        ("permute_digits", _) => Some(match (board, row.len) {
            _ if !at_speed => 130,
            (_, 256) => 120,
            (Board::M0, 512) => 112,
            (Board::M0, 1024) | (Board::M4, 512) => 103,
            _ => 100,
        }),
        ("next_one", _) if board == Board::Avr && is_smallest && tables => Some(130),
        // On a byte, the loop is short for the first few bits.
        ("nth_one", "loop") if board == Board::Avr && is_smallest && row.subject == "u8" => Some(145),
        (_, "core" | "loop" | "mask" | "bisection") if !at_speed => Some(125),
        _ if row.subject.ends_with("in bytes") => Some(125),
        // Level, but for two instructions in a search of one word, and an addition a word in a fold.
        ("next_one" | "next_zero", _) => Some(if row.len == 32 { 111 } else { 106 }),
        ("ones().fold", _) => Some(108),
        _ => Some(100),
    }
}

/// The most flash bytes that a row may take.
fn flash(row: &Row) -> Option<u64> {
    let Build { board, opt_level, tables } = row.build;
    let limited = (&*row.operation, &*row.peer, opt_level) == ("permute_array", "table", OptLevel::Speed);
    match row.len {
        _ if row.operation == "permute_digits" => Some(if board == Board::Rv32i { 2048 } else { 1200 }),
        _ if !limited || !RACING_A_TABLE.contains(&board) => None,
        _ if !tables => Some(PERMUTATION_BYTES_WITHOUT_THE_FEATURE),
        1024.. => Some(row.theirs.footprint.flash / 2),
        256.. => Some(row.theirs.footprint.flash - 1),
        _ => None,
    }
}
