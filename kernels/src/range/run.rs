//! Runs the reversal on a level.

use super::words;
use crate::simd::{Generic, Level, dispatch};
use crate::{Error, Word, shape};

/// A unit's way to do the job.
pub(super) trait Mirrors: Sized {
    /// Does the job with the widest vectors that it fills; `false` if there are none.
    ///
    /// # Safety
    ///
    /// The bytes at `start` hold the range, and are writable.
    #[inline(always)]
    unsafe fn try_mirror(self, _start: *mut u8, _offset: usize, _len: usize) -> bool {
        false
    }
}

impl Mirrors for Generic {}

/// [`brev_range`](crate::brev_range) on `level`.
#[inline]
pub fn brev_range<W: Word>(level: Level, words: &mut [W], offset: usize, len: usize) -> Result<(), Error> {
    shape::view(size_of_val(words), offset, len)?;
    if_target!(vectors {
        // SAFETY: as below.
        if unsafe { super::short::try_mirror(words.as_mut_ptr().cast(), offset, len) } {
            return Ok(());
        }
    });
    // SAFETY: the words hold the range. Processors with vectors are little-endian, so the word type does not matter.
    if !unsafe { dispatch!(level, unit => unit.try_mirror(words.as_mut_ptr().cast(), offset, len)) } {
        words::mirror(words, offset, len);
    }
    Ok(())
}
