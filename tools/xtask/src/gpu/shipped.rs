//! Generates the PTX that `bitrev-cuda` ships, and checks the rules that it must keep.

use anyhow::{Context, Result, ensure};
use xshell::Shell;

use super::assembler::{Machine, entries};
use super::compile::{self, Build};

const FILE: &str = "host/bitrev.ptx";
const PACKAGE: &str = "bitrev-entry";
const ARCHITECTURES: [&str; 3] = ["sm_75", "sm_90", "sm_120"];
/// Kernel, its instruction, how many it holds, and how many 32-bit `BREV` each becomes.
const SELF_CHECKS: [(&str, &str, usize, usize); 2] =
    [("check_brev_32", "brev.b32", 40, 1), ("check_brev_64", "brev.b64", 70, 2)];

pub fn write(sh: &Shell) -> Result<()> {
    sh.write_file(FILE, generate(sh)?)?;
    println!("wrote {FILE}");
    Ok(())
}

pub fn check(sh: &Shell) -> Result<()> {
    let ptx = generate(sh)?;
    ensure!(ptx == sh.read_file(FILE)?, "{FILE} is stale: run `cargo xtask ptx`");
    // Names and paths would come with functions, constant data or line information.
    for forbidden in ["_ZN", "_RN", "_RI", ".func", "call", ".local", ".file", "\n.global", "\n.const"] {
        ensure!(!ptx.contains(forbidden), "{FILE} contains {forbidden:?}");
    }

    let unoptimised = compile::ptx(sh, PACKAGE, "", Build::Unoptimised)?;
    for (kernel, instruction, count, _) in SELF_CHECKS {
        for (build, module) in [("shipped", &ptx), ("opt-level 0", &unoptimised)] {
            let found = entries(module).get(kernel).context(kernel)?.matches(instruction).count();
            ensure!(found == count, "the {build} {kernel} holds {found} {instruction}, not {count}");
        }
    }
    for architecture in ARCHITECTURES {
        check_machine_code(&Machine::assemble(sh, &ptx, architecture)?).context(architecture)?;
    }
    println!("{FILE} is current, and assembles for {} with no calls or spills", ARCHITECTURES.join(", "));
    Ok(())
}

fn check_machine_code(machine: &Machine) -> Result<()> {
    for (kernel, _, count, parts) in SELF_CHECKS {
        let found = machine.opcodes(kernel)?.iter().filter(|opcode| opcode.ends_with("BREV")).count();
        ensure!(found == count * parts, "{kernel} has {found} BREV, not {}", count * parts);
    }
    for (kernel, opcodes) in machine.0.iter().filter(|(name, _)| name.starts_with("bitrev_")) {
        let has = |prefix: &str, suffix: &str| {
            opcodes.iter().any(|op| op.starts_with(prefix) && op.contains(suffix))
        };
        ensure!(has("LDG", ".128") && has("STG", ".128"), "{kernel} lacks 128-bit accesses");
        ensure!(!has("CALL", ""), "{kernel} makes a call");
    }
    Ok(())
}

/// Comments and empty lines are dropped, since every program that uses the module embeds it.
fn generate(sh: &Shell) -> Result<String> {
    let compiled = compile::ptx(sh, PACKAGE, "", Build::Shipped)?;
    let code = compiled.lines().filter_map(|line| line.split("//").next()).map(str::trim_end);
    let header = "// Generated from kernels/entry by `cargo xtask ptx`. Do not edit.";
    Ok([header]
        .into_iter()
        .chain(code)
        .filter(|line| !line.is_empty())
        .flat_map(|line| [line, "\n"])
        .collect())
}
