//! The method for threads that needs no tiles: each takes some rows, or a slab of one, and moves them directly.

use core::mem::MaybeUninit;
use core::ptr;

use super::job::Job;
use crate::permute::pairs::mirror;

/// Does the job's share.
///
/// # Safety
///
/// The job's rows are aligned elements of `T`.
pub(in crate::permute) unsafe fn run<T>(job: &Job) {
    debug_assert!(job.size.is_multiple_of(size_of::<T>()));
    let slab_bits = job.share.bits.saturating_sub(job.bits);
    // SAFETY: any row is bytes, and a whole one is elements.
    unsafe {
        if slab_bits == 0 {
            in_cells::<MaybeUninit<T>>(job, 0)
        } else {
            in_cells::<MaybeUninit<u8>>(job, slab_bits)
        }
    }
}

/// Each row is cells of `C`, and is cut into `2^slab_bits` slabs.
///
/// # Safety
///
/// As for [`run`], with aligned cells of `C`.
unsafe fn in_cells<C>(job: &Job, slab_bits: u32) {
    debug_assert!(job.size.is_multiple_of(size_of::<C>()));
    let (from, to, width) = (job.source.cast::<C>(), job.destination.cast::<C>(), job.size / size_of::<C>());
    let slab_len = width.div_ceil(1 << slab_bits);
    let steps =
        |offset: usize| job.share.of(job.bits + slab_bits).map(move |step| (offset / size_of::<C>(), step));
    for (first, step) in job.starts().flat_map(steps) {
        let (row, start) = (step >> slab_bits, (step % (1 << slab_bits) * slab_len).min(width));
        let (mirrored, len) = (mirror(row, job.bits), slab_len.min(width - start));
        let (here, there) = (first + row * width + start, first + mirrored * width + start);
        // SAFETY: the slab lies in both rows, and only this step writes it.
        unsafe {
            if !ptr::eq(from, to) {
                ptr::copy_nonoverlapping(from.add(there), to.add(here), len);
            } else if row < mirrored {
                ptr::swap_nonoverlapping(to.add(here), to.add(there), len);
            }
        }
    }
}
