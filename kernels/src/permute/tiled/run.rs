//! Runs a permutation on a level. No function takes an empty slice or zero-sized elements, and each
//! asks for the level only if the data is too long for straight-line code.

use super::job::Job;
use super::method::{copy_elements, swap_elements, swap_rows};
use super::{cache, tiny};
use crate::simd::Level;

/// Permutes the elements.
///
/// # Safety
///
/// `data` has `2^bits` elements.
#[inline]
pub unsafe fn in_place<T>(level: impl Fn() -> Level, data: &mut [T], bits: u32) {
    // SAFETY: the caller's conditions are those of both functions.
    unsafe {
        if tiny::suits::<T>(bits) {
            tiny::in_place(data, bits)
        } else {
            swap_elements::<T>(level(), &Job::in_place(data, 1, bits))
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
    // SAFETY: the caller's conditions are those of both functions.
    unsafe {
        if tiny::suits::<T>(bits) {
            tiny::into(source, destination, bits);
        } else {
            copy_elements::<T>(level(), &Job::copy(source, destination, bits));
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
    // SAFETY: the caller's conditions are those of both functions.
    unsafe {
        if tiny::suits_rows(data, bits) {
            tiny::rows(data, width, bits)
        } else {
            swap_rows(level(), &Job::in_place(data, width, bits))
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
    /// A large batch is fetched in pieces of a chunk, or of about this size if that is more.
    const PIECE_BYTES: usize = 1024;
    /// The processor's own prefetcher follows shorter chunks, and fetching a longer one would stall the work.
    const CHUNK_BYTES: core::ops::RangeInclusive<usize> = 512..=8192;
    /// How far past a piece the fetching starts.
    const LEAD_BYTES: usize = 2048;

    let prefetches =
        bits > 1 && size_of_val(data) > cache::NEAR_BYTES && CHUNK_BYTES.contains(&(size_of::<T>() << bits));
    let piece_len = if prefetches {
        (PIECE_BYTES / size_of::<T>()).max(1).next_multiple_of(1 << bits)
    } else {
        data.len()
    };
    for piece in data.chunks_mut(piece_len) {
        if prefetches {
            cache::prefetch(
                piece.as_ptr_range().end.cast::<u8>().wrapping_add(LEAD_BYTES),
                size_of_val(piece),
            );
        }
        // SAFETY: `2^bits` divides the length of each piece.
        unsafe {
            if tiny::suits::<T>(bits) {
                tiny::chunks(piece, bits)
            } else {
                swap_elements::<T>(level(), &Job::in_place(piece, 1, bits))
            }
        }
    }
}
