//! A short permutation of constant length, with no loop. On an array in registers it is only a renaming.

use super::pairs::swap;
use crate::soft::{brev_low_usize, ctz_usize};

const MAX_LEN: usize = 64;
/// More than a GPU thread's registers hold. Beyond it a desktop's vectors are faster.
const MAX_BYTES: usize = 1024;

/// Whether an array of `len` elements is best permuted here. This code reaches no vector unit, which cuda-oxide
/// would refuse. Firmware keeps its loop, which takes less flash.
pub(super) const fn suits<T>(len: usize) -> bool {
    cfg!(target_pointer_width = "64") && len <= MAX_LEN && len * size_of::<T>() <= MAX_BYTES
}

/// # Safety
///
/// `data` has `LEN` elements, which is 0 or a power of two up to [`MAX_LEN`].
#[inline(always)]
pub(super) unsafe fn in_place<T, const LEN: usize>(data: &mut [T]) {
    debug_assert!(data.len() == LEN && LEN <= MAX_LEN);
    let first = data.as_mut_ptr();
    unroll!(INDEX in 0..64 => {
        if const { INDEX < mirror(INDEX, LEN) } {
            // SAFETY: the two indices differ, and are below the length.
            unsafe { exchange(first, INDEX, const { mirror(INDEX, LEN) }) };
        }
    });
}

/// Where element `index` of `len` goes. Past the end, it stays.
const fn mirror(index: usize, len: usize) -> usize {
    if index < len { brev_low_usize(index, ctz_usize(len)) } else { index }
}

/// # Safety
///
/// `i` and `j` are different elements of one slice.
#[cfg_attr(not(unoptimised), inline(always))]
unsafe fn exchange<T>(first: *mut T, i: usize, j: usize) {
    // SAFETY: the caller's condition.
    let (one, other) = unsafe { (&mut *first.add(i), &mut *first.add(j)) };
    swap(one, other);
}
