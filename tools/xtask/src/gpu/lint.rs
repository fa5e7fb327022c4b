//! Rust-CUDA miscompiles a 64- or 128-bit count and a 128-bit shift by a run-time 0, with no diagnostic, and crashes
//! on a wide byte swap. All show in the unoptimised LLVM IR of rustc's own backend, where this looks for them.

use anyhow::{Result, ensure};
use regex::Regex;
use xshell::Shell;

use super::compile;

/// A function that is neither generic nor inline appears only in its own crate's IR, so each crate is read.
const CRATES: [(&str, &str); 7] = [
    ("bitrev", ""),
    ("bitrev", "tables"),
    ("bitrev-device", ""),
    ("bitrev-entry", ""),
    ("bitrev-check-entry", ""),
    ("bitrev-probe", "every-function"),
    ("own-kernel", ""),
];

pub fn run(sh: &Shell) -> Result<()> {
    for (package, features) in CRATES {
        let found = unsafe_intrinsics(&compile::ir(sh, package, features)?);
        ensure!(
            found.is_empty(),
            "{package} uses what Rust-CUDA cannot compile; its IR, under target/gpu/unoptimised, has the callers:\n{}",
            found.join("\n")
        );
    }
    println!(
        "no GPU code swaps bytes, shifts 128 bits by a variable, or uses a count of core's that is not 32-bit"
    );
    Ok(())
}

/// Each byte swap, each 128-bit shift by a variable and each count that is not 32-bit, with the function that holds it.
fn unsafe_intrinsics(ir: &str) -> Vec<String> {
    let pattern = Regex::new(concat!(
        r"(?m)^define [^@]*@([^(]+)\(|call [^@\n]*@llvm\.((?:bswap|ctlz|cttz|ctpop)\.\w+)",
        r"|= (shl|lshr|ashr) [a-z ]*i128 [^,]+, %",
    ));
    let mut function = "";
    let mut found = Vec::new();
    for item in pattern.expect("the pattern is valid").captures_iter(ir) {
        match item.get(1) {
            Some(name) => function = name.as_str(),
            None if item.get(2).is_none() => found.push(format!("{}.i128 in {function}", &item[3])),
            None if item[2].starts_with("ct") && item[2].ends_with(".i32") => {}
            None => found.push(format!("{} in {function}", &item[2])),
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn catches_a_swap_a_shift_a_constant_count_a_direct_one_and_a_hidden_one() {
        let ir = compile::ir(&crate::project::shell().unwrap(), "bitrev-probe", "faulty").unwrap();
        let mut found = unsafe_intrinsics(&ir);
        found.sort();
        let kinds: Vec<_> = found.iter().filter_map(|item| Some(item.split_once(" in ")?.0)).collect();
        assert_eq!(kinds, ["bswap.i128", "ctlz.i64", "ctpop.i64", "cttz.i64", "lshr.i128"], "{found:?}");
    }

    #[test]
    fn allows_only_32_bit_counts() {
        let ir = "define i32 @f(i32 %x) {\n call i32 @llvm.ctlz.i32(\n call i16 @llvm.ctlz.i16(\n}";
        assert_eq!(unsafe_intrinsics(ir), ["ctlz.i16 in f"]);
    }
}
