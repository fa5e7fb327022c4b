//! The corner cases of the PTX ISA manual, and the traffic counts.

mod support;

use bitrev_emulator::{Launch, Memory, Module};
use support::{assert_results, results, run};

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
    assert_results(&cases);
}

#[test]
fn products_and_distances() {
    assert_results(&[
        ("mad.hi.u32 %r1, -1, -1, 3;", 1),
        ("mad.hi.s32 %r1, -1, 2, 5;", 4),
        ("mad.hi.u64 %rd0, -1, 16, 1; cvt.u32.u64 %r1, %rd0;", 16),
        ("mad.hi.sat.s32 %r1, 0x40000000, 8, 0x7ffffffe;", 0x7fff_ffff),
        ("mul24.lo.s32 %r1, 0x01ffffff, 3;", -3_i32 as u32),
        ("mul24.hi.u32 %r1, -1, -1;", 0xffff_fe00),
        ("mad24.lo.u32 %r1, 0x01000002, 3, 4;", 10),
        ("mad24.hi.sat.s32 %r1, 0x800000, 0x7fffff, 0x80000000;", 0x8000_0000),
        (
            "mov.b32 %r2, 0xff020304; mov.b32 %r3, 0x02ff0101; dp4a.u32.u32 %r1, %r2, %r3, 1;",
            510 + 510 + 3 + 4 + 1,
        ),
        ("mov.b32 %r2, 0xff020304; mov.b32 %r3, 0x02ff0101; dp4a.s32.u32 %r1, %r2, %r3, 0;", 510 - 2 + 3 + 4),
        (
            "mov.b32 %r2, 0x01000002; mov.b32 %r3, 0x03ff0504; dp2a.lo.u32.s32 %r1, %r2, %r3, 0;",
            256 * 5 + 2 * 4,
        ),
        ("mov.b32 %r2, 0x01000002; mov.b32 %r3, 0x03ff0504; dp2a.hi.u32.s32 %r1, %r2, %r3, 0;", 256 * 3 - 2),
        ("abs.s32 %r1, -5;", 5),
        ("abs.s32 %r1, 0x80000000;", 0x8000_0000),
        ("abs.s64 %rd0, -0x300000000; mov.b64 {_, %r1}, %rd0;", 3),
        ("sad.s32 %r1, -2, 3, 10;", 15),
        ("sad.u32 %r1, -2, 3, 0;", 0xffff_fffb),
    ]);
}

#[test]
fn saturation_and_halves() {
    assert_results(&[
        ("add.sat.s32 %r1, 0x7fffffff, 1;", 0x7fff_ffff),
        ("sub.sat.s32 %r1, -2, 0x7fffffff;", 0x8000_0000),
        ("cvt.sat.u8.s32 %r1, -1;", 0),
        ("cvt.sat.u8.s32 %r1, 256;", 255),
        ("cvt.sat.s8.s32 %r1, -129;", -128_i32 as u32),
        ("cvt.sat.s32.u64 %r1, -1;", 0x7fff_ffff),
        ("min.relu.s32 %r1, -4, 9;", 0),
        ("max.relu.s32 %r1, -4, 9;", 9),
        (".reg .b16 %h; abs.s16 %h, 0xfffe; mad.hi.u16 %h, %h, 0x8000, 6; cvt.u32.u16 %r1, %h;", 7),
        (".reg .b16 %h; shr.s16 %h, 0x8000, 99; mul.wide.s16 %r1, %h, 3;", -3_i32 as u32),
    ]);
    let pair = "mov.b32 %r2, 0x0001ffff; mov.b32 %r3, 0x80000002;";
    for (opcode, expected) in [
        ("add.u16x2", 0x8001_0001),
        ("min.s16x2", 0x8000_ffff),
        ("max.u16x2", 0x8000_ffff),
        ("min.u16x2", 0x0001_0002),
        ("min.relu.s16x2", 0),
    ] {
        assert_results(&[(&format!("{pair} {opcode} %r1, %r2, %r3;"), expected)]);
    }
}

#[test]
fn bit_searches_and_masks() {
    assert_results(&[
        ("fns.b32 %r1, 0xaaaaaaaa, 3, 1;", 3),
        ("fns.b32 %r1, 0xaaaaaaaa, 3, -1;", 3),
        ("fns.b32 %r1, 0xaaaaaaaa, 2, 1;", 3),
        ("fns.b32 %r1, 0xaaaaaaaa, 2, -1;", 1),
        ("fns.b32 %r1, 0xaaaaaaaa, 0, 16;", 31),
        ("fns.b32 %r1, 0xaaaaaaaa, 0, 17;", u32::MAX),
        ("fns.b32 %r1, 0xaaaaaaaa, 31, -3;", 27),
        ("fns.b32 %r1, 0xaaaaaaaa, 3, 0;", 3),
        ("fns.b32 %r1, 0xaaaaaaaa, 2, 0;", u32::MAX),
        ("bmsk.wrap.b32 %r1, 1, 2;", 6),
        ("mov.b32 %r2, 33; bmsk.wrap.b32 %r1, %r2, %r2;", 2),
        ("bmsk.wrap.b32 %r1, 4, 32;", 0),
        ("bmsk.clamp.b32 %r1, 4, 32;", 0xffff_fff0),
        ("bmsk.clamp.b32 %r1, 32, 4;", 0),
        ("bmsk.clamp.b32 %r1, 30, 4;", 0xc000_0000),
        ("szext.wrap.s32 %r1, 0x1a, 4;", 0xffff_fffa),
        ("szext.clamp.u32 %r1, 0x1a, 4;", 0xa),
        ("szext.wrap.s32 %r1, -1, 32;", 0),
        ("szext.clamp.s32 %r1, 0x87654321, 32;", 0x8765_4321),
    ]);
}

