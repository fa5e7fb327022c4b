//! The values that each type is tested on. They are generated, because a microcontroller cannot store them.

use crate::Int;

const EXTREMES: u32 = 5;
const RANDOM_PER_COUNT: u32 = 4;

/// A seeded xorshift generator. It needs no multiplier, so it is quick on simulated 8-bit processors.
#[derive(Clone, Debug)]
pub struct Random(u32);

impl Random {
    /// The generator for `seed`.
    pub fn new(seed: u16) -> Self {
        Self(0x9e37_0000 | u32::from(seed))
    }

    /// The next value.
    pub fn int<T: Int>(&mut self) -> T {
        let mut bits = 0;
        for _ in 0..T::BITS.div_ceil(32) {
            self.0 ^= self.0 << 13;
            self.0 ^= self.0 >> 17;
            self.0 ^= self.0 << 5;
            bits = (bits << 32) | u128::from(self.0);
        }
        T::from_bits(bits)
    }

    /// The next value with exactly `count` trailing zeros; zero if `count` is the width.
    pub fn with_trailing_zeros<T: Int>(&mut self, count: u32) -> T {
        T::from_bits(self.int::<T>().to_bits() | 1).shifted_up(count)
    }

    /// The next value with exactly `count` leading zeros; zero if `count` is the width.
    pub fn with_leading_zeros<T: Int>(&mut self, count: u32) -> T {
        T::from_bits(self.int::<T>().to_bits() | (1 << (T::BITS - 1))).shifted_down(count)
    }
}

/// Zero, all ones, the signed extremes and a value with no symmetry.
pub fn extremes<T: Int>() -> impl Iterator<Item = T> {
    (0..EXTREMES).map(extreme)
}

fn extreme<T: Int>(index: u32) -> T {
    let top = 1 << (T::BITS - 1);
    T::from_bits(match index {
        0 => 0,
        1 => u128::MAX,
        2 => top,
        3 => top - 1,
        _ => 0xdead_beef_cafe_babe_0123_4567_89ab_cdef,
    })
}

/// The extremes, each single bit, and seeded random values with every count of trailing and of leading zeros.
pub fn samples<T: Int>() -> impl Iterator<Item = T> {
    values(false)
}

/// Every value of an 8- or 16-bit type; [`samples`] of a wider one.
pub fn all<T: Int>() -> impl Iterator<Item = T> {
    values(T::BITS <= 16)
}

#[inline(always)]
fn values<T: Int>(exhaustive: bool) -> impl Iterator<Item = T> {
    let mut random = Random::new(T::BITS as u16);
    let len = if exhaustive {
        1_u32.unbounded_shl(T::BITS)
    } else {
        EXTREMES + T::BITS * (1 + 2 * RANDOM_PER_COUNT)
    };
    (0..len)
        .map(move |index| if exhaustive { T::from_bits(index.into()) } else { sample(index, &mut random) })
}

#[inline(never)]
fn sample<T: Int>(index: u32, random: &mut Random) -> T {
    let Some(index) = index.checked_sub(EXTREMES) else { return extreme(index) };
    let count = index % T::BITS;
    match index / T::BITS {
        0 => T::from_bits(1).shifted_up(count),
        1..=RANDOM_PER_COUNT => random.with_trailing_zeros(count),
        _ => random.with_leading_zeros(count),
    }
}
