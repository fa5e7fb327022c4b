//! Reads words of any type as chunks of one register each, in the same bit order on every processor.

use core::ops::Range;

use super::view::Bitmap;
use crate::Word;

pub(super) const CHUNK_BITS: usize = usize::BITS as usize;
const HAS_VECTORS: bool = cfg!(vectors);
/// Chunks that are tested one by one before a gap is again sought with vectors.
const WINDOW: usize = if HAS_VECTORS { 256 } else { usize::MAX };

/// A cursor over the chunks that a view touches, with the bits outside the view cleared.
///
/// The last chunk holds the first bit past the view, so it is never full and may be empty.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Chunks<'a, W> {
    words: &'a [W],
    next: usize,
    /// At most `last_index`. The chunks before that lie wholly within the words.
    window_end: usize,
    last_index: usize,
    last: usize,
    base: usize,
}

impl<'a, W: Word> Chunks<'a, W> {
    /// The first chunk of a view, and a cursor that stands on it.
    #[inline]
    pub(super) fn first(Bitmap { words, offset, len }: Bitmap<'a, W>) -> (usize, Self) {
        let end = offset + len;
        let (index, last_index) = (offset / CHUNK_BITS, end / CHUNK_BITS);
        let last = load(words, last_index) & !(usize::MAX << (end % CHUNK_BITS));
        let first = if index == last_index { last } else { load(words, index) };
        let skipped = offset % CHUNK_BITS;
        let mut chunks =
            Self { words, next: index + 1, window_end: 0, last_index, last, base: skipped.wrapping_neg() };
        chunks.open_window();
        (first & (usize::MAX << skipped), chunks)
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

    /// The chunks after the current one.
    #[inline]
    pub(super) fn rest(self) -> impl Iterator<Item = usize> {
        let last = (self.next <= self.last_index).then_some(self.last);
        // SAFETY: the chunks come before the last.
        (self.next..self.last_index).map(move |index| unsafe { load_whole(self.words, index) }).chain(last)
    }

    /// Moves to the next chunk that differs from `level`, which is 0 or all ones.
    ///
    /// Large processors test `UNROLL` chunks per turn. That speeds up gaps, at some cost where there are none.
    #[inline(always)]
    #[cfg_attr(not(vectors), expect(clippy::never_loop, reason = "only vectors go round"))]
    pub(super) fn seek<const UNROLL: usize>(&mut self, level: usize) -> Option<usize> {
        loop {
            'window: loop {
                for _ in 0..if HAS_VECTORS { UNROLL } else { 1 } {
                    if self.next >= self.window_end {
                        break 'window;
                    }
                    // SAFETY: the chunk comes before the last.
                    let bits = unsafe { load_whole(self.words, self.next) };
                    self.advance(1);
                    if bits != level {
                        return Some(bits);
                    }
                }
            }
            #[cfg(vectors)]
            if self.next < self.last_index {
                self.advance(level_chunks(self.words, self.next..self.last_index, level));
                self.open_window();
                continue;
            }
            if self.next > self.last_index {
                return None;
            }
            self.advance(1);
            return (self.last != level).then_some(self.last);
        }
    }

    #[inline]
    fn advance(&mut self, chunks: usize) {
        self.next += chunks;
        self.base = self.base.wrapping_add(chunks * CHUNK_BITS);
    }

    #[inline]
    fn open_window(&mut self) {
        self.window_end = self.last_index.min(self.next.saturating_add(WINDOW));
    }
}

/// The words that hold chunk `index`.
#[inline]
fn span<W: Word>(index: usize) -> Range<usize> {
    let width = W::WIDTH as usize;
    let (start, len) = if width > CHUNK_BITS {
        (index / (width / CHUNK_BITS), 1)
    } else {
        (index * (CHUNK_BITS / width), CHUNK_BITS / width)
    };
    start..start + len
}

/// Chunk `index` from the words in its [`span`], or from the first of them and zeros.
#[inline]
fn pack<W: Word>(words: &[W], index: usize) -> usize {
    let width = W::WIDTH as usize;
    if width >= CHUNK_BITS {
        let shift = (index % (width / CHUNK_BITS) * CHUNK_BITS) as u32;
        return words.first().map_or(0, |word| word.shift_down(shift).low_usize());
    }
    // For a whole span the compiler merges the loads.
    words.iter().rfold(0, |chunk, word| (chunk << width) | word.low_usize())
}

/// Chunk `index` of `words`, with zeros past their end.
#[inline]
fn load<W: Word>(words: &[W], index: usize) -> usize {
    match words.get(span::<W>(index)) {
        Some(whole) => pack(whole, index),
        None => pack(words.get(span::<W>(index).start..).unwrap_or_default(), index),
    }
}

/// [`load`] without its check, which would slow a scan.
///
/// # Safety
///
/// The chunk lies wholly within `words`.
#[inline]
unsafe fn load_whole<W: Word>(words: &[W], index: usize) -> usize {
    // SAFETY: the caller vouches for the span.
    pack(unsafe { words.get_unchecked(span::<W>(index)) }, index)
}

#[cfg(vectors)]
#[inline]
pub(super) fn bytes_of<W: Word>(words: &[W]) -> &[u8] {
    // SAFETY: a `Word` has no padding.
    unsafe { core::slice::from_raw_parts(words.as_ptr().cast(), size_of_val(words)) }
}

/// How many of the first `chunks` equal `level`, which is 0 or all ones, rounded down to whole steps.
#[cfg(vectors)]
#[cold]
fn level_chunks<W: Word>(words: &[W], chunks: Range<usize>, level: usize) -> usize {
    const STEP_BYTES: usize = 128;
    let bytes = &bytes_of(words)[chunks.start * size_of::<usize>()..chunks.end * size_of::<usize>()];
    let is_level =
        |step: &&[u8; STEP_BYTES]| step.iter().fold(0, |other, byte| other | (byte ^ level as u8)) == 0;
    bytes.as_chunks().0.iter().take_while(is_level).count() * (STEP_BYTES / size_of::<usize>())
}
