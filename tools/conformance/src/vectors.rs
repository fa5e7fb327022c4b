//! Known reversals: 40 cases of 32 bits and 70 of 64.

use crate::{Int, Outcome, compare};

/// A type that has reversal vectors.
pub trait Reversal: Int {
    /// Values and their reversals.
    const PAIRS: &'static [(Self, Self)];
    /// How many cases [`cases`] gives.
    const CASES: usize = 2 + <Self as Int>::BITS as usize + 2 * Self::PAIRS.len();
}

impl Reversal for u32 {
    const PAIRS: &'static [(u32, u32)] =
        &[(0x0123_4567, 0xe6a2_c480), (0xdead_beef, 0xf77d_b57b), (0xcafe_babe, 0x7d5d_7f53)];
}

impl Reversal for u64 {
    const PAIRS: &'static [(u64, u64)] =
        &[(0x0123_4567_89ab_cdef, 0xf7b3_d591_e6a2_c480), (0xdead_beef_cafe_babe, 0x7d5d_7f53_f77d_b57b)];
}

/// `[input, expected]` for zero, all ones, each single bit, and both directions of each pair.
pub fn cases<T: Reversal>() -> impl Iterator<Item = [T; 2]> {
    let uniform = [0, u128::MAX].into_iter().map(|bits| [T::from_bits(bits); 2]);
    let single_bits = (0..T::BITS).map(|bit| [1 << bit, 1 << (T::BITS - 1 - bit)].map(T::from_bits));
    uniform.chain(single_bits).chain(T::PAIRS.iter().flat_map(|&(a, b)| [[a, b], [b, a]]))
}

/// Checks `brev` on [`cases`].
pub fn check<T: Reversal>(mut brev: impl FnMut(T) -> T) -> Outcome {
    cases().try_fold(0, |passed, [input, expected]| {
        compare(input, Some(expected), Some(brev(input))).map(|()| passed + 1)
    })
}
