//! Runs a permutation on a level. No function takes an empty slice or zero-sized elements, and each asks for the level
//! only if the data is too long for straight-line code.

use super::class::{Class, class};
use super::job::Job;
use super::plan::{self, Method, Plan, are_tiny_rows, is_plain_gather, tiny_bits};
use super::{direct, native, portable, rows, slabs, staged, tiny};
use crate::permute::unbuffered;
use crate::simd::Level;

/// Permutes the elements.
///
/// # Safety
///
/// `data` has `2^bits` elements.
#[inline]
pub unsafe fn in_place<T>(level: impl Fn() -> Level, data: &mut [T], bits: u32) {
    // SAFETY: the caller's condition.
    unsafe { elements::<T, true>(level, Job::in_place(data, 1, bits), Some(1)) }
}

/// Writes the permuted elements of `source` to `destination`.
///
/// # Safety
///
/// Both have `2^bits` elements.
#[inline]
pub unsafe fn into<T: Copy>(level: impl Fn() -> Level, source: &[T], destination: &mut [T], bits: u32) {
    // SAFETY: the caller's condition.
    unsafe {
        if is_plain_gather(size_of::<T>(), bits) {
            unbuffered::into(source, destination, bits);
        } else {
            elements::<T, false>(level, Job::copy(source, destination, 1, bits), Some(1));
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
    // SAFETY: the caller's condition.
    unsafe { elements::<T, true>(level, Job::in_place(data, 1, bits), None) }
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
    // SAFETY: the caller's conditions.
    unsafe { elements::<T, false>(level, Job::copy(source, destination, 1, bits), None) }
}

/// Permutes the rows.
///
/// # Safety
///
/// `data` has `width * 2^bits` elements.
#[inline]
pub unsafe fn rows<T>(level: impl Fn() -> Level, data: &mut [T], width: usize, bits: u32) {
    // SAFETY: the caller's condition.
    unsafe { whole_rows::<T, true>(level, Job::in_place(data, width, bits), width) }
}

/// Writes the permuted rows of `source` to `destination`.
///
/// # Safety
///
/// Both have `width * 2^bits` elements.
#[inline]
pub unsafe fn rows_into<T: Copy>(
    level: impl Fn() -> Level,
    source: &[T],
    destination: &mut [T],
    width: usize,
    bits: u32,
) {
    // SAFETY: the caller's condition.
    unsafe { whole_rows::<T, false>(level, Job::copy(source, destination, width, bits), width) }
}

/// # Safety
///
/// The job's items are elements of `T`, and it is in place if and only if `SWAP`. It has `count` permutations, if given.
#[inline(always)]
pub(in crate::permute) unsafe fn elements<T, const SWAP: bool>(
    level: impl Fn() -> Level,
    job: Job,
    count: Option<usize>,
) {
    // SAFETY: the caller's conditions.
    unsafe {
        if job.bits <= const { tiny_bits(size_of::<T>()) } && job.share.bits == 0 {
            tiny::elements::<T, SWAP>(&job, count);
        } else {
            planned(level(), const { class::<T>(size_of::<T>()) }, &{ job });
        }
    }
}

/// # Safety
///
/// The job is one undivided permutation of rows of `width` elements, and in place if and only if `SWAP`.
#[inline(always)]
unsafe fn whole_rows<T, const SWAP: bool>(level: impl Fn() -> Level, job: Job, width: usize) {
    // SAFETY: the caller's conditions.
    unsafe {
        if are_tiny_rows(job.size, job.bits, SWAP) {
            tiny::rows::<T, SWAP>(&job, width);
        } else {
            planned(level(), class::<T>(job.size), &{ job });
        }
    }
}

/// Makes the plan and follows it. A cached job takes only the plan's first steps, since it may be over in a few
/// nanoseconds.
///
/// # Safety
///
/// The class is that of the job's size.
#[inline(never)]
pub(in crate::permute) unsafe fn planned(level: Level, class: &Class, job: &Job) {
    let mover = class.mover(plan::is_native(level, class, job.bits));
    // SAFETY: the choices are for this job and this level.
    unsafe {
        match plan::caching(job.shape()) {
            Some(caching) => mover.cached[usize::from(job.is_in_place())](job, caching),
            None => uncached(level, class, job),
        }
    }
}

/// # Safety
///
/// As for [`planned`], and the job is not cached.
#[inline(never)]
unsafe fn uncached(level: Level, class: &Class, job: &Job) {
    let Plan { is_native, method } = plan::plan(level, class, job.shape());
    let mover = class.mover(is_native);
    let move_rows = if const { native::IS_BUILT } && is_native {
        rows::run::<native::Cell32>
    } else {
        rows::run::<portable::Cell32>
    };
    // SAFETY: the plan is for this job and this level.
    unsafe {
        match &method {
            Method::Direct(tiling) => direct::run(job, mover, tiling),
            Method::Staged(tiling, staging) => staged::run(job, mover, tiling, staging, move_rows),
            Method::Gathered(_tiling) => {
                if_target!(x86_vectors { if const { native::IS_BUILT } { super::gathered::run(job, _tiling) } });
            }
            Method::Slabs | Method::Cached(_) => slabs::run::<u8>(job),
        }
    }
}
