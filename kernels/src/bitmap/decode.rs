//! The ways to turn a chunk into positions.
//!
//! A loop that stops at a chunk's last bit is mispredicted about once per chunk. These write a fixed number of
//! elements instead, and the next chunk's positions overwrite the excess.

use super::position::Position;
use crate::simd::prefetch;

/// A way to write the positions of one chunk. A value proves that the processor has its instructions.
///
/// # Safety
///
/// `write` writes every position, only valid values, and keeps to its overshoot.
pub(super) unsafe trait Method: Copy {
    /// How many elements may be written past the last position.
    const OVERSHOOT: usize;

    /// Writes `base` plus the index of each set bit, from `to` on.
    ///
    /// # Safety
    ///
    /// There is room for the positions and the overshoot. For [`Counting`], `bits` is not zero.
    unsafe fn write<P: Position>(self, bits: u64, base: P, to: *mut P);
}

/// Asks for `lines` cache lines of the output, well ahead of the stores at `to`, which would wait for each.
#[cfg_attr(optimised, inline(always))]
pub(super) fn prefetch_output<P>(to: *mut P, lines: usize) {
    for line in 0..lines {
        prefetch::near(to.wrapping_byte_add(2048 + prefetch::LINE_BYTES * line));
    }
}

/// Counts trailing zeros, `STEP` positions at a time.
#[derive(Clone, Copy)]
pub(super) struct Counting<const STEP: usize>;

// SAFETY: each step starts with a position.
unsafe impl<const STEP: usize> Method for Counting<STEP> {
    const OVERSHOOT: usize = STEP - 1;

    #[cfg_attr(optimised, inline(always))]
    unsafe fn write<P: Position>(self, mut bits: u64, base: P, mut to: *mut P) {
        debug_assert!(bits != 0);
        prefetch_output(to, usize::from(STEP > 2));
        loop {
            for _ in 0..STEP {
                // SAFETY: the step ends within the overshoot.
                unsafe {
                    to.write(base.plus(bits.trailing_zeros() as usize));
                    to = to.add(1);
                }
                bits &= bits.wrapping_sub(1);
            }
            if bits == 0 {
                return;
            }
        }
    }
}

/// A vector unit that widens bytes to positions. A value proves that the processor has it.
pub(super) trait Widen: Copy {
    /// Writes `base + offset + index` for each of `indices`. No `offset + index` reaches 64.
    ///
    /// # Safety
    ///
    /// `to` has room for eight.
    unsafe fn store_eight<P: Position>(self, indices: &[u8; 8], offset: u8, base: P, to: *mut P);
}

/// The set bits of each byte.
struct ByteTable {
    /// Padded with zeros.
    indices: [[u8; 8]; 256],
    /// SSSE3 comes without `popcnt`.
    counts: [u8; 256],
}

static BYTES: ByteTable = {
    let mut table = ByteTable { indices: [[0; 8]; 256], counts: [0; 256] };
    let mut byte = 0;
    while byte < 256 {
        let mut bits = byte;
        while bits != 0 {
            table.indices[byte][table.counts[byte] as usize] = bits.trailing_zeros() as u8;
            table.counts[byte] += 1;
            bits &= bits - 1;
        }
        byte += 1;
    }
    table
};

/// Looks up each byte's positions, and stores all eight slots as vectors. It prefetches room for `USUAL` of them.
#[derive(Clone, Copy)]
pub(super) struct ByTable<U, const USUAL: usize>(pub(super) U);

// SAFETY: each store starts no later than the end of the positions.
unsafe impl<U: Widen, const USUAL: usize> Method for ByTable<U, USUAL> {
    const OVERSHOOT: usize = 8;

    #[cfg_attr(optimised, inline(always))]
    unsafe fn write<P: Position>(self, bits: u64, base: P, mut to: *mut P) {
        prefetch_output(to, (USUAL * size_of::<P>()).div_ceil(prefetch::LINE_BYTES));
        for index in 0..8 {
            let byte = usize::from((bits >> (8 * index)) as u8);
            // SAFETY: `to` is at most the end of the positions, so eight more are within the overshoot.
            unsafe {
                self.0.store_eight(&BYTES.indices[byte], 8 * index, base, to);
                to = to.add(BYTES.counts[byte].into());
            }
        }
    }
}
