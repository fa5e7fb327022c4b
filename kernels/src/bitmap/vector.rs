//! The loops that all vector units share. They are inlined into functions that enable a unit's instructions.

use core::marker::PhantomData;
use core::mem::MaybeUninit;

use super::chunks::{CHUNK_BITS, Chunks};
use super::order::Order;
use super::position::Position;
use super::run::{Bitmaps, positions_by_filling};
use super::scanner::{self, Scanner};
use super::section::{Decode, LINE_CHUNKS, Output, SECTION_CHUNKS, Scan, Section};
use super::view::Bitmap;
use crate::Word;
use crate::simd::{enter, prefetch};

/// The density is measured over at least this many chunks that are not empty.
const SAMPLE_CHUNKS: usize = 48;

impl<U: Decode> Bitmaps for U {
    #[inline(always)]
    fn chunk_positions<P: Position>(self, bits: usize, output: &mut [MaybeUninit<P>]) -> usize {
        // SAFETY: `self` proves the unit, and only the `Output` uses the slice.
        unsafe {
            enter!(U, |bits, output| {
                self.write_exactly(bits as u64, P::ORIGIN, &mut Output::new(output));
                bits.count_ones() as usize
            })
        }
    }

    #[inline]
    fn count<W: Word, O: Order, const SET: bool>(self, scanner: Scanner<'_, W, O, SET>) -> usize {
        let (chunks, middle, front, last) = (scanner.chunks, scanner.middle(), scanner.front, scanner.last());
        // SAFETY: `self` proves the unit, and the middle is whole chunks.
        unsafe { enter!(U, |chunks, middle, front, last| scanner::count(chunks, middle, [front, last])) }
    }

    #[inline]
    fn skip<W: Word, O: Order, const SET: bool>(self, scanner: &mut Scanner<'_, W, O, SET>, ones: usize) {
        // SAFETY: `self` proves the unit.
        unsafe { enter!(U, |scanner, ones| scanner.skip(ones)) }
    }

    #[inline]
    fn fill<W: Word, O: Order, const SET: bool, P: Position>(
        self,
        scanner: &mut Scanner<'_, W, O, SET>,
        base: P,
        output: &mut [MaybeUninit<P>],
    ) -> usize {
        let unit = self;
        // SAFETY: `self` proves the unit, and only the `Output` uses the slice.
        unsafe {
            enter!(U, |unit, scanner, base, output| {
                let (capacity, mut output) = (output.len(), Output::new(output));
                fill(unit, scanner, base, &mut output);
                capacity - output.room()
            })
        }
    }

    #[inline]
    fn positions<W: Word, O: Order, P: Position>(
        self,
        bitmap: Bitmap<'_, W, O>,
        output: &mut [MaybeUninit<P>],
    ) -> usize {
        let Bitmap { words, offset, len, order } = bitmap;
        // SAFETY: `self` proves the unit.
        unsafe {
            if len <= U::SHORT_CHUNKS * CHUNK_BITS {
                enter!(U, |words, offset, len, output| {
                    short_positions(self, Bitmap { words, offset, len, order }, output)
                })
            } else {
                enter!(U, |words, offset, len, output| {
                    positions_by_filling(self, Bitmap { words, offset, len, order }, output)
                })
            }
        }
    }
}

/// [`Bitmaps::positions`] for a view that would not repay marking its chunks, or keeping its place.
#[cfg_attr(optimised, inline(always))]
fn short_positions<U: Decode, W: Word, O: Order, P: Position>(
    unit: U,
    bitmap: Bitmap<'_, W, O>,
    output: &mut [MaybeUninit<P>],
) -> usize {
    let scanner = Scanner::<W, O, true>::new(bitmap);
    // SAFETY: only the `Output` uses the slice.
    let (capacity, output) = (output.len(), &mut unsafe { Output::new(output) });
    let (middle, base) = (scanner.middle(), P::ORIGIN.plus(scanner.base));
    let mut missed = 0;
    if scanner.front != 0 {
        missed = unit.write_exactly(scanner.front as u64, base, output);
    }
    let (marked, base) = ((1 << middle.len()) - 1, base.plus(CHUNK_BITS));
    let mut section =
        Section { unit, chunks: scanner.chunks, first: middle.start, base, marked, ones_after: 0 };
    if middle.len() > 2 {
        unit.decode_short(&mut section, output);
    }
    for number in section.marked.trailing_zeros()..middle.len() as u32 {
        // SAFETY: the chunk is in the middle.
        let (bits, base) = unsafe { section.chunk(number) };
        missed |= unit.write_exactly(bits, base, output);
    }
    if scanner.last() != 0 {
        missed |= unit.write_exactly(scanner.last() as u64, base.plus(middle.len() * CHUNK_BITS), output);
    }
    if missed == 0 {
        capacity - output.room()
    } else {
        count_again(bitmap.words, bitmap.offset, bitmap.len, bitmap.order)
    }
}

