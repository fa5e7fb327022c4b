//! Counts the machine instructions of each operation beside `core`'s.

use anyhow::{Result, ensure};
use xshell::Shell;

use super::assembler::{Machine, entries};
use super::compile::{self, Build};

const ARCHITECTURE: &str = "sm_90";
/// Limits beyond "no more than `core`".
const LIMITS: [(&str, &str, isize); 6] = [
    ("brev", "u8", 2),
    ("brev", "u16", 2),
    ("ctz", "u32", 3),
    ("ctz", "u64", 7),
    ("popc_below", "u32", 3),
    ("nth_one", "u32", 30),
];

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
    println!("{:<18}{:<10}{:>7}{:>6}", "operation", "type", "bitrev", "core");
    let mut faults = Vec::new();
    for (operation, word) in rows {
        let opcodes = |by: &str| machine.opcodes(&format!("{by}__{operation}__{word}"));
        let (copy, ours, cores) =
            (machine.opcodes(&format!("copy__value__{word}"))?, opcodes("bitrev")?, opcodes("core")?);
        let extra = |opcodes: &[String]| opcodes.len() as isize - copy.len() as isize;
        println!("{operation:<18}{word:<10}{:>7}{:>6}", extra(ours), extra(cores));
        let limit = LIMITS.iter().find(|limit| (limit.0, limit.1) == (operation, word));
        if ours.len() > cores.len() || limit.is_some_and(|limit| extra(ours) > limit.2) {
            faults.push(format!("{operation} {word} has too many instructions"));
        }
        // Every kernel ends in a branch to itself.
        if ours.iter().filter(|opcode| opcode.starts_with("BRA")).count() > 1 {
            faults.push(format!("{operation} {word} has a branch"));
        }
    }
    ensure!(faults.is_empty(), "{}", faults.join("\n"));
    Ok(())
}
