//! Turns words into positions on units that cannot compress bytes.
//!
//! A loop that stops at a word's last bit is mispredicted about once per word. These write a fixed number of
//! elements instead, and the next word's positions overwrite the excess.

use core::ptr;

use super::position::Position;
use super::queue::{Batch, Decode, prefetch_output};

/// The most elements written past the last position.
const OVERSHOOT: usize = 11;

/// A vector unit that widens bytes to positions. A value proves that the processor has it.
pub(super) trait Widen: Copy {
    /// Writes `base + offset + index` for each of `indices`. No `offset + index` reaches 64.
    ///
    /// # Safety
    ///
    /// `to` has room for eight.
    unsafe fn store_eight<P: Position>(self, indices: &[u8; 8], offset: u8, base: usize, to: *mut P);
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

// SAFETY: each method advances by the count of ones, and writes at most one step past it.
unsafe impl<U: Widen> Decode for U {
    const OVERSHOOT: usize = OVERSHOOT;

    #[inline(always)]
    unsafe fn decode<P: Position>(self, batch: Batch<'_>, to: *mut P) -> *mut P {
        // SAFETY: the caller vouches for the room.
        unsafe {
            // The step is about two standard deviations above the mean, so few words need a second one.
            match batch.density {
                0..20 => by_counting::<P, 2>(batch, to),
                20..40 => by_counting::<P, 4>(batch, to),
                40..64 => by_counting::<P, 7>(batch, to),
                64..112 => by_counting::<P, OVERSHOOT>(batch, to),
                _ => by_table(self, batch, to),
            }
        }
    }
}

/// Counts trailing zeros, `STEP` positions at a time.
#[inline(always)]
unsafe fn by_counting<P: Position, const STEP: usize>(batch: Batch<'_>, mut to: *mut P) -> *mut P {
    const { assert!(STEP <= OVERSHOOT) };
    for (&(mut word), base) in batch.entries() {
        prefetch_output(to, 1);
        let mut slot = to;
        // SAFETY: a step starts no later than the end of the positions, so it ends within the overshoot.
        unsafe {
            to = to.add(word.count_ones() as usize);
            loop {
                for _ in 0..STEP {
                    slot.write(P::truncate(base.wrapping_add(word.trailing_zeros() as usize)));
                    slot = slot.add(1);
                    word &= word.wrapping_sub(1);
                }
                if word == 0 {
                    break;
                }
            }
        }
    }
    to
}

/// Looks up each byte's positions, and stores all eight slots as vectors.
#[inline(always)]
unsafe fn by_table<P: Position>(unit: impl Widen, batch: Batch<'_>, mut to: *mut P) -> *mut P {
    for (word, base) in batch.entries() {
        // A full word's 64 positions take this many lines.
        prefetch_output(to, size_of::<P>());
        // SAFETY: a word is eight bytes. Loading each takes fewer instructions than shifting it out.
        let bytes = unsafe { &*ptr::from_ref(word).cast::<[u8; 8]>() };
        for index in 0..8 {
            let byte = usize::from(bytes[usize::from(index)]);
            // SAFETY: `to` is at most the end of the positions, so eight more are within the overshoot.
            unsafe {
                unit.store_eight(&BYTES.indices[byte], 8 * index, base, to);
                to = to.add(BYTES.counts[byte].into());
            }
        }
    }
    to
}
