//! The corner cases of the PTX ISA manual, and the traffic counts.

mod support;

use bitrev_emulator::{Launch, Memory, Module};
use support::run;

/// What each of 32 threads has in `%r1` after `body`.
fn results(body: &str) -> Vec<u32> {
    let (_, bytes) =
        run(32, &format!("{body}\nmad.wide.u32 %rd7, %t, 4, %buffer; st.global.u32 [%rd7], %r1;")).unwrap();
    bytes.as_chunks().0[..32].iter().copied().map(u32::from_le_bytes).collect()
}

#[test]
fn arithmetic() {
    let cases = [
        ("shl.b32 %r1, 1, 32;", 0),
        ("shr.u32 %r1, -1, 32;", 0),
        ("shr.s32 %r1, -8, 200;", u32::MAX),
        ("shr.u64 %rd0, -1, 64; cvt.u32.u64 %r1, %rd0;", 0),
        ("shf.l.wrap.b32 %r1, 0x80000000, 1, 33;", 3),
        ("shf.r.clamp.b32 %r1, 5, 7, 99;", 7),
        ("shf.r.wrap.b32 %r1, 0x10, 1, 4;", 0x1000_0001),
        ("prmt.b32 %r1, 0x33221100, 0x77665544, 0x0527;", 0x0055_2277),
        ("prmt.b32 %r1, 0x8001, 0, 0x1098;", 0x8001_ff00),
        ("bfe.u32 %r1, 0xf0000000, 28, 8;", 0xf),
        ("bfe.s32 %r1, 0x80000000, 30, 8;", 0xffff_fffe),
        ("bfe.s32 %r1, 0x40, 4, 3;", 0xffff_fffc),
        ("bfe.s32 %r1, -1, 4, 0;", 0),
        ("bfe.u32 %r1, 0xf0, 0x104, 0x104;", 0xf),
        ("bfi.b32 %r1, 0xff, 0x1, 28, 8;", 0xf000_0001),
        ("bfind.u32 %r1, 0;", u32::MAX),
        ("bfind.u32 %r1, 0x90;", 7),
        ("bfind.s32 %r1, -5;", 2),
        ("bfind.shiftamt.u32 %r1, 1;", 31),
        ("bfind.shiftamt.u32 %r1, 0;", u32::MAX),
        ("brev.b32 %r1, 0x01234567;", 0xe6a2_c480),
        ("clz.b32 %r1, 0;", 32),
        ("clz.b64 %r1, 1;", 63),
        ("popc.b32 %r1, -1;", 32),
        ("mul.hi.u32 %r1, -1, -1;", 0xffff_fffe),
        ("mul.hi.s32 %r1, -1, 2;", u32::MAX),
        ("mul.hi.u64 %rd0, -1, -1; cvt.u32.u64 %r1, %rd0;", 0xffff_fffe),
        ("mul.wide.s32 %rd0, -1, 2; mov.b64 {_, %r1}, %rd0;", u32::MAX),
        ("mul.wide.u32 %rd0, -1, 2; mov.b64 {_, %r1}, %rd0;", 1),
        ("mov.b64 %rd0, {-1, 2}; shr.u64 %rd0, %rd0, 31; cvt.u32.u64 %r1, %rd0;", 5),
        ("div.s32 %r1, -7, 2;", -3_i32 as u32),
        ("rem.u32 %r1, -1, 010;", 7),
        ("min.s32 %r1, -1, 1;", u32::MAX),
        ("max.u32 %r1, -1, 1;", u32::MAX),
        ("cvt.s32.s8 %r1, 0x180;", 0xffff_ff80),
        ("cvt.u32.u16 %r1, -1;", 0xffff),
        ("add.u32 %r2, -1, 1; setp.eq.u32 %p0, %r2, 0; selp.u32 %r1, 4, 5, %p0;", 4),
        ("setp.lt.s32 %p0, -1, 0; not.pred %p0, %p0; selp.u32 %r1, 4, 5, %p0;", 5),
        ("add.cc.u64 %rd0, -1, 1; addc.u32 %r1, 1, 1;", 3),
        ("sub.cc.u64 %rd0, 0, 1; subc.u32 %r1, 5, 1;", 3),
        ("st.global.u8 [%buffer+200], 0x80; ld.global.s8 %r1, [%buffer+200];", 0xffff_ff80),
    ];
    for (body, expected) in cases {
        assert_eq!(results(body)[0], expected, "{body}");
    }
}

