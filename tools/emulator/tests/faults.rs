//! Each kind of report, from a faulty kernel, beside the nearest kernel that is right.

mod support;

use bitrev_emulator::{Launch, LaunchError, Memory, Module, Problem};
use support::{FIRST_LINE, module_text, run};

/// `%rd0` and `%r0` become this thread's word in the buffer and in the tile. Takes one line.
const OWN_WORD: &str = "mad.wide.u32 %rd0, %t, 4, %buffer; mad.lo.u32 %r0, %t, 4, tile;\n";

/// Checks the thread, the line within the body after `OWN_WORD`, and the message.
#[track_caller]
fn assert_fault(body: &str, thread: u32, line: usize, message: &str) {
    let fault = run(64, &format!("{OWN_WORD}{body}")).unwrap_err();
    assert_eq!((fault.thread, fault.line), ([thread, 0, 0], FIRST_LINE + line), "{fault}");
    assert!(fault.problem.to_string().contains(message), "{fault}");
}

#[track_caller]
fn assert_clean(body: &str) {
    assert_eq!(run(64, &format!("{OWN_WORD}{body}")).err(), None);
}

#[test]
fn a_report_names_kernel_block_thread_and_line() {
    let fault =
        run(64, "mad.lo.u32 %r0, %ctaid.x, 64, %t;\nsetp.eq.u32 %p0, %r0, 101;\n@%p0 trap;").unwrap_err();
    assert_eq!(fault.to_string(), "kernel sample, block [1, 0, 0], thread [37, 0, 0], PTX line 9: trap");
}

#[test]
fn out_of_bounds() {
    assert_clean("st.global.u32 [%rd0+7936], 1; st.shared.u32 [%r0+3840], 1;");
    assert_fault(
        "st.global.u32 [%rd0+7940], 1;",
        63,
        1,
        "4-byte access at global address 0x7f0000002000 is out of",
    );
    assert_fault("ld.global.u8 %r1, [%rd0+-1];", 0, 1, "out of bounds");
    assert_fault("st.shared.u32 [%r0+3844], 1;", 63, 1, "shared address 0x1000 is out of bounds");
    assert_fault("ld.param.u32 %r1, [buffers+16];", 0, 1, "parameter address 0x10 is out of bounds");
}

#[test]
fn misaligned() {
    assert_fault("ld.global.u32 %r1, [%rd0+2];", 0, 1, "misaligned");
    assert_fault("ld.global.v4.u32 {%r1, %r2, %r3, %r4}, [%rd0];", 1, 1, "16-byte access");
    assert_fault("st.shared.u64 [%r0], 0;", 1, 1, "shared address 0x4 is misaligned");
}

#[test]
fn unwritten_memory() {
    assert_clean("st.global.u32 [%rd0+4096], 1; ld.global.u32 %r1, [%rd0+4096];");
    assert_fault(
        "st.global.u16 [%rd0+4096], 1;\nld.global.u32 %r1, [%rd0+4096];",
        0,
        2,
        "1002, which was never written",
    );
    assert_fault("ld.shared.u32 %r1, [%r0];", 0, 1, "never written");
    // What the first block wrote is not the second's to read.
    assert_fault(
        "setp.eq.u32 %p0, %ctaid.x, 0; @%p0 st.shared.u32 [%r0], 1;\nld.shared.u32 %r1, [%r0];",
        0,
        2,
        "never",
    );
}

#[test]
fn unknown_instructions_are_refused_when_reached() {
    assert_clean("ret; sin.approx.f32 %r1, %r1;");
    assert_fault("sin.approx.f32 %r1, %r1;", 0, 1, "does not know `sin.approx.f32 %r1,%r1`");
    for float in [
        "ld.f64 %rd1, [%rd0];",
        "atom.add.f32 %r1, [%rd0], %r1;",
        "cvt.rzi.u32.f32 %r1, %r1;",
        "mov.b32 %r1, 0f3F800000;",
    ] {
        assert_fault(float, 0, 1, "`: it has no floating point");
    }
    for unknown in [
        "bar.sync 0, 32;",
        "add.u32 %r8, 1, 1;",
        "add.u32 %r1, 1;",
        "mov.u32 %tid.x, 1;",
        "@%q ret;",
        "ld.tex.u32 %r1, [%rd0];",
        "atom.cas.b32 %r1, [%rd0], 1;",
    ] {
        assert_fault(unknown, 0, 1, "does not know");
    }
}

#[test]
fn undefined_results() {
    assert_fault("sub.u32 %r1, %t, 5;\nrem.u32 %r1, 9, %r1;", 5, 2, "division by zero");
    assert_fault("fns.b32 %r1, 1, %t, 1;", 32, 1, "`fns` from a bit past 31");
    assert_fault("list: .branchtargets end, end;\nbrx.idx %t, list;\nend:", 2, 2, "branch index");
    assert_fault("list: .branchtargets end;\nbrx.idx %t, list;\nend:", 1, 2, "branch index");
}

