//! The method for lengths at which making a plan would cost more than the work.
//!
//! It is compiled in the caller's crate, for the element's type, as straight-line code. Eight elements are two swaps:
//!
//! ```text
//! 0 1 2 3 4 5 6 7
//!   ^---|-^   |
//!       ^-----^
//! ```

use core::ptr;

use super::job::Job;
use super::plan::tiny_bits;
use super::tile::mirror_byte;
use crate::permute::straight;

/// Does `count` permutations, or all of the job if that is `None`.
///
/// # Safety
///
/// The job is undivided, and in place if and only if `SWAP`. Its items are elements of `T`, and its bits are at most
/// [`tiny_bits`].
#[inline(always)]
pub(super) unsafe fn elements<T, const SWAP: bool>(job: &Job, count: Option<usize>) {
    unroll!(BITS {
        if const { BITS as u32 <= tiny_bits(size_of::<T>()) } && job.bits == BITS as u32 {
            let count = count.unwrap_or((job.total_bytes / size_of::<T>()) >> BITS);
            // SAFETY: the constant is the length.
            return unsafe { each_chunk::<T, SWAP, { 1 << BITS }>(job.source.cast(), job.destination.cast(), count) };
        }
    } 0 1 2 3 4 5);
    debug_assert!(false, "the length is not tiny");
}

/// # Safety
///
/// Both have `count * LEN` elements. They are the same if `SWAP`, and otherwise apart and `Copy`.
#[cfg_attr(not(unoptimised), inline(always))]
unsafe fn each_chunk<T, const SWAP: bool, const LEN: usize>(
    source: *const T,
    destination: *mut T,
    count: usize,
) {
    for first in (0..count).map(|chunk| chunk * LEN) {
        // SAFETY: the caller's conditions.
        unsafe {
            let chunk = &mut *destination.add(first).cast::<[T; LEN]>();
            if SWAP { straight::in_place::<T, LEN>(chunk) } else { gather(&*source.add(first).cast(), chunk) }
        }
    }
}

/// As arguments, the arrays tell the compiler that they are apart, so that it can use vectors.
///
/// # Safety
///
/// `T` is `Copy`.
#[inline]
unsafe fn gather<T, const LEN: usize>(source: &[T; LEN], destination: &mut [T; LEN]) {
    for index in 0..LEN {
        let from = source.as_ptr().wrapping_add(mirror_byte(index, const { LEN.ilog2() }));
        // SAFETY: both indices are below `LEN`. Unoptimised, an assignment would pass the element through the stack.
        unsafe { ptr::copy_nonoverlapping(from, destination.as_mut_ptr().add(index), 1) };
    }
}

/// Moves each of `2^bits` rows by itself.
///
/// # Safety
///
/// The job is one undivided permutation of at most 256 rows of `width` elements, in place if and only if `SWAP`.
#[inline(always)]
pub(super) unsafe fn rows<T, const SWAP: bool>(job: &Job, width: usize) {
    let row = |start: *mut u8, row: usize| start.cast::<T>().wrapping_add(row * width);
    // SAFETY: all are rows of the job.
    unsafe {
        if !SWAP {
            for index in 0..1 << job.bits {
                ptr::copy_nonoverlapping(
                    row(job.source, mirror_byte(index, job.bits)),
                    row(job.destination, index),
                    width,
                );
            }
        } else if job.bits == 2 {
            ptr::swap_nonoverlapping(row(job.source, 1), row(job.source, 2), width);
        } else {
            debug_assert!(job.bits < 2);
        }
    }
}
