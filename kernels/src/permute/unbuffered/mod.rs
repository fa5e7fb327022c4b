//! The path for microcontrollers and GPU threads: no buffer, no table and no panic.

mod order;
#[cfg(mcu)]
mod squares;

use order::{for_each_pair, for_each_quartet};

if_target!(swaps_by_lanes {
    mod lanes;
    pub(super) use lanes::swap;
    use lanes::swap_runs;
} else {
    use core::ptr::swap_nonoverlapping as swap_runs;
    pub(super) use super::pairs::swap;
});

/// Permutes the elements.
///
/// # Safety
///
/// `data` has `2^bits` elements.
#[cfg_attr(not(mcu), inline)]
// So that a constant length drops the loop for short data, in the smallest builds too.
#[cfg_attr(mcu, inline(always))]
pub unsafe fn in_place<T>(data: &mut [T], bits: u32) {
    #[cfg(mcu)]
    // SAFETY: the length is a power of two.
    if unsafe { squares::try_permute(data) } {
        return;
    }
    let first = data.as_mut_ptr();
    for_each_pair(
        data.len(),
        bits,
        #[inline(always)]
        |i, j| {
            // SAFETY: `i` and `j` are different elements. `ptr::swap` would put a whole element on the stack.
            let (a, b) = unsafe { (&mut *first.add(i), &mut *first.add(j)) };
            swap(a, b);
        },
    );
}

/// Writes the permuted elements of `source` to `destination`.
///
/// # Safety
///
/// Both have `2^bits` elements.
#[inline]
pub unsafe fn into<T: Copy>(source: &[T], destination: &mut [T], bits: u32) {
    let (len, from, to) = (source.len(), source.as_ptr(), destination.as_mut_ptr());
    // SAFETY: both indices are below `len`, and the slices cannot overlap.
    let copy = |i: usize, j: usize| unsafe { to.add(i).copy_from_nonoverlapping(from.add(j), 1) };
    if len < 4 {
        // Each index is its own mirror image.
        copy(0, 0);
        return copy(len - 1, len - 1);
    }
    for_each_quartet(len, bits, |i, j, half| {
        copy(i, j);
        copy(i + 1, j + half);
        copy(i + half, j + 1);
        copy(i + half + 1, j + half + 1);
    });
}

/// Permutes the rows.
///
/// # Safety
///
/// `data` has `width * 2^bits` elements.
#[inline]
pub unsafe fn rows<T>(data: &mut [T], width: usize, bits: u32) {
    let first = data.as_mut_ptr();
    // Interleaved complex numbers are rows of two, and take the routines for small elements.
    if const { cfg!(all(mcu, target_pointer_width = "32")) && size_of::<T>() <= 4 } && width == 2 {
        // SAFETY: the data is `2^bits` pairs.
        return unsafe {
            in_place(core::slice::from_raw_parts_mut(first.cast::<[T; 2]>(), data.len() / 2), bits)
        };
    }
    for_each_pair(1 << bits, bits, |i, j| {
        // SAFETY: `i` and `j` are different rows, both below `2^bits`.
        unsafe { swap_runs(first.add(i * width), first.add(j * width), width) };
    });
}

/// Permutes each chunk of `2^bits` elements.
///
/// # Safety
///
/// `2^bits` fits a `usize`.
#[inline]
pub unsafe fn chunks<T>(mut data: &mut [T], bits: u32) {
    while let Some((chunk, rest)) = data.split_at_mut_checked(1 << bits) {
        // SAFETY: the chunk has `2^bits` elements.
        unsafe { in_place(chunk, bits) };
        data = rest;
    }
}

/// Writes the permuted rows of `source` to `destination`.
///
/// # Safety
///
/// Both have `width * 2^bits` elements, and `bits` is at least 2.
#[inline]
pub unsafe fn rows_into<T: Copy>(source: &[T], destination: &mut [T], width: usize, bits: u32) {
    debug_assert!(bits >= 2 && source.len() == width << bits && destination.len() == source.len());
    let (from, to) = (source.as_ptr(), destination.as_mut_ptr());
    for row in 0..1 << bits {
        // SAFETY: both rows are below `2^bits`, and the slices cannot overlap.
        unsafe {
            to.add(row * width)
                .copy_from_nonoverlapping(from.add(super::pairs::mirror(row, bits) * width), width)
        };
    }
}

/// Writes the permutation of each chunk of `2^bits` elements of `source` to `destination`.
///
/// # Safety
///
/// `2^bits` fits a `usize`.
#[inline]
pub unsafe fn chunks_into<T: Copy>(mut source: &[T], mut destination: &mut [T], bits: u32) {
    while let (Some(from), Some(to)) =
        (source.split_at_checked(1 << bits), destination.split_at_mut_checked(1 << bits))
    {
        // SAFETY: both chunks have `2^bits` elements.
        unsafe { into(from.0, to.0, bits) };
        (source, destination) = (from.1, to.1);
    }
}
