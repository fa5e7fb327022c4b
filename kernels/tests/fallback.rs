//! The microcontrollers' software algorithms, `soft` and this processor's own primitives, against the oracle.

use std::num::NonZero;
use std::thread;

use bitrev::internals::arch::*;
use bitrev::soft;
use bitrev_conformance::{Int, inputs, oracle};

/// The oracle's results for one input.
#[derive(Clone, Copy)]
struct Expected {
    brev: u32,
    ctz: u32,
    clz: u32,
    popc: u32,
}

impl Expected {
    fn of<T: Int>(x: T) -> Self {
        let brev = oracle::brev(x).to_bits() as u32;
        Self { brev, ctz: oracle::ctz(x), clz: oracle::clz(x), popc: oracle::popc(x) }
    }

    /// The results for a `u32` from those for its halves, which is a hundred times quicker than asking the oracle.
    #[inline(always)]
    fn joined(low: Self, high: Self) -> Self {
        Self {
            brev: (low.brev << 16) | high.brev,
            ctz: if low.popc == 0 { 16 + high.ctz } else { low.ctz },
            clz: if high.popc == 0 { 16 + low.clz } else { high.clz },
            popc: low.popc + high.popc,
        }
    }
}

/// Checks every 32-bit algorithm on one input. Those built from halves cover the narrower ones.
#[inline(always)]
fn check_u32(x: u32, Expected { brev, ctz, clz, popc }: Expected) {
    macro_rules! all_give {
        ($expected:expr; $($result:expr),+ $(,)?) => {
            $(assert!($result == $expected, "{} is wrong for {:#x}", stringify!($result), { x });)+
        };
    }
    all_give!(brev;
        bitrev::brev(x),
        soft::brev_u32(x),
        brev_u32_by_exchanges(x),
        brev_by_halves(x, |half| brev_by_halves(half, brev_u8_by_table)),
        brev_by_halves(x, |half| brev_by_halves(half, brev_u8_by_nibbles)),
    );
    all_give!(ctz;
        bitrev::ctz(x),
        soft::ctz_u32(x),
        ctz_u32_by_multiplying(x),
        ctz_u32_by_shifting(x),
        ctz_by_halves(x, |half| ctz_by_halves(half, ctz_u8_by_table)),
        ctz_by_halves(x, |half| ctz_by_halves(half, ctz_u8_by_nibbles)),
    );
    all_give!(clz;
        bitrev::clz(x),
        soft::clz_u32(x),
        clz_by_bisection::<32>(x),
        clz_by_halves(x, |half| clz_by_bisection::<16>(half.into())),
        clz_by_halves(x, |half| clz_by_halves(half, clz_u8_by_nibbles)),
    );
    all_give!(popc; bitrev::popc(x), soft::popc_u32(x));
    all_give!(if x == 0 { 0 } else { ctz + 1 }; bitrev::ffs(x), soft::ffs_u32(x));
    // Each input meets one of the 33 widths.
    let bits = x % 33;
    all_give!(brev.unbounded_shr(32 - bits); bitrev::brev_low(x, bits), soft::brev_low_u32(x, bits));
}

#[test]
fn samples_and_every_value_of_each_half() {
    let halves = inputs::all::<u16>().map(u32::from).flat_map(|half| [half, half << 16]);
    for x in inputs::samples().chain(halves) {
        check_u32(x, Expected::of(x));
        check_u32(x, Expected::joined(Expected::of(x as u16), Expected::of((x >> 16) as u16)));
    }
}

#[test]
fn wide_words_by_halves() {
    for x in inputs::samples::<u128>() {
        assert_eq!(brev_by_halves(x, |half| brev_by_halves(half, brev_u32_by_exchanges)), oracle::brev(x));
        assert_eq!(ctz_by_halves(x, |half| ctz_by_halves(half, ctz_u32_by_shifting)), oracle::ctz(x));
        assert_eq!(clz_by_halves(x, |half| clz_by_halves(half, clz_by_bisection::<32>)), oracle::clz(x));
    }
}

#[test]
fn every_way_to_find_the_nth_one() {
    fn check<T: Int>(words: impl Iterator<Item = T>, ways: &[fn(T, u32) -> u32]) {
        for (x, n) in words.flat_map(|x| (0..=T::BITS).chain([256, u32::MAX]).map(move |n| (x, n))) {
            let expected = oracle::nth_one(x, n);
            assert!(ways.iter().all(|way| way(x, n) == expected), "wrong for {x:?} and {n}");
        }
    }
    check(
        inputs::all(),
        &[
            nth_one_u8_by_table,
            |x, n| nth_one_by_nibbles::<8>(x.into(), n),
            |x, n| nth_one_by_counting::<8>(x.into(), n),
        ],
    );
    check(inputs::all(), &[nth_one_by_nibbles::<16>, |x, n| nth_one_by_counting::<16>(x.into(), n)]);
    check(inputs::samples(), &[nth_one_u32_by_sums, nth_one_u32_by_clearing, nth_one_by_counting::<32>]);
    check(inputs::samples(), &[nth_one_u64_by_sums, |x, n| nth_one_by_halves(x, n, nth_one_u32_by_clearing)]);
}

#[test]
#[ignore = "takes a minute; run it with `cargo xtask exhaustive`"]
fn every_u32() {
    let halves: Vec<_> = inputs::all::<u16>().map(Expected::of).collect();
    let check_share = |first: usize, step: usize| {
        let mut checked = 0_u64;
        for (high, &of_high) in (0_u32..).zip(&halves).skip(first).step_by(step) {
            for (low, &of_low) in (0_u32..).zip(&halves) {
                check_u32((high << 16) | low, Expected::joined(of_low, of_high));
                checked += 1;
            }
        }
        checked
    };
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    let checked: u64 = thread::scope(|scope| {
        let workers: Vec<_> =
            (0..cores).map(|first| scope.spawn(move || check_share(first, cores))).collect();
        workers.into_iter().map(|worker| worker.join().unwrap()).sum()
    });
    assert_eq!(checked, 1 << 32);
}
