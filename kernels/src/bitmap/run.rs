//! Runs a bitmap's bulk jobs on a level.

use super::generic;
use super::position::Position;
use super::view::Bitmap;
use crate::simd::{Generic, Level, dispatch};
use crate::{Error, Word, shape};

/// Shorter views do not repay setting up a vector unit's queue.
const MIN_QUEUED_BITS: usize = 512;

/// A unit's way to do the jobs.
pub(super) trait Bitmaps {
    fn count_ones<W: Word>(self, bitmap: Bitmap<'_, W>) -> usize;
    /// The number of positions written, or `None` if `output` is too short.
    fn positions_into<W: Word, P: Position>(self, bitmap: Bitmap<'_, W>, output: &mut [P]) -> Option<usize>;
}

impl Bitmaps for Generic {
    #[inline]
    fn count_ones<W: Word>(self, bitmap: Bitmap<'_, W>) -> usize {
        generic::count_ones(bitmap)
    }

    #[inline]
    fn positions_into<W: Word, P: Position>(self, bitmap: Bitmap<'_, W>, output: &mut [P]) -> Option<usize> {
        generic::positions_into(bitmap, output)
    }
}

/// [`Bitmap::count_ones`] on `level`.
#[inline]
pub fn count_ones<W: Word>(level: Level, bitmap: Bitmap<'_, W>) -> usize {
    dispatch!(level, unit => unit.count_ones(bitmap))
}

/// [`Bitmap::positions_into`] on `level`.
#[inline]
pub fn positions_into<W: Word, P: Position>(
    level: Level,
    bitmap: Bitmap<'_, W>,
    output: &mut [P],
) -> Result<usize, Error> {
    shape::positions_fit(bitmap.len, P::WIDTH)?;
    let count = if cfg!(vectors) && bitmap.len < MIN_QUEUED_BITS {
        generic::positions_into(bitmap, output)
    } else {
        dispatch!(level, unit => unit.positions_into(bitmap, output))
    };
    count.ok_or_else(|| Error::OutputTooShort { needed: count_ones(level, bitmap), capacity: output.len() })
}
