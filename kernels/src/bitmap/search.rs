//! Finds the nearest bit of one value, in either direction.

use super::chunks::{CHUNK_BITS, Chunks};
use super::order::Order;
use super::view::Bitmap;
use crate::Word;
use crate::target::VECTORS;

/// A gap of this many chunks is likely to go on, and is crossed with vectors.
const SHORT_GAP: usize = 32;

/// The first position from `from` on, or back, whose bit is `SET`.
#[inline(always)]
pub(super) fn nearest<W: Word, O: Order, const SET: bool, const FORWARD: bool>(
    bitmap @ Bitmap { words, offset, len, .. }: Bitmap<'_, W, O>,
    from: usize,
) -> Option<usize> {
    if const { cfg!(mcu) && FORWARD && W::WIDTH >= usize::BITS } {
        return next_in_whole_chunks::<W, O, SET>(bitmap, from);
    }
    if const { cfg!(mcu) && FORWARD } {
        return next_in_narrow_words::<W, O, SET>(bitmap, from);
    }
    let from = if FORWARD { Some(from).filter(|&from| from < len)? } else { from.min(len.checked_sub(1)?) };
    let (start, stop) = (offset + from, if FORWARD { offset + len - 1 } else { offset });
    let (chunks, mut index) = (Chunks::<W, O, SET>::new(words), start / CHUNK_BITS);
    let ahead =
        if FORWARD { O::mask_from(start % CHUNK_BITS) } else { O::Reversed::mask_from(!start % CHUNK_BITS) };
    // SAFETY: both ends lie in the view, so the chunks between them are whole.
    let bits = unsafe {
        match chunks.clipped(index) & ahead {
            0 if index == stop / CHUNK_BITS => return None,
            0 => {
                index = first_not_empty::<W, O, SET, FORWARD>(chunks, index, stop / CHUNK_BITS);
                Some(chunks.clipped(index)).filter(|&bits| bits != 0)?
            }
            bits => bits,
        }
    };
    let bit = if FORWARD { O::first(bits) } else { (CHUNK_BITS - 1) ^ O::Reversed::first(bits) };
    // A bit outside the view gives a position that is too large, at either end.
    Some((index * CHUNK_BITS + bit).wrapping_sub(offset)).filter(|&position| position < len)
}

/// [`nearest`] forwards, where every instruction counts and no chunk is clipped. For a view of whole words the
/// tests of its ends fold away, and leave the loop that one would write by hand.
#[inline(always)]
fn next_in_whole_chunks<W: Word, O: Order, const SET: bool>(
    Bitmap { words, offset, len, .. }: Bitmap<'_, W, O>,
    from: usize,
) -> Option<usize> {
    let (chunks, start, stop) = (Chunks::<W, O, SET>::new(words), offset.saturating_add(from), offset + len);
    let end = stop.div_ceil(CHUNK_BITS);
    let chunk = {
        #[inline(always)]
        // SAFETY: a chunk before `end` starts within the words, which are whole chunks.
        |index: usize| if index < end { Some(unsafe { chunks.whole(index) }) } else { None }
    };
    let mut index = start / CHUNK_BITS;
    let mut bits = chunk(index)? & O::mask_from(start % CHUNK_BITS);
    while bits == 0 {
        index += 1;
        bits = chunk(index)?;
    }
    let position = index * CHUNK_BITS + O::first(bits);
    if stop % CHUNK_BITS == 0 || position < stop { Some(position - offset) } else { None }
}

/// The same for words narrower than a register. It takes them singly, since a small core gains less by packing them
/// than a short search loses.
#[inline(always)]
fn next_in_narrow_words<W: Word, O: Order, const SET: bool>(
    Bitmap { words, offset, len, .. }: Bitmap<'_, W, O>,
    from: usize,
) -> Option<usize> {
    let (width, start, stop) = (W::WIDTH as usize, offset.saturating_add(from), offset + len);
    let (end, all) = (stop.div_ceil(width), usize::MAX >> CHUNK_BITS.saturating_sub(width));
    let inversion = if SET { 0 } else { all };
    let mut index = start / width;
    if index >= end {
        return None;
    }
    let ahead = if O::MSB_FIRST { all >> (start % width) } else { usize::MAX << (start % width) };
    // SAFETY: the words before `end` hold the view.
    let mut bits = (unsafe { words.get_unchecked(index) }.low_usize() ^ inversion) & ahead;
    while bits == 0 {
        index += 1;
        if index >= end {
            return None;
        }
        // SAFETY: as above.
        bits = unsafe { words.get_unchecked(index) }.low_usize() ^ inversion;
    }
    let word = W::from_count(bits as u32);
    let position = index * width + if O::MSB_FIRST { word.clz() } else { word.ctz() } as usize;
    if stop % width == 0 || position < stop { Some(position - offset) } else { None }
}

/// The first chunk after `index`, on the way to `stop`, that is not empty; or else `stop`.
///
/// # Safety
///
/// `stop` lies in that direction, and the chunks between the two lie wholly within the words.
#[inline(always)]
pub(super) unsafe fn first_not_empty<W: Word, O: Order, const SET: bool, const FORWARD: bool>(
    chunks: Chunks<'_, W, O, SET>,
    mut index: usize,
    stop: usize,
) -> usize {
    debug_assert!(if FORWARD { index < stop } else { index > stop });
    let moved =
        |index: usize, by: usize| if FORWARD { index.wrapping_add(by) } else { index.wrapping_sub(by) };
    if VECTORS {
        const STEP: usize = 8;
        let (distance, mut steps) = (|index: usize| if FORWARD { stop - index } else { index - stop }, 0);
        while distance(index) > STEP {
            for _ in 0..STEP {
                index = moved(index, 1);
                // SAFETY: it lies between the two.
                if unsafe { chunks.unordered(index) } != 0 {
                    return index;
                }
            }
            steps += 1;
            if steps == SHORT_GAP / STEP && distance(index) > SHORT_GAP {
                let between = if FORWARD { index + 1..stop } else { stop + 1..index };
                // SAFETY: so do these.
                index = moved(index, unsafe { chunks.gap::<FORWARD>(between, 0) });
            }
        }
    }
    loop {
        index = moved(index, 1);
        // SAFETY: until it is `stop`, it lies between the two.
        if index == stop || unsafe { chunks.unordered(index) } != 0 {
            return index;
        }
    }
}
