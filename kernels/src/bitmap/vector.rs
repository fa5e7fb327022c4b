//! The loops that all vector units share. They are inlined into functions that enable a unit's instructions.
//!
//! Positions are found in two steps, neither of which branches on single words. The first queues the words that
//! are not zero. The second decodes a batch of them by the method that suits its density.

use core::ops::Range;

use super::api::{Bitmap, Position};
use super::generic;
use super::queue::{BATCH_WORDS, Batch, Queue, count_words};
use crate::Word;

pub(super) const BLOCK_WORDS: usize = 64;
pub(super) const BLOCK_BITS: usize = 64 * BLOCK_WORDS;
/// Shorter views do not repay setting up the queue.
const MIN_QUEUED_BITS: usize = 512;

/// Whole cache lines of the bitmap.
#[repr(C, align(64))]
pub(super) struct Block(pub(super) [u64; BLOCK_WORDS]);

/// A vector unit. A value proves that the processor has it.
pub(super) trait Unit: Copy {
    /// How many elements [`decode`](Self::decode) may write past the last position.
    const OVERSHOOT: usize;

    /// A bit for each word of `block`, set if the word is not zero.
    fn nonzero_words(self, block: &Block) -> u64;

    /// Writes the positions in `batch` from `to` on, and gives their end.
    ///
    /// # Safety
    ///
    /// There is room for the positions and the overshoot.
    unsafe fn decode<P: Position>(self, batch: Batch<'_>, to: *mut P) -> *mut P;
}

/// The same view. These processors are little-endian, so the word type makes no difference.
#[inline]
pub(super) fn as_bytes<W: Word>(bitmap: Bitmap<'_, W>) -> Bitmap<'_> {
    let Bitmap { words, offset, len } = bitmap;
    Bitmap { words: bytes_of(words), offset, len }
}

#[inline]
fn bytes_of<W: Word>(words: &[W]) -> &[u8] {
    // SAFETY: a `Word` has no padding.
    unsafe { core::slice::from_raw_parts(words.as_ptr().cast(), size_of_val(words)) }
}

/// How many of the first `chunks` equal `level`, which is 0 or all ones. It may count a few too few.
#[cold]
pub(super) fn level_chunks<W: Word>(words: &[W], chunks: Range<usize>, level: usize) -> usize {
    const STEP_BYTES: usize = 128;
    let bytes = &bytes_of(words)[chunks.start * size_of::<usize>()..chunks.end * size_of::<usize>()];
    let is_level =
        |step: &&[u8; STEP_BYTES]| step.iter().fold(0, |other, byte| other | (byte ^ level as u8)) == 0;
    bytes.as_chunks().0.iter().take_while(is_level).count() * (STEP_BYTES / size_of::<usize>())
}

/// The whole blocks in a view, and the views before and after them.
#[inline(always)]
fn split(bitmap: Bitmap<'_>) -> (Bitmap<'_>, &[Block], Bitmap<'_>) {
    let (first_byte, end) = (bitmap.offset.div_ceil(8), bitmap.offset + bitmap.len);
    let whole_bytes = bitmap.words.get(first_byte..end / 8).unwrap_or_default();
    // SAFETY: any bytes are a block.
    let (before, blocks, _) = unsafe { whole_bytes.align_to::<Block>() };
    let blocks_start = (first_byte + before.len()).saturating_mul(8).min(end);
    let blocks_end = blocks_start + blocks.len() * BLOCK_BITS;
    let head = Bitmap { len: blocks_start - bitmap.offset, ..bitmap };
    (head, blocks, Bitmap { offset: blocks_end, len: end - blocks_end, ..bitmap })
}

#[inline(always)]
pub(super) fn count_ones(bitmap: Bitmap<'_>) -> usize {
    let (head, blocks, tail) = split(bitmap);
    // SAFETY: a block is an array of words, with no padding.
    let words = unsafe { core::slice::from_raw_parts(blocks.as_ptr().cast(), blocks.len() * BLOCK_WORDS) };
    generic::count_ones(head) + count_words(words) + generic::count_ones(tail)
}

/// The number of positions written, or `None` if `output` is too short.
#[inline(always)]
pub(super) fn positions_into<P: Position>(
    unit: impl Unit,
    bitmap: Bitmap<'_>,
    output: &mut [P],
) -> Option<usize> {
    if bitmap.len < MIN_QUEUED_BITS {
        return generic::positions_into(bitmap, output);
    }
    let (head, blocks, tail) = split(bitmap);
    let (mut queue, mut count) = (Queue::new(), 0);
    queue.push_view(head, 0);
    for (index, block) in blocks.iter().enumerate() {
        let nonzero = unit.nonzero_words(block);
        if nonzero != 0 {
            queue.push_block(block, nonzero, head.len + index * BLOCK_BITS);
            if queue.len() >= BATCH_WORDS {
                count += queue.decode(unit, &mut output[count..])?;
            }
        }
    }
    queue.push_view(tail, bitmap.len - tail.len);
    Some(count + queue.finish(unit, &mut output[count..])?)
}
