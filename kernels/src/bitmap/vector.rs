//! The loops that all vector units share. They are inlined into functions that enable a unit's instructions.
//!
//! Positions are found in two steps, neither of which branches on single words. The first queues the words that
//! are not zero. The second decodes a batch of them by the method that suits its density.

use super::chunks::bytes_of;
use super::position::Position;
use super::queue::{BATCH_WORDS, Decode, Queue, SECTION_BITS, Section};
use super::run::Bitmaps;
use super::view::Bitmap;
use crate::Word;
use crate::simd::prefetch::{self, LINE_BYTES};
use crate::simd::{Unit, enter};

/// A vector unit that takes the first step. A value proves that the processor has it.
pub(super) trait Scan: Unit {
    /// A bit for each word of `section`, set if the word is not zero.
    fn nonzero_words(self, section: &Section) -> u64;
}

impl<U: Scan + Decode> Bitmaps for U {
    #[inline]
    fn count_ones<W: Word>(self, bitmap: Bitmap<'_, W>) -> usize {
        let Bitmap { words, offset, len } = as_bytes(bitmap);
        // SAFETY: `self` proves the unit.
        unsafe { enter!(U, |words, offset, len| count_ones(Bitmap { words, offset, len })) }
    }

    #[inline]
    fn positions_into<W: Word, P: Position>(self, bitmap: Bitmap<'_, W>, output: &mut [P]) -> Option<usize> {
        let (unit, bitmap) = (self, as_bytes(bitmap));
        // SAFETY: `self` proves the unit.
        unsafe { enter!(U, |unit, bitmap, output| positions_into(unit, bitmap, output)) }
    }
}

/// The same view. These processors are little-endian, so the word type makes no difference.
#[inline]
fn as_bytes<W: Word>(bitmap: Bitmap<'_, W>) -> Bitmap<'_> {
    let Bitmap { words, offset, len } = bitmap;
    Bitmap { words: bytes_of(words), offset, len }
}

/// The whole sections in a view of at least a byte, and the views before and after them.
#[inline(always)]
fn split(bitmap: Bitmap<'_>) -> (Bitmap<'_>, &[Section], Bitmap<'_>) {
    let (first_byte, end) = (bitmap.offset.div_ceil(8), bitmap.offset + bitmap.len);
    let whole_bytes = &bitmap.words[first_byte..end / 8];
    // SAFETY: any bytes are a section.
    let (before, sections, _) = unsafe { whole_bytes.align_to::<Section>() };
    let sections_start = if sections.is_empty() { end } else { (first_byte + before.len()) * 8 };
    let sections_end = sections_start + sections.len() * SECTION_BITS;
    let head = Bitmap { len: sections_start - bitmap.offset, ..bitmap };
    (head, sections, Bitmap { offset: sections_end, len: end - sections_end, ..bitmap })
}

/// Counts every byte that the view touches, and takes off the bits outside it.
#[inline(always)]
fn count_ones(Bitmap { words, offset, len }: Bitmap<'_>) -> usize {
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
fn positions_into<P: Position>(
    unit: impl Scan + Decode,
    bitmap: Bitmap<'_>,
    output: &mut [P],
) -> Option<usize> {
    let (head, sections, tail) = split(bitmap);
    let (mut queue, mut count) = (Queue::new(), 0);
    queue.push_view(head, 0);
    for (index, section) in sections.iter().enumerate() {
        // A sparse bitmap is scanned faster than the processor fetches it unasked.
        for line in section.0.as_chunks::<{ LINE_BYTES / 8 }>().0 {
            prefetch::near(line.as_ptr().wrapping_byte_add(4096));
        }
        let nonzero = unit.nonzero_words(section);
        if nonzero != 0 {
            queue.push_section(section, nonzero, head.len + index * SECTION_BITS);
            if queue.len() >= BATCH_WORDS {
                count += queue.decode(unit, &mut output[count..])?;
            }
        }
    }
    queue.push_view(tail, bitmap.len - tail.len);
    Some(count + queue.finish(unit, &mut output[count..])?)
}
