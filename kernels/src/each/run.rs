//! Runs an operation on a level.

use core::mem::MaybeUninit;

use super::op::Op;
use crate::simd::{Level, dispatch};
use crate::slices::as_uninit_mut;
use crate::{Error, Word, shape};

/// A unit's way to do the job.
pub(super) trait Each {
    /// Does the job with the widest vectors that it fills; `false` if there are none.
    ///
    /// # Safety
    ///
    /// `source` and `destination` are the same or do not overlap, and each has `bytes` bytes.
    unsafe fn try_run<O: Op, T: Word>(
        self,
        source: *const T,
        destination: *mut T,
        bytes: usize,
        streams: bool,
    ) -> bool;
}

#[cfg(not(any(mcu = "arm_baseline", mcu = "arm_mainline", mcu = "riscv32")))]
impl Each for crate::simd::Generic {
    #[inline(always)]
    unsafe fn try_run<O: Op, T: Word>(self, _: *const T, _: *mut T, _: usize, _: bool) -> bool {
        false
    }
}

/// A destination this large would only push its source out of the caches, so it is written past them.
pub const STREAM_BYTES: u32 = 16 << 20;

/// Applies `O` to every element, on `level`.
#[inline]
pub fn in_place<O: Op, T: Word>(level: Level, data: &mut [T]) {
    let (bytes, start) = (size_of_val(data), data.as_mut_ptr());
    // SAFETY: source and destination are the same slice.
    if unsafe { dispatch!(level, unit => unit.try_run::<O, T>(start, start, bytes, false)) } {
        return;
    }
    for x in data {
        *x = O::apply(*x);
    }
}

/// [`into_uninit`] for a destination that holds values.
#[inline]
pub fn into<O: Op, T: Word>(level: Level, source: &[T], destination: &mut [T]) -> Result<(), Error> {
    // SAFETY: only results are written.
    into_uninit::<O, T>(level, source, unsafe { as_uninit_mut(destination) })
}

/// Writes the result of `O` for every element of `source` to `destination`, on `level`.
#[inline]
pub fn into_uninit<O: Op, T: Word>(
    level: Level,
    source: &[T],
    destination: &mut [MaybeUninit<T>],
) -> Result<(), Error> {
    shape::same_len(source.len(), destination.len())?;
    part_into::<O, T>(level, source, destination, size_of_val(source));
    Ok(())
}

/// [`into_uninit`] for equally long parts of buffers of `whole_bytes` each.
#[inline]
pub(super) fn part_into<O: Op, T: Word>(
    level: Level,
    source: &[T],
    destination: &mut [MaybeUninit<T>],
    whole_bytes: usize,
) {
    let (bytes, streams) =
        (size_of_val(source).min(size_of_val(destination)), whole_bytes >= STREAM_BYTES as usize);
    let (from, to) = (source.as_ptr(), destination.as_mut_ptr().cast());
    // SAFETY: the slices are distinct, and each has that many bytes.
    if unsafe { dispatch!(level, unit => unit.try_run::<O, T>(from, to, bytes, streams)) } {
        return;
    }
    for (to, &x) in destination.iter_mut().zip(source) {
        to.write(O::apply(x));
    }
}
