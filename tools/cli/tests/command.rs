//! The command as a user meets it.

mod support;

use std::fs;
use std::process::Command;

use bitrev_check_kernels::PTX as CHECKS;
use bitrev_cuda::PTX as PRODUCT;
use support::{Finished, bitrev, finish};

fn check_file(device: &str, bytes: &[u8], flags: &[&str]) -> Finished {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    finish(bitrev(device).arg("check").args(flags).arg(file.path()))
}

/// One module with the product's kernels and the conformance kernels.
fn both_sets() -> String {
    format!("{PRODUCT}{}", &CHECKS[CHECKS.find(".visible .entry").unwrap()..])
}

/// Always on the emulator, because most of these modules are faulty.
fn check_ptx(modules: &[&str]) -> Finished {
    let (folder, mut command) = (tempfile::tempdir().unwrap(), bitrev("emulator"));
    command.current_dir(&folder).arg("check");
    for (name, ptx) in ["first.ptx", "second.ptx"].into_iter().zip(modules) {
        fs::write(folder.path().join(name), ptx).unwrap();
        command.args(["--ptx", name]);
    }
    finish(&mut command)
}

#[test]
fn there_is_a_row_per_job_that_says_where_it_ran() {
    let finished = check_file("emulator", b"", &[]);
    finished.assert(0, ": 0 bytes\n15 passed, 0 failed");
    assert_eq!(finished.stdout.lines().count(), 18);
    assert_eq!(finished.rows("reversal"), ["reversal vectors CPU, emulator 220 ok"]);
    assert_eq!(finished.rows("self-"), ["self-checking kernels emulator 110 ok"]);
}

#[test]
fn an_odd_file_and_a_large_size_pass_on_the_chosen_device() {
    let finished = check_file("", b"thirteen byte", &["--verbose", "--mib", "1"]);
    finished.assert(0, ": 13 bytes\neach job also ran on 1 MiB");
    assert_eq!(finished.rows("brev, 32-bit")[0], "brev, 32-bit vectors CPU 40 ok");
    assert_eq!(finished.rows("count_ones on the file")[0], "count_ones on the file CPU 101 ok");
    assert!(finished.rows("permute on 1 MiB")[0].ends_with(" 1048576 ok"));
}

/// A new kernel or branch fails this until `cases.rs` has a shape for it.
#[test]
fn check_reaches_every_instruction_of_the_products_kernels() {
    let finished = finish(bitrev("emulator").args(["check", "--verbose"]));
    assert_eq!(finished.rows("not reached"), [""; 0]);
    let summary = &finished.rows("reached")[0];
    let words: Vec<_> = summary.split(' ').collect();
    assert!(words[1] == words[4] && words[1].parse::<u32>().unwrap() > 5000, "{summary}");
}

#[test]
fn an_instruction_that_is_not_reached_is_named() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let ptx = PRODUCT.replacen("ret;", "ret; ret;", 1);
    fs::write(&file, &ptx).unwrap();
    let line = ptx.lines().position(|line| line.contains("ret; ret;")).unwrap() + 1;
    finish(bitrev("emulator").args(["check", "-v", "--ptx"]).arg(file.path()))
        .assert(0, &format!(": PTX lines [{line}]"));
}

