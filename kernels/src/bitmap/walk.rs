//! The one walk over a view's words, which all vector units share. It hands the set bits to a [`Sink`].
//!
//! A view is part of a chunk, whole chunks, and part of another. The whole ones go in sections of 64:
//!
//! ```text
//!          front          section               section         last
//! chunks    ..x | 0 0 x x 0 x ... x 0 | x x x 0 x x ... x x | x..
//! marked          0 0 1 1 0 1 ... 1 0   1 1 1 0 1 1 ... 1 1
//! ```
//!
//! 1. Vectors *mark* the chunks that are not empty, so the empty ones cost no branch.
//! 2. The ones that recent chunks had pick a [method](super::decode) for the marked ones. Most methods write a fixed
//!    number of elements, and leave the excess for the next chunk to overwrite.
//! 3. The chunks that nothing would overwrite, and the two parts, are written exactly.
//!
//! A short view leaves the first step out, and a view of one chunk takes only the third. All of it is inlined into
//! functions that enable a unit's instructions.

use core::marker::PhantomData;

use super::chunks::{CHUNK_BITS, Chunks};
use super::order::Order;
use super::run::{Bitmaps, write_by_filling};
use super::scanner::{self, Scanner};
use super::section::{Decode, LINE_CHUNKS, Output, SECTION_CHUNKS, Scan, Section};
use super::sink::{Sink, Slots};
use super::tuning::{SAMPLE_CHUNKS, SHORT_CHUNKS};
use super::view::Bitmap;
use crate::Word;
use crate::simd::{apart, enter, prefetch};

impl<U: Decode> Bitmaps for U {
    #[inline(always)]
    fn few_chunks(self) -> usize {
        U::FEW_CHUNKS
    }

