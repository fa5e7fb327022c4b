//! Turns words into positions on units that cannot compress bytes.
//!
//! A loop that stops at a word's last bit is mispredicted about once per word. These write a fixed number of
//! elements instead, and the next word's positions overwrite the excess.

use super::api::Position;
use super::vector::Batch;

/// The most elements written past the last position.
pub(super) const OVERSHOOT: usize = 8;

/// For each byte, the indices of its set bits, padded with zeros.
pub(super) static BIT_INDICES: [[u8; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut byte = 0;
    while byte < table.len() {
        let (mut bits, mut slot) = (byte, 0);
        while bits != 0 {
            table[byte][slot] = bits.trailing_zeros() as u8;
            bits &= bits - 1;
            slot += 1;
        }
        byte += 1;
    }
    table
};

/// For each byte, its number of set bits. SSSE3 comes without `popcnt`.
static BIT_COUNTS: [u8; 256] = {
    let mut table = [0; 256];
    let mut byte = 0;
    while byte < table.len() {
        table[byte] = byte.count_ones() as u8;
        byte += 1;
    }
    table
};

/// Writes the positions in `batch` from `to` on, and gives their end.
///
/// # Safety
///
/// There is room for the positions and [`OVERSHOOT`] more.
#[inline(always)]
pub(super) unsafe fn by_density<P: Position>(batch: Batch<'_>, to: *mut P) -> *mut P {
    // SAFETY: the caller vouches for the room.
    unsafe {
        match batch.density {
            0..20 => by_counting::<P, 2>(batch, to),
            20..40 => by_counting::<P, 4>(batch, to),
            40..64 => by_counting::<P, 7>(batch, to),
            _ => by_table(batch, to),
        }
    }
}

/// Counts trailing zeros, `STEP` positions at a time.
#[inline(always)]
unsafe fn by_counting<P: Position, const STEP: usize>(batch: Batch<'_>, mut to: *mut P) -> *mut P {
    const { assert!(STEP <= OVERSHOOT) };
    for (mut word, base) in batch.entries() {
        let mut slot = to;
        // SAFETY: a step starts at a position of this word, so it ends within the overshoot.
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
unsafe fn by_table<P: Position>(batch: Batch<'_>, mut to: *mut P) -> *mut P {
    for (word, mut base) in batch.entries() {
        for byte in word.to_le_bytes().map(usize::from) {
            let positions = BIT_INDICES[byte].map(|index| P::truncate(base.wrapping_add(index.into())));
            // SAFETY: `to` is at most the end of the positions, so eight more are within the overshoot.
            unsafe {
                to.cast::<[P; OVERSHOOT]>().write(positions);
                to = to.add(BIT_COUNTS[byte].into());
            }
            base = base.wrapping_add(8);
        }
    }
    to
}
