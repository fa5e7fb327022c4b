//! Reverses narrow elements a register at a time, on a 32-bit microcontroller.

use super::op::Op;
use super::run::Each;
use crate::Word;
use crate::arch::{REVERSES_IN_HARDWARE, opaque};
use crate::simd::Generic;
use crate::word::Primitive;

const WORD: usize = size_of::<usize>();
/// A Cortex-M0 indexes the byte table as it loads from it, which takes fewer instructions than masks do.
const TABLE_IS_FASTER: bool = cfg!(all(feature = "tables", mcu = "arm_baseline"));
const MOVES_UNALIGNED_WORDS: bool = cfg!(mcu = "arm_mainline");

impl Each for Generic {
    #[inline(always)]
    unsafe fn try_run<O: Op, T: Word>(
        self,
        source: *const T,
        destination: *mut T,
        bytes: usize,
        _: bool,
    ) -> bool {
        let aligned_alike =
            MOVES_UNALIGNED_WORDS || (source.addr() ^ destination.addr()).is_multiple_of(WORD);
        // Unless the build is for size, the compiler unrolls the caller's loop of look-ups by itself.
        let gains = if TABLE_IS_FASTER { cfg!(for_size) } else { aligned_alike };
        let suits = O::REVERSES && size_of::<T>() < WORD && gains;
        if suits {
            // SAFETY: the caller's promise, and the alignments are checked.
            unsafe { reverse_each(source, destination, bytes) };
        }
        suits
    }
}

/// Goes by elements up to the first whole word and after the last, and by words between.
///
/// # Safety
///
/// As for [`Each::try_run`]. Unless [`MOVES_UNALIGNED_WORDS`] or [`TABLE_IS_FASTER`], both are equally far from a word's
/// boundary.
#[inline(always)]
unsafe fn reverse_each<T: Word>(mut source: *const T, mut destination: *mut T, mut bytes: usize) {
    // SAFETY: each access is within the bytes that are left. Integers have no invalid values.
    unsafe {
        while !MOVES_UNALIGNED_WORDS
            && !TABLE_IS_FASTER
            && !destination.addr().is_multiple_of(WORD)
            && bytes != 0
        {
            *destination = (*source).brev();
            // Hiding the count keeps these short loops from being unrolled.
            (source, destination, bytes) =
                (source.add(1), destination.add(1), opaque(bytes - size_of::<T>()));
        }
        let end_of_words = destination.byte_add(bytes / WORD * WORD);
        while destination != end_of_words {
            let (from, to) = (source.cast::<usize>(), destination.cast::<usize>());
            if TABLE_IS_FASTER {
                unroll!(AT {
                    if (AT + 1) * size_of::<T>() <= WORD {
                        *destination.add(AT) = (*source.add(AT)).brev();
                    }
                } 0 1 2 3);
            } else if MOVES_UNALIGNED_WORDS {
                to.write_unaligned(reverse_lanes::<T>(from.read_unaligned()));
            } else {
                *to = reverse_lanes::<T>(*from);
            }
            (source, destination) = (source.byte_add(WORD), destination.byte_add(WORD));
        }
        bytes %= WORD;
        while bytes != 0 {
            *destination = (*source).brev();
            (source, destination, bytes) =
                (source.add(1), destination.add(1), opaque(bytes - size_of::<T>()));
        }
    }
}

/// Reverses each `T`, of one byte or two, within `word`.
#[inline(always)]
fn reverse_lanes<T: Word>(word: usize) -> usize {
    if REVERSES_IN_HARDWARE {
        return if T::WIDTH == 8 { word.brev().swap_bytes() } else { word.brev().rotate_left(16) };
    }
    let swap_groups = {
        #[inline(always)]
        |x: usize, bits: u32| {
            let low_groups = usize::MAX / ((1 << bits) + 1);
            opaque(((x & low_groups) << bits) | ((x >> bits) & low_groups))
        }
    };
    let word = if T::WIDTH == 8 { word } else { swap_groups(word, 8) };
    swap_groups(swap_groups(swap_groups(word, 4), 2), 1)
}