#[test]
fn warp_operations() {
    let check = |body: &str, expected: fn(u32) -> u32| {
        assert_eq!(results(body), (0..32).map(expected).collect::<Vec<_>>(), "{body}")
    };
    check("shfl.sync.up.b32 %r1, %t, 3, 0, -1;", |lane| if lane < 3 { lane } else { lane - 3 });
    check("shfl.sync.down.b32 %r1, %t, 3, 31, -1;", |lane| if lane > 28 { lane } else { lane + 3 });
    check("shfl.sync.bfly.b32 %r1, %t, 5, 31, -1;", |lane| lane ^ 5);
    check("shfl.sync.idx.b32 %r1, %t, 34, 31, -1;", |_| 2);
    check("shfl.sync.idx.b32 %r1, %t, 10, 0x181f, -1;", |lane| lane / 8 * 8 + 2);
    check("shfl.sync.up.b32 %r1, %t, 1, 0x1800, -1;", |lane| if lane % 8 == 0 { lane } else { lane - 1 });
    check("setp.lt.u32 %p0, %laneid, 3; vote.sync.ballot.b32 %r1, %p0, -1;", |_| 7);
    // Threads that leave a loop at different times meet again.
    check(
        "mov.u32 %r2, 0; again: add.u32 %r2, %r2, 1; setp.le.u32 %p0, %r2, %t; @%p0 bra again; \
           shfl.sync.bfly.b32 %r1, %r2, 31, 31, -1;",
        |lane| 32 - lane,
    );
}

#[test]
fn atomic_addition() {
    let (_, bytes) = run(64, "red.add.u64 [%first], 2;").unwrap();
    assert_eq!(bytes[..8], 256_u64.to_le_bytes());
}

#[test]
fn sectors_are_counted_per_warp_instruction() {
    for (stride, offset, sectors) in [(0, 0, 1), (4, 0, 4), (4, 4, 5), (8, 0, 8), (64, 0, 32)] {
        let body = format!(
            "mad.wide.u32 %rd0, %t, {stride}, %buffer; ld.u32 %r1, [%rd0+{offset}]; st.u32 [%rd0], 1; st.u32 [%rd0], 1;"
        );
        let (traffic, _) = run(32, &body).unwrap();
        assert_eq!((traffic.loads, traffic.stores, traffic.load_sectors), (2, 4, 2 * sectors), "{body}");
        assert_eq!(traffic.store_sectors, 4 * (sectors - offset / 4), "{body}");
    }
}

#[test]
fn instructions_are_counted_per_warp_and_bytes_per_thread() {
    let cost = |body| run(64, body).unwrap().0;
    // In each of four warps, three rounds of three instructions.
    let looping =
        cost("mov.u32 %r0, 3; again: sub.u32 %r0, %r0, 1; setp.ne.u32 %p0, %r0, 0; @%p0 bra again;");
    assert_eq!(looping.instructions - cost("").instructions, 4 * (1 + 3 * 3));
    assert_eq!(cost("setp.lt.u32 %p0, %laneid, 5; @%p0 ld.u64 %rd0, [%buffer];").bytes_per_access(), 40.0);
}

#[test]
fn coverage_names_the_lines_that_no_thread_executed() {
    let text = ".version 7.0 .target sm_75 .entry k() { .reg .pred %p;\n\
        setp.eq.u32 %p, %tid.x, 1;\n@%p bra second;\nret;\nsecond: ret;\ntrap;\nexit; }";
    let module = Module::parse(text).unwrap();
    let kernel = module.kernel("k").unwrap();
    for (threads, branched) in [(1, false), (2, true)] {
        Launch::new([1; 3], [threads, 1, 1], Vec::new()).run(kernel, &mut Memory::default()).unwrap();
        assert!(kernel.coverage().eq([(2, true), (3, branched), (4, true), (5, branched)]));
    }
}

#[test]
fn bank_conflicts() {
    let vector = ("v4.u32", "{1, 2, 3, 4}");
    let cases = [
        (("u8", "1"), 1, 0),
        (("u32", "1"), 4, 0),
        (("u32", "1"), 8, 1),
        (("u32", "1"), 128, 31),
        (("u32", "1"), 124, 0),
        (("u64", "1"), 8, 0),
        (("u64", "1"), 16, 2),
        (vector, 16, 0),
        (vector, 32, 4),
        (vector, 128, 28),
    ];
    for ((kind, value), stride, conflicts) in cases {
        let (traffic, _) =
            run(32, &format!("mad.lo.u32 %r0, %t, {stride}, tile; st.shared.{kind} [%r0], {value};"))
                .unwrap();
        assert_eq!(
            (traffic.shared_accesses, traffic.bank_conflicts),
            (2, 2 * conflicts),
            "{kind} every {stride}"
        );
    }
}
