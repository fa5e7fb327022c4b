//! Atomics and fences: their results, what races with them, and what they put in order.

mod support;

use bitrev_emulator::Problem;
use support::{assert_results, results, results_with, run};

/// Whether the kernel races. It must have no other fault.
#[track_caller]
fn races(threads: u32, body: &str) -> bool {
    match run(threads, body).map_err(|fault| fault.problem) {
        Ok(_) => false,
        Err(Problem::Race { .. } | Problem::BlockRace { .. }) => true,
        Err(other) => panic!("{body}: {other}"),
    }
}

/// Two threads that take turns, with the zeroed memory that they have in common at `%rd0`.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Pair {
    Lanes,
    Warps,
    Blocks,
}

impl Pair {
    const ALL: [Self; 3] = [Self::Lanes, Self::Warps, Self::Blocks];

    #[track_caller]
    fn races(self, earlier: &str, later: &str) -> bool {
        let tile = "cvta.shared.u64 %rd0, tile; @%p0 st.v4.u32 [%rd0], {0, 0, 0, 0}; bar.sync 0;";
        let (threads, who, second, setup) = match self {
            Self::Lanes => (2, "%t", 1, tile),
            Self::Warps => (33, "%t", 32, tile),
            Self::Blocks => (1, "%ctaid.x", 1, "mov.u64 %rd0, %first;"),
        };
        let turns = format!("@!%p0 bra later; {earlier} ret; later: @!%p1 ret; {later}");
        races(
            threads,
            &format!(
                "mov.u32 %r0, {who}; setp.eq.u32 %p0, %r0, 0; setp.eq.u32 %p1, %r0, {second}; {setup} {turns}"
            ),
        )
    }
}

#[test]
fn each_operation_gives_the_old_value_and_leaves_the_new() {
    let cases: &[(&str, i64, &str, i64)] = &[
        ("add.u32", -1, "3", 2),
        ("add.s32", 5, "-7", -2),
        ("add.u64", 0xffff_ffff, "1", 1 << 32),
        ("min.u32", -1, "1", 1),
        ("min.s32", -1, "1", -1),
        ("max.u32", -1, "1", -1),
        ("max.s32", -1, "1", 1),
        ("min.u64", 1 << 32, "7", 7),
        ("min.s64", 7, "-1", -1),
        ("max.u64", 7, "-1", -1),
        ("max.s64", -1, "0x100000000", 1 << 32),
        ("and.b32", 12, "10", 8),
        ("or.b32", 12, "10", 14),
        ("xor.b32", 12, "10", 6),
        ("and.b64", 12 << 32, "0xa00000000", 8 << 32),
        ("or.b64", 12 << 32, "0xa00000000", 14 << 32),
        ("xor.b64", 12 << 32, "0xa00000000", 6 << 32),
        ("inc.u32", 4, "5", 5),
        ("inc.u32", 5, "5", 0),
        ("inc.u32", 9, "5", 0),
        ("dec.u32", 5, "5", 4),
        ("dec.u32", 0, "5", 5),
        ("dec.u32", 9, "5", 5),
        ("exch.b32", 1, "2", 2),
        ("exch.b64", -1, "2", 2),
        ("cas.b32", -1, "-1, 2", 2),
        ("cas.b32", 1, "3, 2", 1),
        ("cas.b64", 1 << 32, "0, 2", 1 << 32),
        ("cas.b64", 1 << 32, "0x100000000, 2", 2),
        ("cas.b16", 7, "7, 9", 9),
    ];
    let places = [
        (".global", "mov.u64 %rd0, %buffer;"),
        (".shared", "mov.u64 %rd0, tile;"),
        ("", "mov.u64 %rd0, %buffer;"),
        ("", "cvta.shared.u64 %rd0, tile;"),
    ];
    for &(operation, old, operands, new) in cases {
        let bits: usize = operation[operation.len() - 2..].parse().unwrap();
        let mut forms = vec![(format!("atom@.{operation} %old,"), old)];
        if !operation.starts_with("exch") && !operation.starts_with("cas") {
            forms.push((format!("red@.{operation}"), 0));
        }
        for (form, result) in forms {
            for (space, address) in places {
                let body = format!(
                    ".reg .b{bits} %old, %new; mov.b{bits} %old, 0; {address} st{space}.b{bits} [%rd0], {old};
                    {} [%rd0], {operands}; ld{space}.b{bits} %new, [%rd0];
                    st.b{bits} [%buffer+8], %old; st.b{bits} [%buffer+16], %new;",
                    form.replace('@', space)
                );
                let (bytes, len) = (run(1, &body).unwrap().1, bits / 8);
                assert_eq!(
                    [&bytes[8..][..len], &bytes[16..][..len]],
                    [&result.to_le_bytes()[..len], &new.to_le_bytes()[..len]],
                    "{body}"
                );
            }
        }
    }
}

#[test]
fn every_thread_of_every_block_counts() {
    assert_eq!(run(64, "red.add.u64 [%first], 2;").unwrap().1[..8], 256_u64.to_le_bytes());
    let mut tickets = results_with(
        "",
        64,
        "st.volatile.shared.u32 [tile], 0; bar.sync 0; atom.shared.add.u32 %r1, [tile], 1;",
    );
    tickets.sort();
    assert!(tickets.into_iter().eq(0..64));
}

