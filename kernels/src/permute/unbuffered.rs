//! The path for microcontrollers and GPU threads: no buffer, no table and no panic.
//!
//! Everything is inlinable, so that a constant length folds.

use core::ptr;

use super::pairs::{SwapPairs, mirror};

/// Permutes `data`.
///
/// # Safety
///
/// `data` has `2^bits` elements.
#[inline]
pub unsafe fn in_place<T>(data: &mut [T], bits: u32) {
    // SAFETY: the elements are `2^bits` rows of one.
    unsafe { rows(data, 1, bits) }
}

/// Writes the permutation of `source` to `destination`.
///
/// # Safety
///
/// Both have `2^bits` elements.
#[inline]
pub unsafe fn into<T: Copy>(source: &[T], destination: &mut [T], bits: u32) {
    for (index, to) in destination.iter_mut().enumerate() {
        // SAFETY: a mirrored index is below `2^bits`.
        *to = unsafe { *source.get_unchecked(mirror(index, bits)) };
    }
}

/// Permutes the rows of `data`.
///
/// # Safety
///
/// `data` has `width * 2^bits` elements.
#[inline]
pub unsafe fn rows<T>(data: &mut [T], width: usize, bits: u32) {
    let first = data.as_mut_ptr();
    for (i, j) in SwapPairs::new(bits) {
        // SAFETY: `i` and `j` are different rows, both below `2^bits`.
        unsafe { ptr::swap_nonoverlapping(first.add(i * width), first.add(j * width), width) };
    }
}

/// Permutes each chunk of `2^bits` elements.
///
/// # Safety
///
/// `2^bits` fits a `usize` and divides the length of `data`.
#[inline]
pub unsafe fn chunks<T>(mut data: &mut [T], bits: u32) {
    while let Some((chunk, rest)) = data.split_at_mut_checked(1 << bits) {
        // SAFETY: the chunk has `2^bits` elements.
        unsafe { in_place(chunk, bits) };
        data = rest;
    }
}
