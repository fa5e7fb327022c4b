//! Permutes small elements in place on a microcontroller, with no table.
//!
//! The data is four rows, and a square is the same four columns of each. The permutation takes a square to one other
//! square, so one reversal of an index settles sixteen elements, whose offsets fit in the instructions. The routines
//! take the length at run time, so that all lengths and callers share one copy.

#[cfg(target_arch = "arm")]
mod arm;
mod pair;
mod singly;
#[cfg(target_arch = "arm")]
mod thumb;

use super::lanes::Unaligned;

const WORD: usize = size_of::<usize>();

/// A second routine for data that happens to be word-aligned would take uncompressed RISC-V past 512 bytes.
const AFFORDS_TWO_ROUTINES: bool = cfg!(any(feature = "tables", target_feature = "c", not(mcu = "riscv32")));

/// Permutes `data` if it has at least one square, of elements that are one or two lanes. Says whether it did.
///
/// # Safety
///
/// The length is a power of two.
#[cfg_attr(not(any(unoptimised, debug_assertions)), inline(always))]
pub unsafe fn try_permute<T>(data: &mut [T]) -> bool {
    let (size, align) = (size_of::<T>(), align_of::<T>());
    if const { !size_of::<T>().is_power_of_two() || size_of::<T>() > 2 * WORD } || data.len() < 16 {
        return false;
    }
    let (first, pitch) = (data.as_mut_ptr().cast::<u8>(), size_of_val(data) / 4);
    // SAFETY: in each case the data is aligned for the lane, which is no wider than an element.
    unsafe {
        if size >= WORD && (align >= WORD || cfg!(mcu = "avr")) {
            permute::<T, usize>(first, pitch);
        } else if size >= WORD && cfg!(mcu = "arm_mainline") {
            permute::<T, Unaligned>(first, pitch);
        } else if size >= WORD
            && (AFFORDS_TWO_ROUTINES || size > 2 * align)
            && first.addr().is_multiple_of(WORD)
        {
            permute::<T, usize>(first, pitch);
        } else if size > 2 * align {
            return false;
        } else if align == 2 {
            permute::<T, u16>(first, pitch);
        } else {
            permute::<T, u8>(first, pitch);
        }
    }
    true
}

/// # Safety
///
/// As for [`singly::permute`].
#[cfg_attr(not(any(unoptimised, debug_assertions)), inline(always))]
unsafe fn permute<T, L>(first: *mut u8, pitch: usize) {
    #[cfg(target_arch = "arm")]
    if arm::suits::<T, L>() {
        // SAFETY: the caller's promise.
        return unsafe { arm::permute::<T, L>(first, pitch) };
    }
    // SAFETY: the caller's promise.
    unsafe { singly::permute::<T, L>(first, pitch) }
}
