//! Counts the machine instructions of each operation beside `core`'s.

use anyhow::{Result, ensure};
use xshell::Shell;

use super::assembler::{Machine, entries};
use super::compile::{self, Build};

const ARCHITECTURE: &str = "sm_90";
/// Limits beyond "no more than `core`".
const LIMITS: [(&str, &str, usize); 4] =
    [("brev", "u8", 2), ("brev", "u16", 2), ("ctz", "u32", 3), ("ctz", "u64", 7)];

pub fn run(sh: &Shell) -> Result<()> {
    let ptx = compile::ptx(sh, "bitrev-probe", "peers", Build::User)?;
    for (kernel, text) in entries(&ptx) {
        ensure!(!text.contains("call") && !text.contains("trap"), "{kernel} has a panic path");
    }

    let machine = Machine::assemble(sh, &ptx, ARCHITECTURE)?;
    let mut rows: Vec<_> =
        machine.kernels.keys().filter_map(|name| name.strip_prefix("bitrev__")?.split_once("__")).collect();
    rows.sort_by_key(|&(operation, word)| (operation, word[1..].parse::<u32>().ok()));
    ensure!(
        LIMITS.iter().all(|&(operation, word, _)| rows.contains(&(operation, word))),
        "a probe is missing"
    );

    println!("Machine instructions for {ARCHITECTURE}, over a kernel that only copies the value");
    println!("{:<18}{:<6}{:>7}{:>6}", "operation", "type", "bitrev", "core");
    let mut over = Vec::new();
    for (operation, word) in rows {
        let copy = machine.opcodes(&format!("copy__value__{word}"))?.len();
        let count =
            |by: &str| anyhow::Ok(machine.opcodes(&format!("{by}__{operation}__{word}"))?.len() - copy);
        let (ours, cores) = (count("bitrev")?, count("core")?);
        println!("{operation:<18}{word:<6}{ours:>7}{cores:>6}");
        let limit = LIMITS.iter().find(|limit| (limit.0, limit.1) == (operation, word));
        if ours > limit.map_or(cores, |limit| limit.2.min(cores)) {
            over.push(format!("{operation} {word}"));
        }
    }
    ensure!(over.is_empty(), "too many instructions: {}", over.join(", "));
    Ok(())
}
