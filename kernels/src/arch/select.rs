//! The ways in which a CPU finds the set bit that has `n` set bits under it. Each gives the width if there is none.
//! They compile everywhere, so that the host can prove them.

use super::fallback::add_counts;
use super::halves::Halves;
use super::table;
use crate::Word;

/// Leaves in each byte the count of its set bits.
macro_rules! count_bytes {
    ($word:ty: $x:ident) => {{
        let pairs = $x - (($x >> 1) & (<$word>::MAX / 3));
        let nibbles = (pairs & (<$word>::MAX / 5)) + ((pairs >> 2) & (<$word>::MAX / 5));
        (nibbles + (nibbles >> 4)) & (<$word>::MAX / 17)
    }};
}

/// Counts the low half, and searches the half that holds the bit.
#[inline(always)]
pub fn nth_one_by_halves<T: Halves<Half: Word>>(x: T, n: u32, nth_one: impl Fn(T::Half, u32) -> u32) -> u32 {
    let (low, high) = x.split();
    let (half, n, start) = match n.checked_sub(crate::popc(low)) {
        None => (low, n, 0),
        Some(rest) => (high, rest, T::HALF_BITS),
    };
    add_counts(start, nth_one(half, n))
}

/// Walks up the nibbles with a table of 64 bytes. `x` has `BITS` bits.
#[inline(always)]
pub fn nth_one_by_nibbles<const BITS: u32>(x: u16, n: u32) -> u32 {
    if n >= BITS {
        return BITS;
    }
    let (mut x, mut rest, mut start) = (usize::from(x), n as usize, 0);
    while start < BITS as usize {
        let bits_through = {
            #[inline(always)]
            |n: usize| usize::from(table::BITS_THROUGH_NTH_ONE.get(16 * n + x % 16))
        };
        match rest.checked_sub(bits_through(3)) {
            None => return (start + bits_through(rest) - 1) as u32,
            Some(fewer) => (x, rest, start) = (x >> 4, fewer, start + 4),
        }
    }
    BITS
}

/// Clears the lowest set bit `n` times. For more than a few, it first counts all bytes at once, and skips whole ones.
#[inline(always)]
pub fn nth_one_u32_by_clearing(mut x: u32, mut n: u32) -> u32 {
    const FEW: u32 = 6;
    let mut start = 0;
    if n >= FEW {
        let mut counts = count_bytes!(u32: x);
        while n >= counts & 15 {
            (x, n, counts, start) = (x >> 8, n - (counts & 15), counts >> 8, start + 8);
            if x == 0 {
                return u32::BITS;
            }
        }
    }
    for _ in 0..n {
        x &= x.wrapping_sub(1);
    }
    start + crate::ctz(x)
}

/// Bisects for the last position from which enough set bits remain. It suits an instruction that counts them. `x` has
/// `BITS` bits.
#[inline(always)]
pub fn nth_one_by_counting<const BITS: u32>(x: u32, n: u32) -> u32 {
    if n >= crate::popc(x) {
        return BITS;
    }
    let (needed, mut position) = (crate::popc(x) - n, 0);
    unroll!(STEP {
        if 16 >> STEP < BITS && crate::popc(x >> (position + (16 >> STEP))) >= needed {
            position += 16 >> STEP;
        }
    } 0 1 2 3 4);
    position
}

/// For each `n` under 8 and each byte, the answer.
static NTH_ONE_OF_BYTE: [[u8; 256]; 8] = {
    let (mut table, mut index) = ([[0; 256]; 8], 0);
    while index < 8 * 256 {
        table[index / 256][index % 256] = crate::soft::nth_one_u8(index as u8, index as u32 / 256) as u8;
        index += 1;
    }
    table
};

/// One look-up in 2 KiB.
#[inline(always)]
pub fn nth_one_u8_by_table(x: u8, n: u32) -> u32 {
    if n < 8 { NTH_ONE_OF_BYTE[n as usize][usize::from(x)].into() } else { 8 }
}

macro_rules! by_sums {
    ($($name:ident($word:ty);)+) => {$(
        /// Vigna's method, with no branch that depends on the bits. A multiplication leaves in each byte the count
        /// up to its end. One addition compares all of those with `n`, and a table finishes in the first that is
        /// greater.
        #[inline(always)]
        pub fn $name(x: $word, n: u32) -> u32 {
            const EACH_BYTE: $word = <$word>::MAX / 255;
            let sums = count_bytes!($word: x).wrapping_mul(EACH_BYTE);
            if n >= (sums >> (<$word>::BITS - 8)) as u32 {
                return <$word>::BITS;
            }
            let greater = (sums + <$word>::from(127 - n as u8) * EACH_BYTE) & (128 * EACH_BYTE);
            let start = greater.trailing_zeros() & (<$word>::BITS - 8);
            let rest = n.wrapping_sub(((sums << 8) >> start) as u32) % 8;
            start + nth_one_u8_by_table((x >> start) as u8, rest)
        }
    )+};
}

by_sums! {
    nth_one_u32_by_sums(u32);
    nth_one_u64_by_sums(u64);
}