#[test]
fn the_spellings_of_the_compilers() {
    for add in [
        "atom.add.relaxed.gpu.u32 %r2,",
        "atom.acq_rel.sys.global.add.u32 %r2,",
        "atom.global.cta.add.s32 %r2,",
        "atom.acquire.cluster.add.u32 _,",
        "red.release.gpu.global.add.u32",
    ] {
        assert_results(&[(&format!("{add} [%buffer+512], 2; bar.sync 0; ld.u32 %r1, [%buffer+512];"), 64)]);
    }
    for (store, load) in [
        ("st.volatile.global", "ld.volatile.global"),
        ("st.relaxed.sys", "ld.relaxed.cta"),
        ("st.release.gpu.global", "ld.acquire.gpu.global"),
        ("st.global.wt", "ld.global.nc.L1::no_allocate.L2::128B"),
        ("st.weak.global.cs", "ld.global.cg"),
    ] {
        let body = format!(
            "mad.wide.u32 %rd0, %t, 4, %buffer; {store}.u32 [%rd0], %t;
            prefetch.global.L2 [%rd0]; {load}.u32 %r1, [%rd0];"
        );
        assert!(results(&body).into_iter().eq(0..32), "{body}");
    }
    assert_results(&[(
        "st.volatile.shared::cta.u8 [tile], -2; ld.volatile.shared::cta.s8 %r1, [tile];",
        -2_i32 as u32,
    )]);
}

#[test]
fn accesses_of_128_bits() {
    let body = ".reg .b128 %q<3>; mov.b64 %rd0, 1; mov.b64 %rd1, 2; mov.b64 %rd2, 3;
        mov.b128 %q0, {%rd0, %rd1}; mov.b128 %q1, {%rd0, %rd2}; st.b128 [%buffer], %q0; st.b128 [%buffer+16], %q1;
        atom.cas.b128 %q2, [%buffer], %q0, %q1; atom.cas.b128 %q2, [%buffer+16], %q0, %q0;
        atom.exch.b128 %q2, [%buffer+32], %q0; ld.b128 %q2, [%buffer+32];
        mov.b128 {%rd4, %rd3}, %q2; st.v2.u64 [%buffer+48], {%rd3, %rd4};";
    assert_eq!(run(1, body).unwrap().1[..64], [1, 3, 1, 3, 1, 2, 2, 1].map(u64::to_le_bytes).concat());
}

#[test]
fn atomics_are_as_strict_as_other_accesses() {
    for (body, message) in [
        ("atom.add.u32 %r1, [%buffer+2], 1;", "misaligned"),
        ("atom.add.u32 %r1, [%buffer+8192], 1;", "out of bounds"),
        ("red.add.u32 [%buffer+4096], 1;", "never written"),
        ("red.shared.add.u32 [tile], 1;", "never written"),
        (
            ".local .b32 own; cvta.local.u64 %rd0, own; red.add.u32 [%rd0], 1;",
            "outside global and shared memory",
        ),
    ] {
        let fault = run(1, body).unwrap_err().to_string();
        assert!(fault.contains(message), "{body}: {fault}");
    }
}

#[test]
fn atomics_race_with_plain_accesses_but_not_with_each_other() {
    // Whether each writes, and whether it is atomic.
    let accesses = [
        ("ld.u32 %r1, [%rd0];", false, false),
        ("st.u8 [%rd0+3], 1;", true, false),
        ("ld.relaxed.gpu.u32 %r1, [%rd0];", false, true),
        ("st.volatile.u32 [%rd0], 1;", true, true),
        ("red.add.u32 [%rd0], 1;", true, true),
        ("atom.exch.b32 %r1, [%rd0], 1;", true, true),
    ];
    for pair in Pair::ALL {
        for (earlier, first_writes, first_is_atomic) in accesses {
            for (later, writes, is_atomic) in accesses {
                let expected = (first_writes || writes) && !(first_is_atomic && is_atomic);
                assert_eq!(pair.races(earlier, later), expected, "{pair:?}: {earlier} {later}");
            }
            assert!(!pair.races(earlier, "st.u8 [%rd0+4], 1;"), "{pair:?}: {earlier}");
        }
        let narrow = "red.cta.add.u32 [%rd0], 1;";
        assert_eq!(pair.races(narrow, narrow), pair == Pair::Blocks);
        // A thread's own atomic does not hide another's.
        assert!(pair.races("red.add.u32 [%rd0], 1;", "red.add.u32 [%rd0], 1; ld.u32 %r1, [%rd0];"));
    }
}

