//! Hostile modules and files, under caps on memory and processor time.

#[expect(dead_code, reason = "these tests start the command through a shell")]
mod support;

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use support::{Finished, finish};

/// What the manual promises for `check FILE`.
const FILE_MIB: u32 = 300;
/// What it promises for reading a module.
const MODULE_MIB: u32 = 600;

fn capped(mib: u32, arguments: &str, file: &Path) -> Finished {
    let script = format!("ulimit -d {} && ulimit -t 120 && exec \"$0\" {arguments} \"$1\"", mib << 10);
    finish(
        Command::new("sh")
            .args(["-c", &script, env!("CARGO_BIN_EXE_bitrev")])
            .arg(file)
            .envs([("BITREV_DEVICE", "emulator"), ("RAYON_NUM_THREADS", "2")]),
    )
}

#[track_caller]
fn assert_refused(items: &str, message: &str) {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, format!(".version 7.0 .target sm_75\n{items}")).unwrap();
    capped(MODULE_MIB, "check --ptx", file.path()).assert(2, message);
}

/// A kernel that reaches `leaf` through `depth` nested calls. Each function calls the next one `calls` times.
fn call_tree(depth: usize, calls: usize, leaf: &str) -> String {
    let function =
        |level| format!(".func f{level}() {{ {} }}\n", format!("call f{};", level - 1).repeat(calls));
    let callers: String = (2..=depth).map(function).collect();
    format!(".func f1() {{ {leaf} }}\n{callers} .entry k() {{ call f{depth}; }}\n")
}

#[test]
fn a_file_that_is_too_long_for_a_module_is_not_read_to_its_end() {
    let sparse = tempfile::NamedTempFile::new().unwrap();
    File::create(&sparse).unwrap().set_len(3 << 30).unwrap();
    for (command, file) in [("check --ptx", sparse.path()), ("bench --ptx", Path::new("/dev/zero"))] {
        capped(100, command, file).assert(2, "a module may have at most 32 MiB of text");
    }
    assert_refused(&";".repeat(31 << 20), "more than 8388608 words and punctuation marks");
}

#[test]
fn the_number_of_kernels_has_a_limit() {
    let kernels: String = (0..1 << 20).map(|number| format!(".entry k{number}() {{}}")).collect();
    assert_refused(&kernels, "more than 65536 kernels, functions and variables");
}

#[test]
fn nesting_has_a_limit() {
    assert_refused(&call_tree(128, 1, "ret;"), "holds neither");
    for depth in [129, 12_000] {
        assert_refused(&call_tree(depth, 1, "ret;"), "calls are nested more than 128 deep");
    }
    let braces = "{".repeat(100_000) + &"}".repeat(100_000);
    assert_refused(&call_tree(1, 1, &braces), "braces are nested more than 32 deep");
    assert_refused(&format!(".global .b8 cube{};", "[1]".repeat(1 << 20)), "bad `.global` variable");
}

#[test]
fn the_decoded_module_has_a_limit_whatever_multiplies() {
    let statements = "the module has more than 1048576 instructions and other statements";
    assert_refused(&call_tree(60, 2, "ret;"), statements);
    let kernels: String = (0..100).map(|number| format!(".entry k{number}() {{ call f16; }}\n")).collect();
    assert_refused(&(call_tree(16, 2, "ret;") + &kernels), statements);
    assert_refused(&call_tree(1, 1, &"{}".repeat(1 << 21)), statements);
    let (table, jumps) = ("end,".repeat(100_000), "brx.idx 0, table;".repeat(100_000));
    assert_refused(&call_tree(1, 1, &format!("table: .branchtargets {table} end; {jumps} end:")), statements);

    let long_instruction = "x".repeat(1 << 20) + ";";
    assert_refused(&call_tree(16, 2, &long_instruction), "the module has more than 32 MiB of text");
    let registers = format!(".reg .b32 {} last;", "r,".repeat(1000));
    assert_refused(&call_tree(16, 2, &registers), "`k` and its calls have more than 262144 registers");
}

#[test]
fn a_file_of_ones_needs_no_more_memory_than_the_manual_says() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, vec![0xff; 1 << 20]).unwrap();
    capped(FILE_MIB, "check", file.path()).assert(0, ": 1048576 bytes\n15 passed, 0 failed");
}
