//! Reads words of any type as chunks of one register each, in the same bit order on every processor.

use crate::Word;

pub(super) const CHUNK_BITS: usize = usize::BITS as usize;

/// A cursor over the chunks that a view touches, with the bits outside the view cleared.
///
/// The last chunk holds the first bit past the view, so it is never full and may be empty.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Chunks<'a, W> {
    words: &'a [W],
    index: usize,
    last_index: usize,
    last: usize,
    base: usize,
}

impl<'a, W: Word> Chunks<'a, W> {
    /// The first chunk of a view that `shape::view` accepts, and a cursor that stands on it.
    #[inline]
    pub(super) fn first(words: &'a [W], offset: usize, len: usize) -> (usize, Self) {
        let end = offset + len;
        let (index, last_index) = (offset / CHUNK_BITS, end / CHUNK_BITS);
        let last = load(words, last_index) & !(usize::MAX << (end % CHUNK_BITS));
        let first = if index == last_index { last } else { load(words, index) };
        let skipped = offset % CHUNK_BITS;
        (
            first & (usize::MAX << skipped),
            Self { words, index, last_index, last, base: skipped.wrapping_neg() },
        )
    }

    /// The position in the view of the current chunk's bit 0, wrapped if that lies before the view.
    #[inline]
    pub(super) fn base(&self) -> usize {
        self.base
    }

    /// The position in the view of the lowest set bit of `bits`, which belong to the current chunk.
    #[inline]
    pub(super) fn lowest_position(&self, bits: usize) -> usize {
        self.base().wrapping_add(crate::ctz(bits) as usize)
    }
}

impl<W: Word> Iterator for Chunks<'_, W> {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        if self.index == self.last_index {
            return None;
        }
        self.index += 1;
        self.base = self.base.wrapping_add(CHUNK_BITS);
        Some(if self.index == self.last_index { self.last } else { load(self.words, self.index) })
    }
}

/// Chunk `index` of `words`, with zeros past their end.
#[inline]
fn load<W: Word>(words: &[W], index: usize) -> usize {
    let width = W::WIDTH as usize;
    if width >= CHUNK_BITS {
        let chunks_per_word = width / CHUNK_BITS;
        let shift = (index % chunks_per_word * CHUNK_BITS) as u32;
        return words.get(index / chunks_per_word).map_or(0, |word| word.shift_down(shift).low_usize());
    }
    let words_per_chunk = CHUNK_BITS / width;
    let pack = |words: &[W]| words.iter().rfold(0, |chunk, &word| (chunk << width) | word.low_usize());
    let rest = words.get(index * words_per_chunk..).unwrap_or_default();
    // A fixed count lets the compiler merge the loads.
    rest.get(..words_per_chunk).map_or_else(|| pack(rest), pack)
}