#[test]
fn races() {
    let neighbour = |mask: u32| format!("xor.b32 %r1, %r0, {};", mask * 4);
    let (write, read) = ("st.shared.u32 [%r0], %t;", "ld.shared.u32 %r2, [%r1];");
    assert_fault("st.shared.u32 [tile], %t;", 1, 1, "race with thread 0");
    // Within a warp, running in step orders nothing.
    assert_fault(&format!("{} {write}\n{read}", neighbour(1)), 0, 2, "race with thread 1");
    assert_clean(&format!("{} {write} bar.warp.sync -1; {read}", neighbour(1)));
    assert_clean(&format!("{} {write} bar.sync 0; {read} bar.sync 0; {write}", neighbour(32)));
    assert_fault(
        &format!("{} {write} bar.sync 0; {write} bar.warp.sync -1;\n{read}", neighbour(32)),
        32,
        1,
        "race",
    );
    // A write after another thread's read, though the writer itself read last.
    let own_read = "ld.shared.u32 %r2, [%r0];";
    assert_fault(
        &format!("{} {write} bar.sync 0; {read} {own_read}\n{write}", neighbour(1)),
        0,
        2,
        "thread 1",
    );
    let second_warp_writes = "setp.eq.u32 %p0, %t, 63; bar.warp.sync -1;\n@%p0 st.shared.u32 [tile], 1;";
    assert_fault(
        &format!("{write} bar.sync 0; ld.shared.u32 %r2, [tile]; {second_warp_writes}"),
        63,
        2,
        "thread 31",
    );
}

#[test]
fn a_launch_keeps_to_its_shared_memory_and_to_the_kernels_limit() {
    let text = ".version 7.0 .target sm_75 .extern .shared .align 16 .b8 pool[];\n\
        .entry k() .maxntid 8, 2, 1 { st.shared.u32 [pool+60], 1; }";
    let module = Module::parse(text).unwrap();
    let run = |threads, shared_bytes| {
        let launch = Launch { shared_bytes, ..Launch::new([1; 3], [threads, 1, 1], Vec::new()) };
        launch.run(module.kernel("k").unwrap(), &mut Memory::default()).err()
    };
    assert_eq!(run(1, 64), None);
    assert!(run(1, 63).unwrap().to_string().contains("shared address 0x3c is out of bounds"));
    assert!(run(1, 49_153).unwrap().to_string().contains("needs 49153 bytes of shared memory"));
    assert!(
        run(17, 64).unwrap().to_string().starts_with("kernel k cannot be launched: the block has 17 threads")
    );
}

#[test]
fn a_barrier_that_only_part_of_the_block_reaches() {
    assert_fault("setp.ge.u32 %p0, %t, 32; @%p0 ret;\nbar.sync 0;", 0, 2, "only part of the block");
    assert_fault("setp.ne.u32 %p0, %t, 40;\n@%p0 bar.sync 0;", 0, 2, "only part of the block");
    assert_fault(
        "setp.lt.u32 %p0, %t, 32;\n@%p0 bar.sync 0;\n@!%p0 bar.sync 0;",
        0,
        2,
        "only part of the block",
    );
}

#[test]
fn a_warp_operation_that_a_member_misses() {
    assert_fault(
        "setp.eq.u32 %p0, %t, 3; @%p0 ret;\nshfl.sync.idx.b32 %r1, %t, 3, 31, -1;",
        0,
        2,
        "does not take part",
    );
    assert_fault("setp.eq.u32 %p0, %t, 3; @%p0 bar.sync 0;\nbar.warp.sync -1;", 0, 2, "does not take part");
}

#[test]
fn an_endless_kernel() {
    assert_eq!(run(64, "again: bra again;").unwrap_err().problem, Problem::Endless(10_000));
    assert_eq!(run(64, "again: bar.sync 0; bra again;").unwrap_err().problem, Problem::Endless(10_000));
}

#[test]
fn launches_that_no_gpu_accepts() {
    let module = Module::parse(&module_text("")).unwrap();
    let shapes = [
        ([0, 1, 1], [1; 3], 16, "no GPU has a grid of [0, 1, 1]"),
        ([1, 65_536, 1], [1; 3], 16, "no GPU has a grid of [1, 65536, 1]"),
        ([1; 3], [33, 32, 1], 16, "no GPU has a block of [33, 32, 1]"),
        ([1; 3], [1; 3], 8, "it takes parameters of [16] bytes, but was given [8]"),
    ];
    for (grid, block, parameter_bytes, reason) in shapes {
        let launch = Launch::new(grid, block, vec![vec![0; parameter_bytes]]);
        assert_eq!(
            launch.run(module.kernel("sample").unwrap(), &mut Memory::default()),
            Err(LaunchError::Invalid { kernel: "sample".into(), reason: reason.into() })
        );
    }
}

#[test]
fn freed_memory_is_out_of_bounds() {
    let mut memory = Memory::default();
    let address = memory.allocate(8).unwrap();
    assert!(memory.free(address) && !memory.free(address));
    assert!(matches!(memory.write(address, &[0]), Err(Problem::OutOfBounds { .. })));
}
