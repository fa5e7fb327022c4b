//! Local memory, generic addresses and calls.

mod support;

use bitrev_emulator::{Launch, LaunchError, Memory, Module, Problem};
use support::{assert_results, results_with, run, run_with};

const STACK: &str = ".local .align 8 .b8 frame[16]; mov.u64 %rd0, frame;";
/// `fill` writes its second argument through a generic address, from a function of its own with a stack frame.
/// `dangle` gives the address of its frame.
const FUNCTIONS: &str = "
.extern .func absent();
.func (.param .b32 result) twice(.param .b32 value);
.func fill(.param .b64 place, .param .b32 value) {
    .reg .b32 %r<2>; .reg .b64 %rd<1>; .reg .pred %p<1>;
    ld.param.u64 %rd0, [place]; ld.param.u32 %r0, [value]; st.u32 [%rd0], 7;
    setp.lt.u32 %p0, %r0, 3; @%p0 ret;
    { .param .b32 argument; .param .b32 answer; st.param.b32 [argument], %r0;
      call.uni (answer), twice, (argument); ld.param.b32 %r1, [answer]; }
    st.u32 [%rd0], %r1; ret;
}
.func (.param .b32 result) twice(.param .b32 value) {
    .local .align 4 .b8 frame[4]; .reg .b32 %r<2>;
    ld.param.u32 %r0, [value]; st.local.u32 [frame], %r0; ld.local.u32 %r1, [frame];
    add.u32 %r0, %r0, %r1; st.param.b32 [result], %r0; ret;
}
.func (.param .b64 result) dangle() {
    .local .align 4 .b8 frame[4]; .reg .b64 %rd<1>;
    st.local.u32 [frame], 1; cvta.local.u64 %rd0, frame; st.param.b64 [result], %rd0;
}
.func forever() { call forever; }";

fn fault(body: &str) -> String {
    run_with(FUNCTIONS, 32, body).unwrap_err().problem.to_string()
}

#[test]
fn calls_reach_every_space_through_generic_addresses() {
    let places = [
        "cvta.local.u64 %rd1, %rd0;",
        "mad.wide.u32 %rd1, %t, 4, tile; cvta.shared.u64 %rd1, %rd1;",
        "mad.wide.u32 %rd1, %t, 4, %buffer;",
    ];
    for place in places {
        let body = format!(
            "{STACK} {place} st.u32 [%rd1], 1; setp.ne.u32 %p0, %t, 5;
            {{ .param .b64 first; .param .b32 second; st.param.b64 [first], %rd1; st.param.b32 [second], %t;
               @%p0 call fill, (first, second); }}
            ld.u32 %r1, [%rd1]; shfl.sync.bfly.b32 %r1, %r1, 1, 31, -1;
            mad.wide.u32 %rd2, %t, 4, %buffer; st.global.u32 [%rd2+1024], %r1;"
        );
        let (_, bytes) = run_with(FUNCTIONS, 32, &body).unwrap();
        assert_eq!(
            bytes[1024..1056].iter().step_by(4).copied().collect::<Vec<_>>(),
            [7, 7, 6, 7, 1, 8, 14, 12]
        );
    }
}

#[test]
fn a_parameter_can_be_read_through_its_address() {
    let body = "mov.u64 %rd0, buffers; ld.param.u64 %rd1, [%rd0]; red.global.add.u32 [%rd1], 1;";
    assert_eq!(run(1, body).unwrap().1[0], 2);
    let generic = "cvta.param.u64 %rd0, buffers; ld.u64 %rd1, [%rd0]; red.global.add.u32 [%rd1], 1;";
    assert_eq!(run(1, generic).unwrap().1[0], 2);
    assert!(fault("st.param.u32 [buffers], 1;").contains("a store to a kernel's parameter"));
}

#[test]
fn local_memory_is_as_strict_as_the_rest() {
    for (body, message) in [
        ("st.local.u32 [%rd0+16], 1;", "4-byte access at local address 0x10 is out of bounds"),
        (".local .b32 next; st.local.u8 [%rd0+16], 1;", "out of bounds"),
        ("st.local.u32 [%rd0+2], 1;", "local address 0x2 is misaligned"),
        ("st.local.u16 [%rd0], 1; ld.local.u32 %r0, [%rd0];", "local address 0x2, which was never written"),
        // Neither another thread's writes count, nor an earlier block's.
        ("setp.eq.u32 %p0, %t, 0; @%p0 st.local.u32 [%rd0], 1; ld.local.u32 %r0, [%rd0];", "never written"),
        ("@%p3 st.local.u32 [%rd0], 1; ld.local.u32 %r0, [%rd0];", "never written"),
        ("st.u32 [%rd0], 1;", "global address 0x0 is out of bounds"),
        (
            ".param .b64 answer; call (answer), dangle; ld.param.u64 %rd1, [answer]; ld.u32 %r0, [%rd1];",
            "never written",
        ),
        (".param .b32 answer; .param .b32 unset; call (answer), twice, (unset);", "never written"),
    ] {
        let fault = fault(&format!("{STACK} {body}"));
        assert!(fault.contains(message), "{body}: {fault}");
    }
}

#[test]
fn calls_that_cannot_be_followed_are_refused_when_reached() {
    run_with(FUNCTIONS, 32, "ret; call absent;").unwrap();
    for call in [
        "call absent;",
        "call forever;",
        "call %rd0;",
        "call twice;",
        ".param .b32 narrow; call (narrow), dangle;",
    ] {
        assert!(fault(call).contains("does not know `call"), "{call}");
    }
}

#[test]
fn calls_whose_frames_outgrow_local_memory_are_refused_when_reached() {
    let ptx = ".version 6.3 .target sm_75 .func f() { .local .b8 frame[300000]; }
        .entry large() { call f; call f; call f; } .entry small() { call f; }";
    let module = Module::parse(ptx).unwrap();
    let launch = Launch::new([1; 3], [1; 3], Vec::new());
    let run = |name| launch.run(module.kernel(name).unwrap(), &mut Memory::default());
    assert!(matches!(run("large"), Err(LaunchError::Fault(fault)) if fault.problem == Problem::TooManyCalls));
    assert_eq!(run("small").err(), None);
}

#[test]
fn inner_braces_hide_outer_names() {
    let count = "{ .reg .b32 %r<1>, left; mov.u32 left, 3; mov.u32 %r0, 1;
        again: add.u32 %r1, %r1, %r0; sub.u32 left, left, 1; setp.ne.u32 %p0, left, 0; @%p0 bra again; }";
    let body = format!(".reg .b32 left; mov.u32 left, 10; mov.u32 %r0, 100; mov.u32 %r1, 0; {count} {count}");
    assert_results(&[(&format!("{body} add.u32 %r1, %r1, left; add.u32 %r1, %r1, %r0;"), 116)]);
}

#[test]
fn a_structure_is_passed_and_returned_by_value() {
    let swap = ".func (.param .align 8 .b8 result[16]) swap(.param .align 16 .b8 pair[16]) {
        .reg .b64 %rd<3>; mov.b64 %rd2, pair; ld.param::func.b64 %rd0, [pair]; ld.local.b64 %rd1, [%rd2+8];
        st.param::func.b64 [result+0], %rd1; st.param.b64 [result+8], %rd0; ret; }";
    let body = "{ .param .align 16 .b8 pair[16]; .param .align 8 .b8 result[16];
        st.param.v4.b32 [pair], {1, 2, 3, 4}; call.uni (result), swap, (pair); ld.param.b32 %r1, [result+4]; }";
    assert_eq!(results_with(swap, 1, body), [4]);
}