#[test]
fn the_emulator_says_when_it_checks_only_part_of_a_file() {
    let finished = check_file("emulator", &vec![0; (4 << 20) + 1], &["--verbose"]);
    finished.assert(0, "4194305 bytes; the emulator checked only the first 4 MiB");
    let rows = ["count_ones on the file CPU 33554425 ok", "count_ones on the file emulator 33554420 ok"];
    assert_eq!(finished.rows("count_ones on the"), rows);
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
fn too_little_memory_and_a_full_disk_mean_that_it_could_not_run() {
    let shell = |script: &str| {
        let mut command = Command::new("sh");
        finish(
            command
                .args(["-c", script, env!("CARGO_BIN_EXE_bitrev")])
                .envs([("BITREV_DEVICE", "emulator"), ("RAYON_NUM_THREADS", "2")]),
        )
    };
    shell("ulimit -v 2000000; $0 bench --mib 1024").assert(2, "error: out of memory");
    shell("RUST_MIN_STACK=1000000000000000 $0 check").assert(2, "error: cannot start the thread pool");
    for script in [
        "$0 check missing 2>/dev/full",
        "$0 --help >/dev/full",
        "$0 nonsense 2>/dev/full",
        "$0 bench >/dev/full 2>&1",
    ] {
        shell(script).assert(2, "");
    }
}

#[test]
fn it_says_which_kernels_each_module_holds() {
    let finished = check_ptx(&[PRODUCT]);
    finished.assert(0, "first.ptx holds the product's kernels\nno module holds the conformance kernels");
    assert_eq!(finished.rows("reversal"), ["reversal vectors CPU 110 ok"]);
    let finished = check_ptx(&[CHECKS]);
    finished.assert(0, "first.ptx holds the conformance kernels\nno module holds the product's kernels");
    assert!(!finished.rows("permute ")[0].contains("emulator"));
    check_ptx(&[CHECKS, PRODUCT]).assert(0, "second.ptx holds the product's kernels\n15 passed");
    check_ptx(&[&both_sets()])
        .assert(0, "holds the product's kernels and the conformance kernels\n15 passed");
    check_ptx(&[PRODUCT, PRODUCT])
        .assert(2, "second.ptx holds the product's kernels, as an earlier module does");
    check_ptx(&[".version 7.0 .target sm_75"]).assert(2, "first.ptx holds neither");
}

#[test]
fn half_a_set_is_a_failure() {
    for (ptx, kernel) in [(PRODUCT, "bitrev_ctz_each_u16"), (CHECKS, "check_lanes_u8")] {
        check_ptx(&[&ptx.replace(kernel, "renamed")])
            .assert(1, &format!("first.ptx has no entry point `{kernel}`"));
    }
}

#[test]
fn parameters_that_differ_from_the_contract_are_a_failure() {
    let count = "bitmap_count_param_0[64]";
    for (ptx, from, to, kernel, actual, expected) in [
        (PRODUCT, count, "bitmap_count_param_0[64], .param .u64 extra", "bitmap_count", "[64, 8]", "[64]"),
        (PRODUCT, count, "bitmap_count_param_0[4096]", "bitmap_count", "[4096]", "[64]"),
        (PRODUCT, count, "bitmap_count_param_0[56]", "bitmap_count", "[56]", "[64]"),
        (CHECKS, ".u32 tiles_4_param_2", ".u64 tiles_4_param_2", "tiles_4", "[8, 8, 8]", "[8, 8, 4]"),
    ] {
        let message =
            format!("`{kernel}` takes parameters of {actual} bytes, but its contract has {expected}");
        check_ptx(&[&ptx.replace(from, to)]).assert(1, &message);
    }
}

#[test]
fn a_launch_that_the_module_forbids_names_the_kernel() {
    let finished = check_ptx(&[
        &PRODUCT.replace("bitmap_count_param_0[64]\n)", "bitmap_count_param_0[64]) .maxntid 8, 2")
    ]);
    finished.assert(2, "the launch was of `bitmap_count`, in ");
    finished.assert(2, "threads, and its `.maxntid` or `.reqntid` allows 16");
}

#[test]
fn kernels_that_do_nothing_fail_every_row() {
    let finished = check_ptx(&[&both_sets().replace(")\n{\n", ")\n{\nret;\n")]);
    finished.assert(1, "0 passed, 15 failed");
    finished.assert(1, "cases passed: expected 40, actual 0");
    assert!(!finished.stdout.contains(" on CPU:"), "{}", finished.stdout);
}

#[test]
fn a_mismatch_shows_input_expected_and_actual() {
    let finished = check_ptx(&[&both_sets().replace("brev.b64", "mov.b64")]);
    finished.assert(1, "vectors on emulator: u64 input 0x1, expected 0x8000000000000000, actual 0x1");
    finished.assert(1, "self-check, 64-bit on emulator: the kernel faulted");
    let row = &finished.rows("brev_each on emulator")[0];
    let parts = ["of 8 bytes at alignment 0: u64 element 0: input 0x", ", expected 0x", ", actual 0x"];
    assert!(parts.iter().all(|part| row.contains(part)), "{row}");
}

#[test]
fn a_kernel_that_faults_is_a_wrong_result() {
    for (from, to, fault) in [
        ("bar.sync", "// bar.sync", "race with thread"),
        ("st.shared.u16", "trap; st.shared.u16", ": trap"),
        ("ld.global.u8", "ld.global.u32", "is misaligned"),
    ] {
        let finished = check_ptx(&[&PRODUCT.replace(from, to)]);
        finished.assert(1, "on emulator: the kernel faulted: kernel ");
        finished.assert(1, fault);
        finished.assert(1, " 1 failed; the rest could not run");
    }
}

#[test]
fn a_module_that_cannot_run_says_why() {
    check_ptx(&[&PRODUCT.replace("popc.b32", "novel.b32")])
        .assert(2, "the emulator does not know `novel.b32");
    check_ptx(&[&PRODUCT[..5000]]).assert(2, "the text ends too soon");
    let finished = check_ptx(&[""]);
    finished.assert(
        2,
        "cannot load first.ptx: cuModuleLoadDataEx gave error 218: the driver cannot compile the PTX\n",
    );
    finished.assert(2, "a PTX module starts with `.version`");
}

#[test]
fn bench_gives_times_for_the_cpu_and_only_counts_for_the_emulator() {
    let finished = finish(bitrev("emulator").args(["bench", "--mib", "1"]));
    finished.assert(0, "CPU, one thread: 1 MiB");
    let (cpu, emulator) = finished.stdout.split_once("emulator").unwrap();
    assert!(cpu.contains("median ms") && !emulator.contains(" ms"));
    let row = &finished.rows("permute 8-byte")[1];
    assert!(row.ends_with(" 1.000 256 1-way"), "{row}");
}

#[test]
fn bench_measures_the_module_that_it_is_given() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, PRODUCT.replace("brev.b64", "mov.b64")).unwrap();
    let finished = finish(bitrev("emulator").args(["bench", "--ptx"]).arg(file.path()));
    finished.assert(1, "MISMATCH: u64 element 0");
    assert!(!finished.stdout.contains("CPU"));
}

#[test]
fn a_users_kernel_with_tiles_is_bound_by_memory() {
    let finished = finish(bitrev("emulator").args(["bench", "--mib", "1"]));
    let rows = finished.rows("a user's permute");
    assert_eq!(rows.len(), 8);
    for row in rows {
        let [conflict, _, sectors, instructions] = row.rsplit(' ').take(4).collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        // A thread moves 32 bytes in two accesses, and the emulator counts their sector for each. So it would in a copy.
        let expected = if row.contains("32-byte") { ("2.000", "2-way") } else { ("1.000", "1-way") };
        assert!((sectors, conflict) == expected && instructions.parse::<u32>().unwrap() <= 200, "{row}");
    }
}
