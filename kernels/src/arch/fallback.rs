//! The software algorithms that microcontrollers choose from. They compile everywhere, so that the host can
//! prove them.

pub use super::halves::*;
use super::opaque::opaque;
use super::table::{self, SEAL};

/// Adds two bit counts in one register, where a `u32` would take two or four.
#[inline(always)]
pub(super) fn add_counts(a: u32, b: u32) -> u32 {
    if cfg!(target_arch = "avr") {
        (a as u8).wrapping_add(b as u8).into()
    } else {
        (a as usize).wrapping_add(b as usize) as u32
    }
}

/// Counts in the low half, unless it is zero.
#[inline(always)]
pub fn ctz_by_halves<T: Halves>(x: T, ctz: impl Fn(T::Half) -> u32) -> u32 {
    let (low, high) = x.split();
    if low != T::Half::default() { ctz(low) } else { add_counts(ctz(high), T::HALF_BITS) }
}

/// Counts in the high half, unless it is zero.
#[inline(always)]
pub fn clz_by_halves<T: Halves>(x: T, clz: impl Fn(T::Half) -> u32) -> u32 {
    let (low, high) = x.split();
    if high != T::Half::default() { clz(high) } else { add_counts(clz(low), T::HALF_BITS) }
}

/// One look-up in 256 bytes.
#[inline(always)]
pub fn brev_u8_by_table(x: u8) -> u8 {
    table::REVERSED_BYTE.get(x.into())
}

/// Two look-ups in 16 bytes.
#[inline(always)]
pub fn brev_u8_by_nibbles(x: u8) -> u8 {
    (table::REVERSED_NIBBLE.get((x & 15).into()) << 4) | table::REVERSED_NIBBLE.get((x >> 4).into())
}

/// Knuth's reversal: a rotation and three exchanges, one step fewer than the usual ladder.
#[inline(always)]
pub fn brev_u32_by_exchanges(x: u32) -> u32 {
    #[inline(always)]
    fn exchange(x: u32, distance: u32, mask: u32) -> u32 {
        let differing = (x ^ (x >> distance)) & mask;
        x ^ (differing | (differing << distance))
    }
    exchange(exchange(exchange(x.rotate_left(15), 10, 0x003f_801f), 4, 0x0e03_8421), 2, 0x2248_8842)
}

/// One look-up in 256 bytes.
#[inline(always)]
pub fn ctz_u8_by_table(x: u8) -> u32 {
    table::CTZ_OF_BYTE.get(x.into()).into()
}

/// One test and a look-up in 16 bytes.
#[inline(always)]
pub fn ctz_u8_by_nibbles(x: u8) -> u32 {
    if x & 15 != 0 { ctz_of_nibble(x & 15) } else { add_counts(ctz_of_nibble(x >> 4), 4) }
}

#[inline(always)]
fn ctz_of_nibble(nibble: u8) -> u32 {
    table::CTZ_OF_NIBBLE.get(nibble.into()).into()
}

#[inline(always)]
fn clz_of_nibble(nibble: usize) -> u32 {
    table::CLZ_OF_NIBBLE.get(nibble).into()
}

/// Seal's hash of the lowest set bit, and a look-up in 64 bytes.
#[inline(always)]
pub fn ctz_u32_by_multiplying(x: u32) -> u32 {
    unhash(opaque(x & x.wrapping_neg()).wrapping_mul(SEAL))
}

/// [`ctz_u32_by_multiplying`] for processors with no multiplier.
#[inline(always)]
pub fn ctz_u32_by_shifting(x: u32) -> u32 {
    let bit = x & x.wrapping_neg();
    let times_17 = opaque(bit.wrapping_add(opaque(bit << 4)));
    let times_17_65 = opaque(times_17.wrapping_add(opaque(times_17 << 6)));
    unhash(opaque(times_17_65 << 16).wrapping_sub(times_17_65))
}

#[inline(always)]
fn unhash(product: u32) -> u32 {
    table::CTZ_OF_HASH.get((product >> 26) as usize).into()
}

/// One test and a look-up in 16 bytes.
#[inline(always)]
pub fn clz_u8_by_nibbles(x: u8) -> u32 {
    if x >> 4 != 0 { clz_of_nibble((x >> 4).into()) } else { add_counts(clz_of_nibble(x.into()), 4) }
}

/// Finds the highest nibble that is not zero by bisection, then looks it up in 16 bytes. `x` has `BITS` bits.
#[inline(always)]
pub fn clz_by_bisection<const BITS: u32>(mut x: u32) -> u32 {
    let mut skipped = BITS - 4;
    unroll!(STEP {
        if (STEP as u32) < BITS && x >> STEP != 0 {
            // A branch is shorter than the selects that LLVM would make of it.
            x = opaque(x >> STEP);
            skipped -= STEP as u32;
        }
    } 16 8 4);
    skipped + clz_of_nibble(x as usize)
}