#[test]
fn the_plain_load_that_starts_a_compare_and_swap_loop_is_no_race() {
    let increment = |guess: &str| {
        format!(
            "{{ ld.u32 %r1, {guess}; again: add.u32 %r2, %r1, 1; atom.cas.b32 %r3, [%rd0], %r1, %r2;
        setp.ne.u32 %p2, %r3, %r1; mov.b32 %r1, %r3; @%p2 bra again; }}"
        )
    };
    assert_eq!(run(40, &format!("mov.u64 %rd0, %first; {}", increment("[%rd0]"))).unwrap().1[0], 80);
    for pair in Pair::ALL {
        assert!(!pair.races(&increment("[%rd0]"), &increment("[%rd0]")), "{pair:?}");
        assert!(pair.races("st.u32 [%rd0], 1;", &increment("[%rd0]")), "{pair:?}");
        assert!(pair.races("red.add.u32 [%rd0+4], 1;", &increment("[%rd0+4]")), "{pair:?}");
    }
}

#[test]
fn a_handoff_needs_each_of_its_steps() {
    let (write, signal) = ("st.u32 [%rd0], 1;", "red.add.u32 [%rd0+4], 1;");
    let (look, read) = ("atom.add.u32 %r1, [%rd0+4], 1;", "ld.u32 %r1, [%rd0];");
    for pair in Pair::ALL {
        let races = |earlier: &[&str], later: &[&str]| pair.races(&earlier.concat(), &later.concat());
        for fence in ["membar.gl;", "membar.sys;", "fence.sc.gpu;", "fence.acq_rel.sys;", "fence.gpu;"] {
            let (give, take) = ([write, fence, signal], [look, fence, read]);
            assert!(!races(&give, &take), "{pair:?}");
            // The last to arrive may also reset the counter.
            assert!(!races(&give, &[look, fence, "st.u32 [%rd0+4], 0;"]), "{pair:?}");
            for earlier in
                [&[write, signal][..], &[write, fence], &[fence, write, signal], &[write, signal, fence]]
            {
                assert!(races(earlier, &take), "{pair:?}: {earlier:?}");
            }
            let elsewhere = "atom.add.u32 %r1, [%rd0+8], 1;";
            for later in
                [&[look, read][..], &[fence, look, read], &[signal, fence, read], &[elsewhere, fence, read]]
            {
                assert!(races(&give, later), "{pair:?}: {later:?}");
            }
        }
        let (release, acquire) = ("st.release.gpu.u32 [%rd0+4], 1;", "ld.acquire.gpu.u32 %r1, [%rd0+4];");
        assert!(!races(&[write, release], &[acquire, read]), "{pair:?}");
        assert!(races(&[write, release], &[look, "fence.release.gpu;", read]), "{pair:?}");
        assert_eq!(races(&[write, "membar.cta;", signal], &[acquire, read]), pair == Pair::Blocks);
    }
}

#[test]
fn a_barrier_of_part_of_a_warp_orders_that_part() {
    let pass = |lanes: u32| {
        format!(
            "shl.b32 %r0, 1, %t; and.b32 %r0, %r0, {lanes}; setp.ne.u32 %p1, %r0, 0; @%p1 bar.warp.sync {lanes};"
        )
    };
    for (teams, expected) in
        [(&[0b101][..], false), (&[0b011], true), (&[0b011, 0b110], false), (&[0b110, 0b011], true)]
    {
        let barriers: String = teams.iter().copied().map(pass).collect();
        let body = format!(
            "setp.eq.u32 %p0, %t, 0; @%p0 st.shared.u32 [tile], 1; {barriers}
            setp.eq.u32 %p0, %t, 2; @%p0 ld.shared.u32 %r1, [tile];"
        );
        assert_eq!(races(32, &body), expected, "{teams:?}");
    }
}

#[test]
fn threads_that_wait_for_a_flag_or_a_lock_let_the_others_run() {
    let zeroed = "setp.eq.u32 %p0, %t, 0; @%p0 st.shared.u64 [tile], 0; bar.sync 0;";
    let flag = "setp.eq.u32 %p0, %t, 63; @%p0 st.shared.u32 [tile+4], 7; @%p0 st.release.cta.shared.u32 [tile], 1;
        wait: nanosleep.u32 20; ld.acquire.cta.shared.u32 %r0, [tile]; setp.eq.u32 %p0, %r0, 0; @%p0 bra wait;";
    let lock = "mov.u32 %r0, %laneid; setp.ge.u32 %p0, %r0, 3; @%p0 bra done;
        wait: atom.shared.cas.b32 %r0, [tile], 0, 1; setp.ne.u32 %p0, %r0, 0; @%p0 bra wait; membar.cta;
        ld.shared.u32 %r1, [tile+4]; add.u32 %r1, %r1, 1; st.shared.u32 [tile+4], %r1;
        membar.cta; atom.shared.exch.b32 %r0, [tile], 0; done: bar.sync 0;";
    for (body, expected) in [(flag, 7), (lock, 6)] {
        assert_eq!(
            results_with("", 64, &format!("{zeroed} {body} ld.shared.u32 %r1, [tile+4];")),
            [expected; 64]
        );
    }
    assert!(races(64, &format!("{zeroed} {}", lock.replace("membar.cta;", ""))));
    let forever = run(64, "wait: ld.volatile.u32 %r0, [%buffer]; bra wait;").unwrap_err();
    assert_eq!(forever.problem, Problem::Endless(10_000));
}
