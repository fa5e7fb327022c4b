//! A plain loop for a short view with few ones, which is over before a vector unit could be called.
//!
//! Each function writes an element for each set bit and gives their count, or gives up if they are not few or do not fit.

use super::chunks::CHUNK_BITS;
use super::order::Order;
use super::scanner::Scanner;
use super::sink::{Sink, Slots};
use super::tuning::{FEW_ONES, FEW_ONES_OF_CHUNK};
use super::view::Bitmap;
use crate::Word;

/// For a view of one chunk, which has these bits.
#[inline(always)]
pub(super) fn write_chunk<S: Sink>(bits: usize, sink: S, output: &mut Slots<S>) -> Option<usize> {
    if bits == 0 {
        return Some(0);
    }
    are_few(bits).then_some(())?;
    append(bits, sink, output, 0)
}

#[cfg_attr(not(unoptimised), inline(always))]
pub(super) fn write_view<W: Word, O: Order, S: Sink>(
    bitmap: Bitmap<'_, W, O>,
    sink: S,
    output: &mut Slots<S>,
) -> Option<usize> {
    let (scanner, limit) = (Scanner::<W, O, true>::new(bitmap), output.len().min(FEW_ONES));
    // SAFETY: the chunks are those of the middle.
    let middle = || scanner.middle().map(|index| O::to_lsb_first(unsafe { scanner.chunks.whole(index) }));
    are_few(middle().next().unwrap_or(scanner.front)).then_some(())?;
    let (mut sink, output) = (sink.after(scanner.base), &mut output[..limit]);
    let mut count = append(scanner.front, sink, output, 0)?;
    for bits in middle() {
        sink = sink.after(CHUNK_BITS);
        count = append(bits, sink, output, count)?;
    }
    append(scanner.last(), sink.after(CHUNK_BITS), output, count)
}

/// Not by a count, which is slow without a unit's instructions.
#[inline(always)]
fn are_few(bits: usize) -> bool {
    (0..FEW_ONES_OF_CHUNK).fold(bits, |bits, _| bits & bits.wrapping_sub(1)) == 0
}

/// Writes from slot `count` on. The bits must be some of the sink's view.
#[cfg_attr(not(unoptimised), inline(always))]
fn append<S: Sink>(mut bits: usize, sink: S, output: &mut Slots<S>, mut count: usize) -> Option<usize> {
    while bits != 0 {
        // SAFETY: the bit is one of the view.
        unsafe { sink.write(crate::ctz(bits) as usize, output.get_mut(count)?.as_mut_ptr()) };
        (bits, count) = (bits & (bits - 1), count + 1);
    }
    Some(count)
}
