//! Generates the PTX files that the packages ship, and checks the rules that they must keep.

use anyhow::{Context, Result, ensure};
use xshell::Shell;

use super::assembler::{Machine, entries};
use super::compile::{self, Build};

/// A kernel crate and its PTX file.
struct Module {
    package: &'static str,
    file: &'static str,
}

const PRODUCT: Module = Module { package: "bitrev-entry", file: "host/bitrev.ptx" };
const CHECKS: Module = Module { package: "bitrev-check-entry", file: "tools/check-kernels/check.ptx" };
/// Every program embeds the module, and its driver compiles it once, which at this size takes `ptxas` 1.5 s.
const MAX_PRODUCT_BYTES: usize = 800_000;
const MIN_LOADS_IN_FLIGHT: usize = 4;
const BLOCK_REGISTERS: u32 = 64 << 10;
const ARCHITECTURES: [&str; 3] = ["sm_75", "sm_90", "sm_120"];
/// Kernel, its instruction, how many it holds, and how many 32-bit `BREV` each becomes.
const SELF_CHECKS: [(&str, &str, usize, usize); 2] =
    [("check_brev_32", "brev.b32", 40, 1), ("check_brev_64", "brev.b64", 70, 2)];

pub fn write(sh: &Shell) -> Result<()> {
    for module in [PRODUCT, CHECKS] {
        sh.write_file(module.file, module.generate(sh)?)?;
        println!("wrote {}", module.file);
    }
    Ok(())
}

pub fn check(sh: &Shell) -> Result<()> {
    let (product, checks) = (PRODUCT.current(sh)?, CHECKS.current(sh)?);
    ensure!(product.len() < MAX_PRODUCT_BYTES, "{} has grown to {} bytes", PRODUCT.file, product.len());
    let unoptimised = compile::ptx(sh, CHECKS.package, "", Build::Unoptimised)?;
    for (kernel, instruction, count, _) in SELF_CHECKS {
        for (build, module) in [("shipped", &checks), ("opt-level 0", &unoptimised)] {
            let found = entries(module).get(kernel).context(kernel)?.matches(instruction).count();
            ensure!(found == count, "the {build} {kernel} holds {found} {instruction}, not {count}");
        }
    }
    for architecture in ARCHITECTURES {
        check_product(&Machine::assemble(sh, &product, architecture)?).context(architecture)?;
        let checks = Machine::assemble(sh, &checks, architecture)?;
        check_self_checks(&checks).context(architecture)?;
        check_tiles(&checks).context(architecture)?;
    }
    println!("the PTX is current, and assembles for {} with no spills", ARCHITECTURES.join(", "));
    Ok(())
}

fn check_self_checks(machine: &Machine) -> Result<()> {
    for (kernel, _, count, parts) in SELF_CHECKS {
        let found = machine.opcodes(kernel)?.iter().filter(|opcode| opcode.ends_with("BREV")).count();
        ensure!(found == count * parts, "{kernel} has {found} BREV, not {}", count * parts);
    }
    Ok(())
}

fn check_tiles(machine: &Machine) -> Result<()> {
    for kernel in bitrev_check_kernels::tiles::NAMES {
        let in_flight = machine.opcodes(kernel)?.split(|op| op.starts_with("STS")).map(loads).max();
        ensure!(in_flight >= Some(MIN_LOADS_IN_FLIGHT), "{kernel} has too few loads in flight");
    }
    Ok(())
}

fn loads(opcodes: &[String]) -> usize {
    opcodes.iter().filter(|op| op.starts_with("LDG")).count()
}

fn check_product(machine: &Machine) -> Result<()> {
    for (kernel, opcodes) in &machine.kernels {
        let has = |prefix: &str, suffix: &str| {
            opcodes.iter().any(|op| op.starts_with(prefix) && op.contains(suffix))
        };
        ensure!(!has("LD.", "") && !has("ST.", ""), "{kernel} makes a generic access");
        // `ptxas` gives a shuffle a call for the case that the warp has diverged.
        ensure!(!has("CALL", "") || has("SHFL", ""), "{kernel} makes a call");
        if kernel.starts_with("bitrev_") {
            ensure!(has("LDG", ".128") && has("STG", ".128"), "{kernel} lacks 128-bit accesses");
        }
        if kernel.starts_with("bitmap_filter_") {
            // Each value is loaded after its bit's number, and the bitmap's own loads follow none.
            let reads_number = |op: &String| op.starts_with("LDS") && op.ends_with(".U16");
            let mut runs = opcodes
                .split(|op| op.starts_with("STG"))
                .map(|run| run.iter().position(reads_number).map_or(0, |first| loads(&run[first..])));
            ensure!(
                runs.any(|in_flight| in_flight >= MIN_LOADS_IN_FLIGHT),
                "{kernel} has too few loads in flight"
            );
        }
        if kernel.starts_with("permute_") {
            let in_flight = opcodes.split(|op| op.starts_with("STS")).next().map_or(0, loads);
            ensure!(in_flight >= MIN_LOADS_IN_FLIGHT, "{kernel} has only {in_flight} loads in flight");
            // A step is one load for each of two tiles.
            let threads = bitrev_abi::permute::max_threads(loads(opcodes) / 2);
            let registers = machine.registers[kernel].next_multiple_of(8);
            ensure!(
                registers * threads <= BLOCK_REGISTERS,
                "{threads} threads of {kernel} cannot have {registers} registers"
            );
        }
    }
    Ok(())
}

impl Module {
    /// Comments and empty lines are dropped, since every program that uses the module embeds it.
    fn generate(&self, sh: &Shell) -> Result<String> {
        let compiled = compile::ptx(sh, self.package, "", Build::Shipped)?;
        let code = compiled.lines().filter_map(|line| line.split("//").next()).map(str::trim_end);
        let header = format!("// Generated from {} by `cargo xtask ptx`. Do not edit.", self.package);
        let lines = [&*header].into_iter().chain(code).filter(|line| !line.is_empty());
        Ok(lines.flat_map(|line| [line, "\n"]).collect())
    }

    /// The file's text, if that is what the source gives today.
    fn current(&self, sh: &Shell) -> Result<String> {
        let (ptx, file) = (self.generate(sh)?, self.file);
        ensure!(ptx == sh.read_file(file)?, "{file} is stale: run `cargo xtask ptx`");
        // Names and paths would come with functions, constant data or line information.
        for forbidden in ["_ZN", "_RN", "_RI", ".func", "call", ".local", ".file", "\n.global", "\n.const"] {
            ensure!(!ptx.contains(forbidden), "{file} contains {forbidden:?}");
        }
        Ok(ptx)
    }
}
