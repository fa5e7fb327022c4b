//! What the threads of a warp or a block do together.

mod support;

use support::{results, results_with, run};

const ODD: u32 = 0xaaaa_aaaa;
/// `%p0` holds in the odd lanes, and `%r0` is the mask of the lanes that agree with this one.
const PARITY: &str =
    "and.b32 %r0, %t, 1; setp.eq.u32 %p0, %r0, 1; selp.b32 %r0, 0xaaaaaaaa, 0x55555555, %p0;";

#[track_caller]
fn check(body: &str, expected: impl Fn(u32) -> u32) {
    assert_eq!(results(&format!("{PARITY} {body}")), (0..32).map(expected).collect::<Vec<_>>(), "{body}");
}

fn same_parity(lane: u32) -> u32 {
    if lane % 2 == 1 { ODD } else { !ODD }
}

#[test]
fn shuffles() {
    check("shfl.sync.up.b32 %r1, %t, 3, 0, -1;", |lane| if lane < 3 { lane } else { lane - 3 });
    check("shfl.sync.down.b32 %r1, %t, 3, 31, -1;", |lane| if lane > 28 { lane } else { lane + 3 });
    check("shfl.sync.bfly.b32 %r1, %t, 5, 31, -1;", |lane| lane ^ 5);
    check("shfl.sync.idx.b32 %r1, %t, 34, 31, -1;", |_| 2);
    check("shfl.sync.idx.b32 %r1, %t, 10, 0x181f, -1;", |lane| lane / 8 * 8 + 2);
    check("shfl.sync.up.b32 %r1, %t, 1, 0x1800, -1;", |lane| if lane % 8 == 0 { lane } else { lane - 1 });
    check("shfl.bfly.b32 %r1, %t, 5, 31;", |lane| lane ^ 5);
    check("shfl.sync.up.b32 %r2|%p1, %t, 3, 0, -1; selp.u32 %r1, 1, 0, %p1;", |lane| (lane >= 3).into());
    // Threads that leave a loop at different times meet again.
    check(
        "mov.u32 %r2, 0; again: add.u32 %r2, %r2, 1; setp.le.u32 %p0, %r2, %t; @%p0 bra again; \
           shfl.sync.bfly.b32 %r1, %r2, 31, 31, -1;",
        |lane| 32 - lane,
    );
}

#[test]
fn lane_masks() {
    check("mov.u32 %r1, %lanemask_eq;", |lane| 1 << lane);
    check("mov.u32 %r1, %lanemask_lt;", |lane| (1 << lane) - 1);
    check("mov.u32 %r1, %lanemask_le;", |lane| u32::MAX >> (31 - lane));
    check("mov.u32 %r1, %lanemask_ge;", |lane| u32::MAX << lane);
    check("mov.u32 %r1, %lanemask_gt;", |lane| !1 << lane);
    assert_eq!(
        results_with("", 64, "mov.u32 %r0, %warpid; mad.lo.u32 %r1, %r0, WARP_SZ, 1;")[31..33],
        [1, 33]
    );
}

#[test]
fn votes() {
    for (opcode, members) in [("vote.sync", ", -1"), ("vote", "")] {
        for (limit, ballot) in [(0, 0), (3, 7), (32, u32::MAX)] {
            for (sign, ballot) in [("", ballot), ("!", !ballot)] {
                let below = format!("setp.lt.u32 %p1, %t, {limit};");
                check(&format!("{below} {opcode}.ballot.b32 %r1, {sign}%p1{members};"), |_| ballot);
                let (all, any) = (ballot == u32::MAX, ballot != 0);
                for (mode, holds) in [("all", all), ("any", any), ("uni", all || !any)] {
                    let vote = format!("{opcode}.{mode}.pred %p2, {sign}%p1{members};");
                    check(&format!("{below} {vote} selp.u32 %r1, 1, 0, %p2;"), |_| holds.into());
                }
            }
        }
    }
    // Lanes that the block lacks have no vote.
    assert_eq!(results_with("", 5, "setp.gt.u32 %p0, %t, 9; vote.sync.ballot.b32 %r1, !%p0, -1;"), [31; 5]);
}

