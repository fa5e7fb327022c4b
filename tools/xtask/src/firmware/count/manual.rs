//! Keeps the manual's tables of counts current. Each stands between `<!-- count BOARD -->` and `<!-- end -->`.

use anyhow::{Context, Result, ensure};
use xshell::Shell;

use super::measure::Row;
use crate::firmware::board::Board;
use crate::firmware::image::{Build, OptLevel};

/// A file, the boards that it has a table for if not all, and the rows of each table with their peers.
struct Page {
    file: &'static str,
    boards: Option<&'static [Board]>,
    rows: &'static [(&'static str, &'static str)],
}

const PAGES: [Page; 2] = [
    Page {
        file: "docs/firmware.md",
        boards: Some(&[Board::M0, Board::M4, Board::Rv32i]),
        rows: &[
            ("permute_array 256 [i16; 2]", "table"),
            ("permute_array 1024 [f32; 2]", "table"),
            ("permute_digits 256 [f32; 2]", "table"),
            ("permute_digits 512 [f32; 2]", "table"),
            ("permute_digits 1024 [f32; 2]", "table"),
            ("permute_digits 4096 [f32; 2]", "table"),
            ("brev_each 1024 u8", "core"),
            ("next_zero 1024 bits", "loop"),
            ("ctz u32", "core"),
        ],
    },
    Page {
        file: "docs/firmware-counts.md",
        boards: None,
        rows: &[
            ("brev u8", "core"),
            ("brev u16", "core"),
            ("brev u32", "core"),
            ("brev u64", "core"),
            ("ctz u8", "core"),
            ("ctz u32", "core"),
            ("ctz u64", "core"),
            ("clz u32", "core"),
            ("clz u64", "core"),
            ("popc_below u32", "mask"),
            ("nth_one u32", "loop"),
            ("nth_one u32", "bisection"),
            ("permute_array 64 u32", "table"),
            ("permute_array 256 u32", "table"),
            ("permute_array 256 [i16; 2]", "table"),
            ("permute_array 256 [i16; 2] off a word", "table"),
            ("permute_array 256 [f32; 2]", "table"),
            ("permute 256 [i16; 2]", "core"),
            ("brev_each 1024 u8", "core"),
            ("brev_each 1024 u8", "table"),
            ("next_one 32 bits", "loop"),
            ("next_one 1024 bits", "loop"),
            ("next_zero 1024 bits", "loop"),
            ("ones 32 bits", "loop"),
            ("ones 1024 bits", "loop"),
            ("ones().fold 1024 bits", "loop"),
        ],
    },
];

const HEADER: &str = "\
    | Function | Of | Peer | Instructions | With `tables` | Peer's | Bytes | With `tables` | Peer's |\n\
    |---|---|---|--:|--:|--:|--:|--:|--:|\n";

pub fn write(sh: &Shell, boards: &[Board], rows: &[Row]) -> Result<()> {
    for page in &PAGES {
        let text = sh.read_file(page.file)?;
        let current = page.updated(&text, boards, rows)?;
        if current != text {
            sh.write_file(page.file, current)?;
            println!("wrote {}", page.file);
        }
    }
    Ok(())
}

pub fn check(sh: &Shell, boards: &[Board], rows: &[Row]) -> Result<()> {
    for page in &PAGES {
        let text = sh.read_file(page.file)?;
        ensure!(
            page.updated(&text, boards, rows)? == text,
            "{} is stale; run `cargo xtask count`",
            page.file
        );
    }
    Ok(())
}

impl Page {
    /// `text` with the tables of `boards` made from `rows`.
    fn updated(&self, text: &str, boards: &[Board], rows: &[Row]) -> Result<String> {
        let mut text = text.to_owned();
        for &board in boards.iter().filter(|board| self.boards.is_none_or(|shown| shown.contains(board))) {
            let lines = self.rows.iter().map(|&(name, peer)| line(board, name, peer, rows));
            let table = format!("\n\n{HEADER}{}\n", lines.collect::<Result<String>>()?);
            let marker = format!("<!-- count {board} -->");
            let missing = || format!("{} has no {marker} with an end", self.file);
            let start = text.find(&marker).with_context(missing)? + marker.len();
            let len = text[start..].find("<!-- end -->").with_context(missing)?;
            text.replace_range(start..start + len, &table);
        }
        Ok(text)
    }
}

fn line(board: Board, name: &str, peer: &str, rows: &[Row]) -> Result<String> {
    let find = |tables| {
        let build = Build { board, opt_level: OptLevel::Speed, tables };
        let row = rows.iter().find(|row| row.build == build && row.peer == peer && row.to_string() == name);
        row.with_context(|| format!("{build}: {name} was not measured beside {peer}"))
    };
    let (row, with_tables) = (find(false)?, find(true)?);
    let costs = [&row.ours, &with_tables.ours, &row.theirs];
    let numbers = [costs.map(|cost| cost.worst()), costs.map(|cost| cost.footprint.flash)].concat();
    let cells: String = numbers.iter().map(|number| format!(" {number} |")).collect();
    Ok(format!("| `{}` | {} | {peer} |{cells}\n", row.operation, &name[row.operation.len() + 1..]))
}
