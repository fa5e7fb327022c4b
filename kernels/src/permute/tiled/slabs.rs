//! The method that needs no tiles: a thread takes some rows, or a slab of one, and moves them as they are.
//!
//! It serves rows so long that there are too few tiles to share out. Four rows in eight shares:
//!
//! ```text
//! row 0   share 0 | share 1
//! row 1   share 2 | share 3   <-+
//! row 2   share 4 | share 5   <-+   in place, the earlier of two rows swaps them
//! row 3   share 6 | share 7
//! ```

use core::mem::MaybeUninit;
use core::ptr;

use super::job::Job;
use crate::permute::pairs::mirror;

/// Does the job's share.
///
/// # Safety
///
/// The job's rows are aligned elements of `T`.
#[inline(never)]
pub(in crate::permute) unsafe fn run<T>(job: &Job) {
    debug_assert!(job.size.is_multiple_of(size_of::<T>()));
    let (from, to) = (job.source.cast::<MaybeUninit<T>>(), job.destination.cast::<MaybeUninit<T>>());
    let (width, slab_bits) = (job.size / size_of::<T>(), job.share.bits.saturating_sub(job.bits));
    let slab_len = width.div_ceil(1 << slab_bits);
    for first in (0..job.total_bytes / size_of::<T>()).step_by(width << job.bits) {
        for step in job.share.of(job.bits + slab_bits) {
            let (row, start) = (step >> slab_bits, (step % (1 << slab_bits) * slab_len).min(width));
            let (mirrored, len) = (mirror(row, job.bits), slab_len.min(width - start));
            let (here, there) = (first + row * width + start, first + mirrored * width + start);
            // SAFETY: the slab lies in both rows, and only this step writes it.
            unsafe {
                if !job.is_in_place() {
                    ptr::copy_nonoverlapping(from.add(there), to.add(here), len);
                } else if row < mirrored {
                    ptr::swap_nonoverlapping(to.add(here), to.add(there), len);
                }
            }
        }
    }
}
