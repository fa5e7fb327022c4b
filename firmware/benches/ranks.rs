//! Counts `popc_below` and `nth_one` beside the forms that are usually written by hand.

#![no_std]
#![no_main]

use bitrev_conformance::{Int, compare};
use bitrev_firmware::count::{Comparison, Probe, with_second_caller};

/// Runs on values with all, half, and an eighth of their bits set, with each number up to `last`.
#[inline(never)]
fn measure<T: Int>(
    operation: &'static str,
    peer: &'static str,
    probes: [Probe<T, u32>; 2],
    last: fn(T) -> u32,
) {
    let inputs =
        [u128::MAX, 0x5ead_1e4f_ca3e_2a9c_8123_4567_89ab_cd63, 0x0140_0081_2008_4010_0204_8001_1100_0240];
    let inputs = inputs.map(T::from_bits);
    let comparison = Comparison { operation, subject: T::NAME, len: 0, peer, probes };
    comparison.announce(inputs.iter().map(|&input| last(input) as usize + 1).sum());
    for input in inputs {
        for number in 0..=last(input) {
            let [ours, theirs] = comparison.run(input, number);
            if let Err(mismatch) = compare(ours, Some(theirs), Some(ours)) {
                defmt::panic!("wrong result for {=u32}: {:#x}", number, mismatch);
            }
        }
    }
}

macro_rules! ranks {
    ($($word:ty),+) => {$({
        extern "C" fn popc_below<const CALLER: u8>(x: $word, position: u32) -> u32 {
            bitrev::popc_below(x, position)
        }
        extern "C" fn by_mask(x: $word, position: u32) -> u32 {
            (if position < <$word>::BITS { x & !(<$word>::MAX << position) } else { x }).count_ones()
        }
        extern "C" fn nth_one<const CALLER: u8>(x: $word, n: u32) -> u32 {
            bitrev::nth_one(x, n)
        }
        extern "C" fn by_loop(mut x: $word, n: u32) -> u32 {
            for _ in 0..n.min(<$word>::BITS) as u8 {
                x &= x.wrapping_sub(1);
            }
            x.trailing_zeros()
        }
        extern "C" fn by_bisection(mut x: $word, mut n: u32) -> u32 {
            let (mut position, mut bits) = (0, <$word>::BITS / 2);
            while bits != 0 {
                if let Some(rest) = n.checked_sub((x & !(<$word>::MAX << bits)).count_ones()) {
                    (x, n, position) = (x >> bits, rest, position + bits);
                }
                bits /= 2;
            }
            if n < u32::from(x & 1 != 0) { position } else { <$word>::BITS }
        }
        let popc_below = with_second_caller(popc_below::<0>, popc_below::<1>);
        let nth_one = with_second_caller(nth_one::<0>, nth_one::<1>);
        measure("popc_below", "mask", [popc_below, by_mask], |_| <$word>::BITS);
        measure("nth_one", "loop", [nth_one, by_loop], <$word>::count_ones);
        measure("nth_one", "bisection", [nth_one, by_bisection], <$word>::count_ones);
    })+};
}

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    ranks!(u8, u16, u32, u64);
    bitrev_firmware::finish()
}
