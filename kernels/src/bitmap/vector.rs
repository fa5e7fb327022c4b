//! The loops that all vector units share. They are inlined into functions that enable a unit's instructions.
//!
//! Positions are found in two steps, neither of which branches on single words. The first queues the words that
//! are not zero. The second decodes a batch of them by the method that suits its density.

use super::api::{Bitmap, Position};
use super::{decode, generic};
use crate::Word;

pub(super) const LINE_WORDS: usize = 8;
const LINE_BITS: usize = LINE_WORDS * 64;
/// Lines that are skipped together if all are zero.
const BLOCK_LINES: usize = 8;
/// Words that are decoded by one method, at least.
const BATCH_WORDS: usize = 128;
/// The block that completes a batch, and the lines and chunks after the last block, come on top.
const QUEUE_WORDS: usize = BATCH_WORDS + (BLOCK_LINES + 2) * LINE_WORDS;

/// A cache line of the bitmap.
#[repr(C, align(64))]
pub(super) struct Line(pub(super) [u64; LINE_WORDS]);

/// A vector unit. A value proves that the processor has it.
pub(super) trait Unit: Copy {
    /// How many elements [`decode`](Self::decode) may write past the last position.
    const OVERSHOOT: usize = decode::OVERSHOOT;

    /// Packs the words of `line` that are not zero into `words`, and the position of each one's bit 0 into `bases`.
    /// Gives their number. `base` is the position of the line's bit 0.
    #[inline(always)]
    fn pack(
        self,
        line: &Line,
        mut base: u64,
        words: &mut [u64; LINE_WORDS],
        bases: &mut [u64; LINE_WORDS],
    ) -> usize {
        let mut len = 0;
        for word in line.0 {
            (words[len], bases[len]) = (word, base);
            len += usize::from(word != 0);
            base += 64;
        }
        len
    }

    /// Writes the positions in `batch` from `to` on, and gives their end.
    ///
    /// # Safety
    ///
    /// There is room for the positions and the overshoot.
    #[inline(always)]
    unsafe fn decode<P: Position>(self, batch: Batch<'_>, to: *mut P) -> *mut P {
        // SAFETY: the caller vouches for the room.
        unsafe { decode::by_density(batch, to) }
    }
}

/// Words that are not zero, with the position of each one's bit 0.
#[derive(Clone, Copy)]
pub(super) struct Batch<'a> {
    words: &'a [u64],
    bases: &'a [u64],
    /// Roughly the set bits per 16 words.
    pub(super) density: usize,
}

impl Batch<'_> {
    /// Each word and its base.
    #[inline(always)]
    pub(super) fn entries(self) -> impl Iterator<Item = (u64, usize)> {
        self.words.iter().zip(self.bases).map(|(&word, &base)| (word, base as usize))
    }
}

