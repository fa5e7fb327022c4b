//! The portable path: one chunk at a time, with no table and no buffer.

use super::chunks::Chunks;
use super::iter::Ones;
use super::position::Position;
use super::view::Bitmap;
use crate::Word;

#[inline]
pub(super) fn count_ones<W: Word>(bitmap: Bitmap<'_, W>) -> usize {
    let (first, chunks) = Chunks::first(bitmap);
    chunks.rest().fold(crate::popc(first) as usize, |count, bits| count + crate::popc(bits) as usize)
}

/// The number of positions written, or `None` if `output` is too short.
#[inline]
pub(super) fn positions_into<W: Word, P: Position>(bitmap: Bitmap<'_, W>, output: &mut [P]) -> Option<usize> {
    let mut count = 0;
    for position in Ones::new(bitmap) {
        *output.get_mut(count)? = P::truncate(position);
        count += 1;
    }
    Some(count)
}