#[test]
fn a_truth_table_is_its_function_of_the_manuals_three_constants() {
    for table in 0..=255 {
        assert_results(&[(
            &format!("lop3.b32 %r1, 0xf0f0f0f0, 0xcccccccc, 0xaaaaaaaa, {table};"),
            table * 0x0101_0101,
        )]);
    }
}

#[test]
fn byte_permutation_modes() {
    type Source = fn(u32, u32) -> u32;
    let modes: [(&str, Source); 6] = [
        ("f4e", |control, place| control + place),
        ("b4e", |control, place| (8 + control - place) % 8),
        ("rc8", |control, _| control),
        ("ecl", |control, place| control.max(place)),
        ("ecr", |control, place| control.min(place)),
        ("rc16", |control, place| control % 2 * 2 + place % 2),
    ];
    for (mode, source) in modes {
        let word = |lane: u32| (0..4).map(|place| source(lane % 4, place) << (8 * place)).sum();
        let body = format!("prmt.b32.{mode} %r1, 0x03020100, 0x07060504, %t;");
        assert_eq!(results(&body), (0..32).map(word).collect::<Vec<u32>>(), "{mode}");
    }
}

#[test]
fn comparisons() {
    assert_results(&[
        ("cnot.b32 %r1, 0;", 1),
        ("cnot.b32 %r1, 2;", 0),
        ("slct.u32.s32 %r1, 4, 5, 0;", 4),
        ("slct.u32.s32 %r1, 4, 5, -1;", 5),
        ("set.lt.u32.s32 %r1, -1, 0;", u32::MAX),
        ("set.lo.u32.u32 %r1, -1, 0;", 0),
        ("set.ls.u32.u32 %r1, 1, 1;", u32::MAX),
        ("set.hi.u32.u32 %r1, 1, 1;", 0),
        ("set.hs.and.u32.u32 %r1, 1, 1, !%p3;", 0),
    ]);
    // `%p0` starts true. The result has it in bit 0, and `%p1` in bit 1.
    for (compare, expected) in [
        ("lt.s32 %p0|%p1, 2, 1", 2),
        ("lt.and.s32 %p0|%p1, 2, 1, %p0", 2),
        ("lt.and.s32 %p0|%p1, 1, 2, !%p0", 0),
        ("lt.or.s32 %p0|%p1, 1, 2, %p0", 3),
        ("lt.xor.s32 %p0|%p1, 1, 2, %p0", 2),
    ] {
        let body =
            format!("mov.pred %p0, -1; setp.{compare}; selp.u32 %r1, 1, 0, %p0; @%p1 add.u32 %r1, %r1, 2;");
        assert_results(&[(&body, expected)]);
    }
}

#[test]
fn carry_chains_make_wide_products() {
    for (a, b) in [(u64::MAX, u64::MAX), (0x0123_4567_89ab_cdef, 0xfedc_ba98_7654_3210), (u64::MAX, 2)] {
        let product = format!(
            "mov.b64 %rd0, {a}; mov.b64 {{%r4, %r5}}, %rd0; mov.b64 %rd0, {b}; mov.b64 {{%r6, %r7}}, %rd0;
            mul.lo.u32 %r0, %r4, %r6; mul.hi.u32 %r1, %r4, %r6;
            mad.lo.cc.u32 %r1, %r5, %r6, %r1; madc.hi.u32 %r2, %r5, %r6, 0;
            mad.lo.cc.u32 %r1, %r4, %r7, %r1; madc.hi.cc.u32 %r2, %r4, %r7, %r2; addc.u32 %r3, 0, 0;
            mad.lo.cc.u32 %r2, %r5, %r7, %r2; madc.hi.u32 %r3, %r5, %r7, %r3;
            st.global.v4.u32 [%buffer], {{%r0, %r1, %r2, %r3}};"
        );
        assert_eq!(run(1, &product).unwrap().1[..16], (u128::from(a) * u128::from(b)).to_le_bytes());
    }
    assert_results(&[
        ("mad.hi.cc.u64 %rd0, -1, -1, 2; madc.lo.u32 %r1, 2, 3, 4;", 11),
        ("add.cc.u32 %r0, -1, 1; addc.cc.u32 %r0, -1, 0; addc.u32 %r1, 0, 0;", 1),
        ("sub.cc.u32 %r0, 0, 1; subc.cc.u32 %r0, 1, 0; subc.u32 %r1, 5, 0;", 5),
    ]);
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
