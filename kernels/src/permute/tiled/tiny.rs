//! Straight-line code for lengths at which choosing a path would cost more than the work.

use core::ptr;

use super::cache::CACHED_BYTES;
use super::tiling::mirror_byte;
use crate::simd::prefetch::LINE_BYTES;

const MAX_BITS: u32 = 5;
const MAX_PAIRS: usize = 12;
const MAX_SMALL_BYTES: usize = 32;
const MAX_ROW_BYTES: usize = 128;

/// Calls a function with `$bits`, at most [`MAX_BITS`], as a constant.
macro_rules! with_constant {
    ($bits:expr, $function:ident($($argument:expr),+)) => {
        match $bits {
            0 => $function::<T, 0>($($argument),+),
            1 => $function::<T, 1>($($argument),+),
            2 if const { max_bits::<T>() >= 2 } => $function::<T, 2>($($argument),+),
            3 if const { max_bits::<T>() >= 3 } => $function::<T, 3>($($argument),+),
            4 if const { max_bits::<T>() >= 4 } => $function::<T, 4>($($argument),+),
            MAX_BITS if const { max_bits::<T>() >= MAX_BITS } => $function::<T, MAX_BITS>($($argument),+),
            _ => debug_assert!(false, "the length does not suit"),
        }
    };
}

/// Large elements repay a call sooner, and would unroll to much code.
const fn max_bits<T>() -> u32 {
    if size_of::<T>() <= MAX_SMALL_BYTES {
        MAX_BITS
    } else if size_of::<T>() <= MAX_ROW_BYTES {
        3
    } else {
        1
    }
}

/// Whether the functions here take `2^bits` elements of `T`.
#[inline]
pub(super) fn suits<T>(bits: u32) -> bool {
    bits <= max_bits::<T>()
}

/// Whether [`rows`] takes `data` as `2^bits` rows: there is no swap, or one short one.
#[inline]
pub(super) fn suits_rows<T>(data: &[T], bits: u32) -> bool {
    bits < 2 || (bits == 2 && size_of_val(data) <= 4 * MAX_ROW_BYTES)
}

/// Whether a call of `memcpy` for each of `2^bits` rows is the fastest way: they are few, or long and cached.
#[inline]
pub(super) fn suits_rows_into<T>(data: &[T], bits: u32) -> bool {
    let bytes = size_of_val(data);
    bytes <= CACHED_BYTES && (bits <= 2 || (bits <= 4 && bytes >> bits > LINE_BYTES))
}

#[inline]
pub(super) fn rows_into<T: Copy>(source: &[T], destination: &mut [T], width: usize, bits: u32) {
    for row in 0..1 << bits {
        destination[row * width..][..width]
            .copy_from_slice(&source[mirror_byte(row, bits) * width..][..width]);
    }
}

/// # Safety
///
/// `data` has `width * 2^bits` elements, and [`suits_rows`] holds.
#[inline]
pub(super) unsafe fn rows<T>(data: &mut [T], width: usize, bits: u32) {
    debug_assert!(data.len() == width << bits && suits_rows(data, bits));
    if bits == 2 {
        let first = data.as_mut_ptr();
        // SAFETY: these are the middle two of four rows.
        unsafe { ptr::swap_nonoverlapping(first.add(width), first.add(2 * width), width) };
    }
}

/// # Safety
///
/// `data` has `2^bits` elements, and [`suits`] holds.
#[inline]
pub(super) unsafe fn in_place<T>(data: &mut [T], bits: u32) {
    // SAFETY: the constant equals `bits`.
    unsafe { with_constant!(bits, swap_all(data)) }
}

/// # Safety
///
/// Both slices have `2^bits` elements, and [`suits`] holds.
#[inline]
pub(super) unsafe fn into<T: Copy>(source: &[T], destination: &mut [T], bits: u32) {
    // SAFETY: the constant equals `bits`.
    unsafe { with_constant!(bits, gather(source, destination)) }
}

/// # Safety
///
/// [`suits`] holds.
#[inline]
pub(super) unsafe fn chunks<T>(data: &mut [T], bits: u32) {
    with_constant!(bits, swap_in_chunks(data));
}

/// # Safety
///
/// [`suits`] holds.
#[inline]
pub(super) unsafe fn chunks_into<T: Copy>(source: &[T], destination: &mut [T], bits: u32) {
    with_constant!(bits, gather_in_chunks(source, destination));
}

#[inline]
fn gather_in_chunks<T: Copy, const BITS: u32>(source: &[T], destination: &mut [T]) {
    for (from, to) in source.chunks_exact(1 << BITS).zip(destination.chunks_exact_mut(1 << BITS)) {
        // SAFETY: both have `2^BITS` elements.
        unsafe { gather::<T, BITS>(from, to) };
    }
}

#[inline]
fn swap_in_chunks<T, const BITS: u32>(data: &mut [T]) {
    for chunk in data.chunks_exact_mut(1 << BITS) {
        // SAFETY: the chunk has `2^BITS` elements.
        unsafe { swap_all::<T, BITS>(chunk) };
    }
}

/// # Safety
///
/// `data` has `2^BITS` elements.
#[inline]
unsafe fn swap_all<T, const BITS: u32>(data: &mut [T]) {
    debug_assert!(data.len() == 1 << BITS);
    let first = data.as_mut_ptr();
    let (pairs, count) = const { pairs(BITS) };
    for &(i, j) in &pairs[..count] {
        // SAFETY: the indices differ, and are below the length, `2^BITS`.
        unsafe { ptr::swap_nonoverlapping(first.add(i), first.add(j), 1) };
    }
}

/// The pairs to swap, and how many there are. The compiler unrolls a loop over these, but not a search for them.
const fn pairs(bits: u32) -> ([(usize, usize); MAX_PAIRS], usize) {
    let (mut pairs, mut count, mut index) = ([(0, 0); MAX_PAIRS], 0, 0);
    while index < 1 << bits {
        if index < mirror_byte(index, bits) {
            pairs[count] = (index, mirror_byte(index, bits));
            count += 1;
        }
        index += 1;
    }
    (pairs, count)
}

/// # Safety
///
/// Both slices have `2^BITS` elements.
#[inline]
unsafe fn gather<T: Copy, const BITS: u32>(source: &[T], destination: &mut [T]) {
    debug_assert!(source.len() == 1 << BITS && destination.len() == 1 << BITS);
    for index in 0..1 << BITS {
        // SAFETY: both indices are below the lengths, `2^BITS`.
        unsafe { *destination.get_unchecked_mut(index) = *source.get_unchecked(mirror_byte(index, BITS)) };
    }
}
