//! Runs a permutation on a level. No function takes an empty slice or zero-sized elements, and each
//! asks for the level only if the data is too long for straight-line code.

use super::job::Job;
use super::method::{copying, swapping, swapping_elements};
use super::tiny;
use crate::permute::unbuffered;
use crate::simd::Level;
use crate::simd::prefetch::LINE_BYTES;

/// Up to this size, elements of more than a line gain more from a size that the compiler knows than from tiles.
const GATHERED_BYTES: usize = 512 << 10;

/// Permutes the elements.
///
/// # Safety
///
/// `data` has `2^bits` elements.
#[inline]
pub unsafe fn in_place<T>(level: impl Fn() -> Level, data: &mut [T], bits: u32) {
    debug_assert!(data.len() == 1 << bits);
    // SAFETY: the caller's conditions are those of both functions.
    unsafe {
        if tiny::suits::<T>(bits) {
            tiny::in_place(data, bits)
        } else {
            (const { swapping_elements(size_of::<T>()) })(level(), &Job::in_place(data, 1, bits))
        }
    }
}

/// Writes the permuted elements of `source` to `destination`.
///
/// # Safety
///
/// Both have `2^bits` elements.
#[inline]
pub unsafe fn into<T: Copy>(level: impl Fn() -> Level, source: &[T], destination: &mut [T], bits: u32) {
    debug_assert!(source.len() == 1 << bits && destination.len() == 1 << bits);
    // SAFETY: the caller's conditions are those of both functions.
    unsafe {
        if tiny::suits::<T>(bits) {
            tiny::into(source, destination, bits);
        } else if size_of::<T>() > LINE_BYTES && size_of_val(source) <= GATHERED_BYTES {
            unbuffered::into(source, destination, bits);
        } else {
            (const { copying(size_of::<T>()) })(level(), &Job::copy(source, destination, 1, bits));
        }
    }
}

/// Permutes the rows.
///
/// # Safety
///
/// `data` has `width * 2^bits` elements.
#[inline]
pub unsafe fn rows<T>(level: impl Fn() -> Level, data: &mut [T], width: usize, bits: u32) {
    debug_assert!(data.len() == width << bits);
    // SAFETY: the caller's conditions are those of both functions.
    unsafe {
        if tiny::suits_rows(data, bits) {
            tiny::rows(data, width, bits)
        } else {
            swapping(width * size_of::<T>())(level(), &Job::in_place(data, width, bits))
        }
    }
}

/// Writes the permuted rows of `source` to `destination`.
///
/// # Safety
///
/// Both have `width * 2^bits` elements, and `bits` is at least 2.
#[inline]
pub unsafe fn rows_into<T: Copy>(
    level: impl Fn() -> Level,
    source: &[T],
    destination: &mut [T],
    width: usize,
    bits: u32,
) {
    debug_assert!(bits >= 2 && source.len() == width << bits && destination.len() == source.len());
    if tiny::suits_rows_into(source, bits) {
        return tiny::rows_into(source, destination, width, bits);
    }
    // SAFETY: the caller's conditions.
    unsafe { copying(width * size_of::<T>())(level(), &Job::copy(source, destination, width, bits)) }
}

/// Writes the permutation of each chunk of `2^bits` elements of `source` to `destination`.
///
/// # Safety
///
/// The lengths are equal, and `2^bits` divides them.
#[inline]
pub unsafe fn chunks_into<T: Copy>(
    level: impl Fn() -> Level,
    source: &[T],
    destination: &mut [T],
    bits: u32,
) {
    debug_assert!(source.len() == destination.len() && source.len().is_multiple_of(1 << bits));
    // SAFETY: the caller's conditions are those of both functions.
    unsafe {
        if tiny::suits::<T>(bits) {
            tiny::chunks_into(source, destination, bits);
        } else {
            (const { copying(size_of::<T>()) })(level(), &Job::copy(source, destination, 1, bits));
        }
    }
}

/// Permutes each chunk of `2^bits` elements.
///
/// # Safety
///
/// `2^bits` divides the length of `data`.
#[inline]
pub unsafe fn chunks<T>(level: impl Fn() -> Level, data: &mut [T], bits: u32) {
    debug_assert!(data.len().is_multiple_of(1 << bits));
    // SAFETY: the caller's conditions are those of both functions.
    unsafe {
        if tiny::suits::<T>(bits) {
            tiny::chunks(data, bits)
        } else {
            (const { swapping_elements(size_of::<T>()) })(level(), &Job::in_place(data, 1, bits))
        }
    }
}
