//! Decodes the chunks of a section that are not empty, with no branch on single chunks.

use core::mem::MaybeUninit;

use super::chunks::{CHUNK_BITS, Chunks};
use super::decode::{ByTable, Counting, Method, Widen};
use super::order::Order;
use super::position::Position;
use crate::Word;
use crate::simd::Unit;

/// The chunks in a cache line.
pub(super) const LINE_CHUNKS: usize = 8;
/// As many chunks as a mask has bits.
pub(super) const SECTION_CHUNKS: usize = 64;

/// A vector unit's part in finding positions. A value proves that the processor has it.
pub(super) trait Scan: Unit {
    /// The longest view that is decoded with no preparation.
    const SHORT_CHUNKS: usize = 8;

    /// A bit for each chunk, set if the chunk is not zero.
    fn nonzero(self, line: [usize; LINE_CHUNKS]) -> u8;

    /// The same for a whole section, given a way to load each of its lines.
    #[cfg_attr(optimised, inline(always))]
    fn nonzero_section(self, line: impl Fn(usize) -> [usize; LINE_CHUNKS]) -> u64 {
        let mut marked = 0;
        for number in 0..SECTION_CHUNKS / LINE_CHUNKS {
            marked |= u64::from(self.nonzero(line(number))) << (number * LINE_CHUNKS);
        }
        marked
    }

    /// Reverses the bits of each lane of type `W`, or of the whole if that is narrower.
    fn reverse_lanes<W: Word>(self, bits: u64) -> u64;

    /// Writes as many of the chunk's positions as fit, and nothing else. Gives the bits that did not fit.
    #[cfg_attr(optimised, inline(always))]
    fn write_exactly<P: Position>(self, mut bits: u64, base: P, output: &mut Output<P>) -> u64 {
        while bits != 0 && output.to != output.end {
            // SAFETY: there is room for one more.
            unsafe {
                output.to.write(base.plus(bits.trailing_zeros() as usize));
                output.to = output.to.add(1);
            }
            bits &= bits - 1;
        }
        bits
    }
}

/// A vector unit's choice of methods.
pub(super) trait Decode: Scan {
    /// Calls [`Section::write`] with the method for chunks that have `density` ones in 16, on average.
    fn decode<W: Word, O: Order, const SET: bool, P: Position>(
        self,
        section: &mut Section<'_, Self, W, O, SET, P>,
        output: &mut Output<P>,
        density: usize,
    );

    /// Like [`decode`](Self::decode), for a short view. It has chunks, and its empty ones are marked too. Those
    /// that stay marked are the last ones.
    fn decode_short<W: Word, O: Order, const SET: bool, P: Position>(
        self,
        section: &mut Section<'_, Self, W, O, SET, P>,
        output: &mut Output<P>,
    );
}

/// The part of a slice that has not been written yet.
pub(super) struct Output<P> {
    pub(super) to: *mut P,
    end: *mut P,
}

impl<P> Output<P> {
    /// # Safety
    ///
    /// Nothing else uses the slice while the result lives.
    #[cfg_attr(optimised, inline(always))]
    pub(super) unsafe fn new(slice: &mut [MaybeUninit<P>]) -> Self {
        let range = slice.as_mut_ptr_range();
        Self { to: range.start.cast(), end: range.end.cast() }
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn room(&self) -> usize {
        (self.end.addr() - self.to.addr()) / size_of::<P>()
    }
}

/// Up to [`SECTION_CHUNKS`] adjacent chunks.
pub(super) struct Section<'a, U, W, O, const SET: bool, P> {
    pub(super) unit: U,
    pub(super) chunks: Chunks<'a, W, O, SET>,
    /// The index of the first chunk.
    pub(super) first: usize,
    /// Its first position.
    pub(super) base: P,
    /// The chunks that are still to be written, which lie wholly within the words. Only a short view's may be empty.
    pub(super) marked: u64,
    /// At least this many ones follow the section.
    pub(super) ones_after: usize,
}

impl<U: Scan, W: Word, O: Order, const SET: bool, P: Position> Section<'_, U, W, O, SET, P> {
    /// A chunk, numbered from its least significant bit, and its first position.
    ///
    /// # Safety
    ///
    /// The chunk is marked, or was.
    #[cfg_attr(optimised, inline(always))]
    pub(super) unsafe fn chunk(&self, number: u32) -> (u64, P) {
        debug_assert!((number as usize) < SECTION_CHUNKS);
        // SAFETY: marked chunks are whole.
        let bits = unsafe { self.chunks.unordered(self.first + number as usize) } as u64;
        let bits = if O::MSB_FIRST { self.unit.reverse_lanes::<W>(bits) } else { bits };
        (bits, self.base.plus(number as usize * CHUNK_BITS))
    }

    /// Writes marked chunks and unmarks them, for as long as what `method` writes past their positions will be
    /// overwritten. So in the end nothing past the count has changed.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn write<M: Method>(&mut self, method: M, output: &mut Output<P>) {
        let (mut ones_after, mut held) = (self.ones_after, 0);
        while ones_after < M::OVERSHOOT && self.marked != 0 {
            let number = self.marked.ilog2();
            // SAFETY: the chunk is marked.
            ones_after += unsafe { self.chunk(number) }.0.count_ones() as usize;
            (self.marked, held) = (self.marked ^ (1 << number), held | (1 << number));
        }
        let limit = output.end.addr().saturating_sub(M::OVERSHOOT * size_of::<P>());
        while self.marked != 0 {
            // SAFETY: the chunk is marked, and the test leaves room for the overshoot.
            unsafe {
                let (bits, base) = self.chunk(self.marked.trailing_zeros());
                let after = output.to.wrapping_add(bits.count_ones() as usize);
                if after.addr() > limit {
                    break;
                }
                method.write(bits, base, output.to);
                output.to = after;
            }
            self.marked &= self.marked - 1;
        }
        self.marked |= held;
    }
}

/// The units that cannot compress bytes.
impl<U: Scan + Widen> Decode for U {
    #[cfg_attr(optimised, inline(always))]
    fn decode<W: Word, O: Order, const SET: bool, P: Position>(
        self,
        section: &mut Section<'_, Self, W, O, SET, P>,
        output: &mut Output<P>,
        density: usize,
    ) {
        // The step is about two standard deviations above the mean, so few chunks need a second one.
        match density {
            0..=17 => section.write(Counting::<1>, output),
            18..=22 => section.write(Counting::<2>, output),
            23..=39 => section.write(Counting::<4>, output),
            40..=71 => section.write(Counting::<7>, output),
            72..=299 => section.write(ByTable::<U, 16>(self), output),
            _ => section.write(ByTable::<U, 64>(self), output),
        }
    }

    #[cfg_attr(optimised, inline(always))]
    fn decode_short<W: Word, O: Order, const SET: bool, P: Position>(
        self,
        section: &mut Section<'_, Self, W, O, SET, P>,
        output: &mut Output<P>,
    ) {
        // SAFETY: the chunk is marked.
        let is_dense = section.marked & 1 != 0 && unsafe { section.chunk(0) }.0.count_ones() > 4;
        if is_dense {
            section.write(ByTable::<U, 0>(self), output);
        }
    }
}