#[cold]
#[inline(never)]
fn count_again<W: Word, O: Order>(words: &[W], offset: usize, len: usize, order: PhantomData<O>) -> usize {
    Scanner::<W, O, true>::new(Bitmap { words, offset, len, order }).count()
}

#[cfg_attr(optimised, inline(always))]
fn fill<U: Decode, W: Word, O: Order, const SET: bool, P: Position>(
    unit: U,
    scanner: &mut Scanner<'_, W, O, SET>,
    base: P,
    output: &mut Output<P>,
) {
    loop {
        if scanner.front != 0 {
            scanner.front =
                unit.write_exactly(scanner.front as u64, base.plus(scanner.base), output) as usize;
            if scanner.front != 0 {
                return;
            }
        }
        if !scanner.middle().is_empty() {
            let (chunks, front) = fill_middle(unit, scanner, base, output);
            scanner.advance(chunks, front);
        }
        if scanner.front != 0 || scanner.last() == 0 {
            return;
        }
        scanner.enter_last();
    }
}

/// Gives how many chunks it has started on, and what did not fit of the last of them.
#[cfg_attr(optimised, inline(always))]
fn fill_middle<U: Decode, W: Word, O: Order, const SET: bool, P: Position>(
    unit: U,
    scanner: &Scanner<'_, W, O, SET>,
    base: P,
    output: &mut Output<P>,
) -> (usize, usize) {
    let (chunks, middle) = (scanner.chunks, scanner.middle());
    let base = base.plus(scanner.base).plus(CHUNK_BITS);
    // SAFETY: the middle is whole chunks, and only those are marked.
    unsafe {
        let marked = mark(unit, chunks, middle.start, middle.end);
        let mut section = Section { unit, chunks, first: middle.start, base, marked, ones_after: 0 };
        let (mut density, mut sampled, mut room) = (0, 0, output.room());
        loop {
            let following = section.first + SECTION_CHUNKS;
            // One section ahead, so that the end of the loop over its chunks is known early.
            let upcoming = if following < middle.end { mark(unit, chunks, following, middle.end) } else { 0 };
            if section.marked != 0 {
                if density == 0 {
                    let ends = [section.marked.trailing_zeros(), section.marked.ilog2()];
                    density = 8
                        * (section.chunk(ends[0]).0.count_ones() + section.chunk(ends[1]).0.count_ones())
                            as usize;
                } else if sampled >= SAMPLE_CHUNKS {
                    (density, sampled, room) = (16 * (room - output.room()) / sampled, 0, output.room());
                }
                sampled += section.marked.count_ones() as usize;
                section.ones_after = upcoming.count_ones() as usize;
                unit.decode(&mut section, output, density);
                while section.marked != 0 {
                    let number = section.marked.trailing_zeros();
                    let (bits, base) = section.chunk(number);
                    let rest = unit.write_exactly(bits, base, output);
                    if rest != 0 {
                        return (section.first - middle.start + number as usize + 1, rest as usize);
                    }
                    section.marked &= section.marked - 1;
                }
            }
            if following >= middle.end {
                return (middle.len(), 0);
            }
            (section.first, section.marked) = (following, upcoming);
            section.base = section.base.plus(SECTION_CHUNKS * CHUNK_BITS);
        }
    }
}

/// A bit for each chunk of the section from `first`, set if it is before `end` and not empty.
///
/// # Safety
///
/// `first` is before `end`, and the chunks between lie wholly within the words.
#[cfg_attr(optimised, inline(always))]
unsafe fn mark<W: Word, O: Order, const SET: bool>(
    unit: impl Scan,
    chunks: Chunks<'_, W, O, SET>,
    first: usize,
    end: usize,
) -> u64 {
    debug_assert!(first < end);
    let (len, mut marked) = (end - first, 0);
    // SAFETY: each line and each chunk ends within `len`.
    unsafe {
        if len >= SECTION_CHUNKS {
            marked = unit.nonzero_section(
                #[inline(always)]
                |line| {
                    // A sparse bitmap is scanned faster than the processor fetches it unasked.
                    prefetch::near(chunks.address(first + line * LINE_CHUNKS).wrapping_byte_add(4096));
                    chunks.several(first + line * LINE_CHUNKS)
                },
            );
        } else if len >= LINE_CHUNKS {
            // The last line overlaps the one before it.
            let mut at = len - LINE_CHUNKS;
            marked = u64::from(unit.nonzero(chunks.several(first + at))) << at;
            while at != 0 {
                at = at.saturating_sub(LINE_CHUNKS);
                marked |= u64::from(unit.nonzero(chunks.several(first + at))) << at;
            }
        } else {
            for at in 0..LINE_CHUNKS - 1 {
                marked |= u64::from(chunks.unordered(first + at) != 0) << at;
                if at + 1 == len {
                    break;
                }
            }
        }
    }
    marked
}