    #[inline(always)]
    fn write_chunk<S: Sink>(self, bits: usize, sink: S, output: &mut Slots<S>) -> usize {
        // SAFETY: `self` proves the unit, and only the `Output` uses the slice.
        unsafe {
            enter!(U, |bits, sink, output| {
                self.write_exactly(bits as u64, sink, &mut Output::new(output));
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
    fn fill<W: Word, O: Order, const SET: bool, S: Sink>(
        self,
        scanner: &mut Scanner<'_, W, O, SET>,
        sink: S,
        output: &mut Slots<S>,
    ) -> usize {
        let unit = self;
        // SAFETY: `self` proves the unit, and only the `Output` uses the slice.
        unsafe {
            enter!(U, |unit, scanner, sink, output| {
                let (capacity, mut output) = (output.len(), Output::new(output));
                fill(unit, scanner, sink, &mut output);
                capacity - output.room()
            })
        }
    }

    #[inline]
    fn write_all<W: Word, O: Order, S: Sink>(
        self,
        bitmap: Bitmap<'_, W, O>,
        sink: S,
        output: &mut Slots<S>,
    ) -> usize {
        let Bitmap { words, offset, len, order } = bitmap;
        let short_chunks = if S::FILTERS { SHORT_CHUNKS } else { U::SHORT_CHUNKS };
        // SAFETY: `self` proves the unit.
        unsafe {
            if len <= short_chunks * CHUNK_BITS {
                enter!(U, |words, offset, len, output| {
                    write_short(self, Bitmap { words, offset, len, order }, sink, output)
                })
            } else {
                enter!(U, |words, offset, len, output| {
                    write_by_filling(self, Bitmap { words, offset, len, order }, sink, output)
                })
            }
        }
    }
}

/// [`Bitmaps::write_all`] for a view that would not repay marking its chunks, or keeping its place.
#[cfg_attr(not(unoptimised), inline(always))]
fn write_short<U: Decode, W: Word, O: Order, S: Sink>(
    unit: U,
    bitmap: Bitmap<'_, W, O>,
    sink: S,
    output: &mut Slots<S>,
) -> usize {
    let scanner = Scanner::<W, O, true>::new(bitmap);
    // SAFETY: only the `Output` uses the slice.
    let (capacity, output) = (output.len(), &mut unsafe { Output::new(output) });
    let (middle, sink) = (scanner.middle(), sink.after(scanner.base));
    let mut missed = 0;
    if scanner.front != 0 {
        missed = exactly(unit, scanner.front as u64, sink, output);
    }
    let (marked, sink) = ((1 << middle.len()) - 1, sink.after(CHUNK_BITS));
    let mut section =
        Section { unit, chunks: scanner.chunks, first: middle.start, sink, marked, ones_after: 0 };
    if middle.len() > 2 {
        // SAFETY: `unit` proves itself.
        unsafe { apart!(U, unit.decode_short(&mut section, output)) };
    }
    for number in section.marked.trailing_zeros()..middle.len() as u32 {
        // SAFETY: the chunk is in the middle.
        let (bits, sink) = unsafe { section.chunk(number) };
        if bits != 0 {
            missed |= exactly(unit, bits, sink, output);
        }
    }
    if scanner.last() != 0 {
        missed |= exactly(unit, scanner.last() as u64, sink.after(middle.len() * CHUNK_BITS), output);
    }
    if missed == 0 {
        capacity - output.room()
    } else {
        count_again(bitmap.words, bitmap.offset, bitmap.len, bitmap.order)
    }
}

#[cfg_attr(not(unoptimised), inline(always))]
fn exactly<U: Decode, S: Sink>(unit: U, bits: u64, sink: S, output: &mut Output<S::Element>) -> u64 {
    // SAFETY: `unit` proves itself.
    unsafe { apart!(U, unit.write_exactly(bits, sink, output)) }
}

#[cold]
#[inline(never)]
fn count_again<W: Word, O: Order>(words: &[W], offset: usize, len: usize, order: PhantomData<O>) -> usize {
    Scanner::<W, O, true>::new(Bitmap { words, offset, len, order }).count()
}

#[cfg_attr(not(unoptimised), inline(always))]
fn fill<U: Decode, W: Word, O: Order, const SET: bool, S: Sink>(
    unit: U,
    scanner: &mut Scanner<'_, W, O, SET>,
    sink: S,
    output: &mut Output<S::Element>,
) {
    loop {
        if scanner.front != 0 {
            scanner.front = exactly(unit, scanner.front as u64, sink.after(scanner.base), output) as usize;
            if scanner.front != 0 {
                return;
            }
        }
        if !scanner.middle().is_empty() {
            let (chunks, front) = fill_middle(unit, scanner, sink, output);
            scanner.advance(chunks, front);
        }
        if scanner.front != 0 || scanner.last() == 0 {
            return;
        }
        scanner.enter_last();
    }
}

/// Gives how many chunks it has started on, and what did not fit of the last of them.
#[cfg_attr(not(unoptimised), inline(always))]
fn fill_middle<U: Decode, W: Word, O: Order, const SET: bool, S: Sink>(
    unit: U,
    scanner: &Scanner<'_, W, O, SET>,
    sink: S,
    output: &mut Output<S::Element>,
) -> (usize, usize) {
    let (chunks, middle) = (scanner.chunks, scanner.middle());
    let sink = sink.after(scanner.base).after(CHUNK_BITS);
    // SAFETY: the middle is whole chunks, and only those are marked.
    unsafe {
        let marked = apart!(U, mark(unit, chunks, middle.start, middle.end));
        let mut section = Section { unit, chunks, first: middle.start, sink, marked, ones_after: 0 };
        let (mut density, mut sampled, mut room) = (0, 0, output.room());
        loop {
            let following = section.first + SECTION_CHUNKS;
            // One section ahead, so that the end of the loop over its chunks is known early.
            let upcoming =
                if following < middle.end { apart!(U, mark(unit, chunks, following, middle.end)) } else { 0 };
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
                apart!(U, unit.decode(&mut section, output, density));
                while section.marked != 0 {
                    let number = section.marked.trailing_zeros();
                    let (bits, sink) = section.chunk(number);
                    let rest = exactly(unit, bits, sink, output);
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
            section.sink = section.sink.after(SECTION_CHUNKS * CHUNK_BITS);
        }
    }
}

/// A bit for each chunk of the section from `first`, set if it is before `end` and not empty.
///
/// # Safety
///
/// `first` is before `end`, and the chunks between lie wholly within the words.
#[cfg_attr(not(unoptimised), inline(always))]
unsafe fn mark<U: Scan, W: Word, O: Order, const SET: bool>(
    unit: U,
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
                    apart!(U, chunks.several(first + line * LINE_CHUNKS))
                },
            );
        } else if len >= LINE_CHUNKS {
            // The last line overlaps the one before it.
            let mut at = len - LINE_CHUNKS;
            marked = u64::from(apart!(U, unit.nonzero(chunks.several(first + at)))) << at;
            while at != 0 {
                at = at.saturating_sub(LINE_CHUNKS);
                marked |= u64::from(apart!(U, unit.nonzero(chunks.several(first + at)))) << at;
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
