//! The loops that all vector units share. They are inlined into functions that enable a unit's instructions.
//!
//! Positions are found in two steps, neither of which branches on single words. The first queues the words that
//! are not zero. The second decodes a batch of them by the method that suits its density.

use core::ops::Range;

use super::api::{Bitmap, Position};
use super::queue::{BATCH_WORDS, Decode, Queue};
use crate::Word;

pub(super) const BLOCK_WORDS: usize = 64;
pub(super) const BLOCK_BITS: usize = 64 * BLOCK_WORDS;
/// Shorter views do not repay setting up the queue.
pub(super) const MIN_QUEUED_BITS: usize = 512;

/// Whole cache lines of the bitmap.
#[repr(C, align(64))]
pub(super) struct Block(pub(super) [u64; BLOCK_WORDS]);

/// A vector unit that takes the first step. A value proves that the processor has it.
pub(super) trait Scan: Copy {
    /// A bit for each word of `block`, set if the word is not zero.
    fn nonzero_words(self, block: &Block) -> u64;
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

/// How many of the first `chunks` equal `level`, which is 0 or all ones, rounded down to whole steps.
#[cold]
pub(super) fn level_chunks<W: Word>(words: &[W], chunks: Range<usize>, level: usize) -> usize {
    const STEP_BYTES: usize = 128;
    let bytes = &bytes_of(words)[chunks.start * size_of::<usize>()..chunks.end * size_of::<usize>()];
    let is_level =
        |step: &&[u8; STEP_BYTES]| step.iter().fold(0, |other, byte| other | (byte ^ level as u8)) == 0;
    bytes.as_chunks().0.iter().take_while(is_level).count() * (STEP_BYTES / size_of::<usize>())
}

/// The whole blocks in a view of at least a byte, and the views before and after them.
#[inline(always)]
fn split(bitmap: Bitmap<'_>) -> (Bitmap<'_>, &[Block], Bitmap<'_>) {
    let (first_byte, end) = (bitmap.offset.div_ceil(8), bitmap.offset + bitmap.len);
    let whole_bytes = &bitmap.words[first_byte..end / 8];
    // SAFETY: any bytes are a block.
    let (before, blocks, _) = unsafe { whole_bytes.align_to::<Block>() };
    let blocks_start = if blocks.is_empty() { end } else { (first_byte + before.len()) * 8 };
    let blocks_end = blocks_start + blocks.len() * BLOCK_BITS;
    let head = Bitmap { len: blocks_start - bitmap.offset, ..bitmap };
    (head, blocks, Bitmap { offset: blocks_end, len: end - blocks_end, ..bitmap })
}

/// Counts every byte that the view touches, and takes off the bits outside it.
#[inline(always)]
pub(super) fn count_ones(Bitmap { words, offset, len }: Bitmap<'_>) -> usize {
    let end = offset + len;
    let bytes @ [first, ..] = &words[offset / 8..end.div_ceil(8)] else { return 0 };
    let (whole, rest) = bytes.as_chunks();
    let rest = rest.iter().fold(0, |word, &byte| (word << 8) | u64::from(byte));
    let before = first & !(u8::MAX << (offset % 8));
    let after = bytes[bytes.len() - 1] & !(u8::MAX >> (end.wrapping_neg() % 8));
    let mut count = rest.count_ones() as usize;
    // The compiler vectorises this with the best count that the unit has.
    for &word in whole {
        count += u64::from_ne_bytes(word).count_ones() as usize;
    }
    count - u16::from_ne_bytes([before, after]).count_ones() as usize
}

/// The number of positions written, or `None` if `output` is too short.
#[inline(always)]
pub(super) fn positions_into<P: Position>(
    unit: impl Scan + Decode,
    bitmap: Bitmap<'_>,
    output: &mut [P],
) -> Option<usize> {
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
