//! The command as a user meets it.

mod support;

use std::fs;

use support::{Finished, bitrev, finish};

fn check_file(device: &str, bytes: &[u8]) -> Finished {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    finish(bitrev(device).arg("check").arg(file.path()))
}

/// One module with the product's kernels and the conformance kernels.
fn both_sets() -> String {
    format!("{}{}", bitrev_cuda::PTX, bitrev_check_kernels::PTX.split_once(".address_size 64").unwrap().1)
}

/// Always on the emulator, because these modules are faulty.
fn check_ptx(ptx: &str) -> Finished {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, ptx).unwrap();
    finish(bitrev("emulator").args(["check", "--ptx"]).arg(file.path()))
}

#[test]
fn the_suite_and_an_odd_file_pass_on_the_cpu_and_the_chosen_device() {
    let finished = check_file("", b"thirteen byte");
    finished.assert(0, ": 13 bytes\n68 passed, 0 failed");
    assert_eq!(finished.rows("CPU brev, 32-bit"), ["CPU brev, 32-bit vectors 40 ok"]);
    assert_eq!(finished.rows("CPU count_ones on"), ["CPU count_ones on the file 101 ok"]);
    assert!(finished.rows("").iter().any(|row| row.ends_with(" self-check, 64-bit 70 ok")));
}

#[test]
fn an_empty_file_is_fine() {
    check_file("", b"").assert(0, ": 0 bytes\n48 passed, 0 failed");
}

#[test]
fn the_emulator_says_when_it_checks_only_part_of_a_file() {
    let finished = check_file("emulator", &vec![0; (4 << 20) + 1]);
    finished.assert(0, "4194305 bytes; the emulator checked only the first 4 MiB");
    assert_eq!(finished.rows("CPU count_ones on"), ["CPU count_ones on the file 33554425 ok"]);
    assert_eq!(finished.rows("emulator count_ones on"), ["emulator count_ones on the file 33554420 ok"]);
}

#[test]
fn bad_arguments_are_named() {
    finish(bitrev("").args(["check", "no/such/file"])).assert(2, "cannot read no/such/file: No such file");
    finish(bitrev("").args(["check", "."])).assert(2, "cannot read .: Is a directory");
    finish(bitrev("").args(["check", "--ptx", "absent.ptx"])).assert(2, "cannot read absent.ptx");
    finish(bitrev("").args(["bench", "--mib", "3"])).assert(2, "expected a power of two");
    finish(bitrev("gpu").arg("check"))
        .assert(2, "BITREV_DEVICE is \"gpu\", but must be auto, cuda or emulator");
}

#[test]
fn kernels_that_do_nothing_fail_every_row() {
    let finished = check_ptx(&both_sets().replace(")\n{\n", ")\n{\nret;\n"));
    finished.assert(1, "23 passed, 25 failed");
    assert!(finished.rows("emulator").iter().all(|row| row.contains("MISMATCH")), "{}", finished.stdout);
    finished.assert(1, "cases passed: expected 40, actual 0");
}

#[test]
fn a_mismatch_shows_input_expected_and_actual() {
    let finished = check_ptx(&both_sets().replace("brev.b64", "mov.b64"));
    finished.assert(1, "MISMATCH: u64 input 0x1, expected 0x8000000000000000, actual 0x1");
    finished.assert(1, "the kernel trapped");
    let row = &finished.rows("emulator brev_each ")[0];
    assert!(
        ["u64 element 0: input 0x", ", expected 0x", ", actual 0x"].iter().all(|part| row.contains(part)),
        "{row}"
    );
}

#[test]
fn a_module_that_cannot_run_says_why() {
    for kernel in ["bitrev_ctz_each_u16", "check_lanes_u8"] {
        check_ptx(&both_sets().replace(kernel, "renamed")).assert(2, &format!("no entry point `{kernel}`"));
    }
    check_ptx(&both_sets().replace("popc.b32", "novel.b32"))
        .assert(2, "the emulator does not know `novel.b32");
    check_ptx(&both_sets()[..5000]).assert(2, "the text ends too soon");
    check_ptx("").assert(2, "a PTX module starts with `.version`");
}

#[test]
fn bench_gives_times_for_the_cpu_and_only_counts_for_the_emulator() {
    let finished = finish(bitrev("emulator").args(["bench", "--mib", "1"]));
    finished.assert(0, "CPU, one thread: 1 MiB");
    let (cpu, emulator) = finished.stdout.split_once("emulator").unwrap();
    assert!(cpu.contains("median ms") && !emulator.contains(" ms"));
    assert_eq!(finished.rows("permute 8-byte")[1], "permute 8-byte elements 65536 65536 1.000 0");
}