/// The same view. These processors are little-endian, so the word type makes no difference.
#[inline]
pub(super) fn as_bytes<W: Word>(bitmap: Bitmap<'_, W>) -> Bitmap<'_> {
    let Bitmap { words, offset, len } = bitmap;
    // SAFETY: a `Word` has no padding.
    Bitmap {
        words: unsafe { core::slice::from_raw_parts(words.as_ptr().cast(), size_of_val(words)) },
        offset,
        len,
    }
}

/// The whole lines in a view, and the views before and after them. `None` if there is no whole line.
#[inline(always)]
fn split(bitmap: Bitmap<'_>) -> Option<(Bitmap<'_>, &[Line], Bitmap<'_>)> {
    let (first_byte, end) = (bitmap.offset.div_ceil(8), bitmap.offset + bitmap.len);
    // SAFETY: any bytes are a line.
    let (before, lines @ [_, ..], _) = (unsafe { bitmap.words.get(first_byte..end / 8)?.align_to::<Line>() })
    else {
        return None;
    };
    let lines_start = (first_byte + before.len()) * 8;
    let lines_end = lines_start + lines.len() * LINE_BITS;
    let head = Bitmap { len: lines_start - bitmap.offset, ..bitmap };
    Some((head, lines, Bitmap { offset: lines_end, len: end - lines_end, ..bitmap }))
}

#[inline(always)]
fn words_of(lines: &[Line]) -> &[u64] {
    // SAFETY: a line is an array of words, with no padding.
    unsafe { core::slice::from_raw_parts(lines.as_ptr().cast(), lines.len() * LINE_WORDS) }
}

/// The compiler vectorises this with the best count that the unit has.
#[inline(always)]
fn count_words(words: &[u64]) -> usize {
    let mut count = 0;
    for word in words {
        count += word.count_ones() as usize;
    }
    count
}

#[inline(always)]
pub(super) fn count_ones(bitmap: Bitmap<'_>) -> usize {
    match split(bitmap) {
        Some((head, lines, tail)) => {
            generic::count_ones(head) + count_words(words_of(lines)) + generic::count_ones(tail)
        }
        None => generic::count_ones(bitmap),
    }
}

/// The number of positions written, or `None` if `output` is too short.
#[inline(always)]
pub(super) fn positions_into<U: Unit, P: Position>(
    unit: U,
    bitmap: Bitmap<'_>,
    output: &mut [P],
) -> Option<usize> {
    let Some((head, lines, tail)) = split(bitmap) else {
        return generic::positions_into(bitmap, output);
    };
    let (mut queue, mut count) = (Queue::new(), 0);
    queue.push_view(head, 0);
    let (blocks, last_lines) = lines.as_chunks::<BLOCK_LINES>();
    let mut base = head.len;
    for block in blocks {
        if words_of(block).iter().fold(0, |any, word| any | word) != 0 {
            queue.push_lines(unit, block, base);
            if queue.len >= BATCH_WORDS {
                count += queue.decode(unit, &mut output[count..])?;
            }
        }
        base += BLOCK_LINES * LINE_BITS;
    }
    queue.push_lines(unit, last_lines, base);
    queue.push_view(tail, bitmap.len - tail.len);
    count += queue.decode(unit, &mut output[count..])?;

    // `decode` has checked that the words it held back fit.
    for (mut word, base) in queue.batch(queue.len, 0).entries() {
        while word != 0 {
            output[count] = P::truncate(base.wrapping_add(word.trailing_zeros() as usize));
            count += 1;
            word &= word - 1;
        }
    }
    Some(count)
}

/// The words that wait to be decoded. None is zero.
struct Queue {
    words: [u64; QUEUE_WORDS],
    bases: [u64; QUEUE_WORDS],
    len: usize,
}

impl Queue {
    #[inline(always)]
    fn new() -> Self {
        Self { words: [0; QUEUE_WORDS], bases: [0; QUEUE_WORDS], len: 0 }
    }

    /// Queues a view of less than a line, which starts at position `base`.
    #[inline(always)]
    fn push_view(&mut self, view: Bitmap<'_>, base: usize) {
        let (first, mut chunks) = view.chunks();
        let mut next = Some(first);
        while let Some(bits) = next {
            self.words[self.len] = bits as u64;
            self.bases[self.len] = base.wrapping_add(chunks.base()) as u64;
            self.len += usize::from(bits != 0);
            next = chunks.next();
        }
    }

    /// Queues at most a block of lines, which starts at position `base`.
    #[inline(always)]
    fn push_lines(&mut self, unit: impl Unit, lines: &[Line], mut base: usize) {
        let mut len = self.len;
        for line in lines {
            let (Some(words), Some(bases)) =
                (self.words[len..].first_chunk_mut(), self.bases[len..].first_chunk_mut())
            else {
                unreachable!("the queue has room for a block")
            };
            len += unit.pack(line, base as u64, words, bases);
            base += LINE_BITS;
        }
        self.len = len;
    }

    /// Writes positions to `output` and gives their number, or `None` if not all that are queued would fit.
    ///
    /// The last few words stay queued. Their positions will overwrite what the unit writes past the others, so
    /// that in the end nothing past the count has changed.
    #[inline(always)]
    fn decode<U: Unit, P: Position>(&mut self, unit: U, output: &mut [P]) -> Option<usize> {
        let ones = count_words(&self.words[..self.len]);
        if ones > output.len() {
            return None;
        }
        if self.len <= U::OVERSHOOT {
            return Some(0);
        }
        let (decoded, start) = (self.len - U::OVERSHOOT, output.as_mut_ptr());
        // SAFETY: all queued positions fit, and each word that stays has at least one.
        let count = unsafe {
            unit.decode(self.batch(decoded, 16 * ones / self.len), start).offset_from_unsigned(start)
        };
        self.words.copy_within(decoded..self.len, 0);
        self.bases.copy_within(decoded..self.len, 0);
        self.len = U::OVERSHOOT;
        Some(count)
    }

    #[inline(always)]
    fn batch(&self, len: usize, density: usize) -> Batch<'_> {
        Batch { words: &self.words[..len], bases: &self.bases[..len], density }
    }
}