#[test]
fn the_active_mask_follows_branches_and_guards() {
    check("activemask.b32 %r1;", |_| u32::MAX);
    check("@%p0 activemask.b32 %r1; @!%p0 activemask.b32 %r1;", same_parity);
    check("@%p0 bra odd; activemask.b32 %r1; bra end; odd: activemask.b32 %r1; end:", same_parity);
    check("@%p0 bra end; bar.warp.sync %r0; end: activemask.b32 %r1;", |_| u32::MAX);
    assert_eq!(results_with("", 35, "activemask.b32 %r1;")[32..], [7; 3]);
}

#[test]
fn masks_divide_and_join_a_warp() {
    check("vote.sync.ballot.b32 %r1, %p0, %r0;", |lane| same_parity(lane) & ODD);
    check("vote.sync.all.pred %p1, %p0, %r0; selp.u32 %r1, 1, 0, %p1;", |lane| lane % 2);
    check("shfl.sync.bfly.b32 %r1, %t, 2, 31, %r0;", |lane| lane ^ 2);
    check(
        "@%p0 bra odd; shfl.sync.bfly.b32 %r1, 7, 1, 31, -1; bra end; odd: shfl.sync.bfly.b32 %r1, %t, 1, 31, -1; end:",
        |lane| if lane % 2 == 1 { 7 } else { lane + 1 },
    );
    for body in [
        "vote.sync.any.pred %p1, %p0, 1;",
        "shfl.sync.bfly.b32 %r1, %t, 1, 31, %r0;",
        "@%p0 vote.sync.any.pred %p1, %p0, -1; @!%p0 vote.sync.all.pred %p1, %p0, -1;",
    ] {
        let fault = run(32, &format!("{PARITY} {body}")).unwrap_err();
        assert!(fault.to_string().contains("does not take part"), "{body}: {fault}");
    }
}

#[test]
fn matches() {
    check("shr.u32 %r2, %t, 2; match.any.sync.b32 %r1, %r2, -1;", |lane| 0xf << (lane & !3));
    check("mov.b64 %rd0, {0, %r0}; match.any.sync.b64 %r1, %rd0, -1;", same_parity);
    check("match.all.sync.b32 %r1, %r0, -1;", |_| 0);
    check("match.all.sync.b32 %r1, %r0, %r0;", same_parity);
    check(
        "selp.u32 %r2, %t, 0, %p0; match.all.sync.b32 %r3|%p1, %r2, %r0; selp.u32 %r1, 0, 1, %p1;",
        |lane| lane % 2,
    );
}

#[test]
fn reductions() {
    for (operation, expected) in [
        ("add.s32", (-3..29).sum()),
        ("min.s32", -3),
        ("max.s32", 28),
        ("min.u32", 0),
        ("max.u32", -1),
        ("and.b32", 0),
        ("or.b32", -1),
        ("xor.b32", (-3..29).fold(0, |sum: i32, value| sum ^ value)),
    ] {
        check(&format!("sub.u32 %r2, %t, 3; redux.sync.{operation} %r1, %r2, -1;"), |_| expected as u32);
    }
    check("redux.sync.max.u32 %r1, %t, %r0;", |lane| 30 + lane % 2);
}

#[test]
fn votes_at_a_barrier() {
    for (limit, vote, expected) in [
        (40, "bar.red.popc.u32 %r1, 0, %p0;", 40),
        (40, "barrier.cta.red.popc.aligned.u32 %r1, 1, !%p0;", 30),
        (69, "bar.red.and.pred %p1, 0, %p0; selp.u32 %r1, 1, 0, %p1;", 0),
        (70, "bar.red.and.pred %p1, 0, %p0; selp.u32 %r1, 1, 0, %p1;", 1),
        (69, "barrier.red.or.pred %p1, 0, !%p0; selp.u32 %r1, 1, 0, %p1;", 1),
        (70, "barrier.red.or.pred %p1, 0, !%p0; selp.u32 %r1, 1, 0, %p1;", 0),
    ] {
        let body = format!("setp.lt.u32 %p0, %t, {limit}; barrier.sync 2; {vote}");
        assert_eq!(results_with("", 70, &body), [expected; 70], "{body}");
    }
}
