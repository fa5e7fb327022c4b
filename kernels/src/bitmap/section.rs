//! Decodes the chunks of a section that are not empty, with no branch on single chunks.

use core::mem::MaybeUninit;
use core::ops::Range;
use core::ptr;

use super::chunks::{CHUNK_BITS, Chunks};
use super::decode::Method;
use super::order::Order;
use super::sink::{Kind, Sink};
use crate::Word;
use crate::simd::{Unit, apart, enter};

/// The chunks in a cache line.
pub(super) const LINE_CHUNKS: usize = 8;
/// As many chunks as a mask has bits.
pub(super) const SECTION_CHUNKS: usize = 64;

/// A vector unit's part in finding positions. A value proves that the processor has it.
pub(super) trait Scan: Unit {
    /// A bit for each chunk, set if the chunk is not zero.
    fn nonzero(self, line: [usize; LINE_CHUNKS]) -> u8;

    /// The same for a whole section, given a way to load each of its lines.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn nonzero_section(self, line: impl Fn(usize) -> [usize; LINE_CHUNKS]) -> u64 {
        let mut marked = 0;
        for number in 0..SECTION_CHUNKS / LINE_CHUNKS {
            marked |= u64::from(self.nonzero(line(number))) << (number * LINE_CHUNKS);
        }
        marked
    }

    /// Reverses the bits of each lane of type `W`, or of the whole if that is narrower.
    fn reverse_lanes<W: Word>(self, bits: u64) -> u64;
}

/// A vector unit's choice of methods.
pub(super) trait Decode: Scan {
    /// [`Bitmaps::few_chunks`](super::run::Bitmaps::few_chunks).
    const FEW_CHUNKS: usize;
    /// The longest view whose positions are decoded with no preparation.
    const SHORT_CHUNKS: usize;

    /// Writes as many of the elements for some bits of the view as fit, and nothing else. Gives the bits that did not fit.
    fn write_exactly<S: Sink>(self, bits: u64, sink: S, output: &mut Output<S::Element>) -> u64;

    /// Calls [`Section::write`] with the method for chunks that have `density` ones in 16, on average.
    fn decode<W: Word, O: Order, const SET: bool, S: Sink>(
        self,
        section: &mut Section<'_, Self, W, O, SET, S>,
        output: &mut Output<S::Element>,
        density: usize,
    );

    /// Like [`decode`](Self::decode), for a short view. It has chunks, and its empty ones are marked too. Those
    /// that stay marked are the last ones.
    fn decode_short<W: Word, O: Order, const SET: bool, S: Sink>(
        self,
        section: &mut Section<'_, Self, W, O, SET, S>,
        output: &mut Output<S::Element>,
    );
}

/// The part of a slice that has not been written yet.
pub(super) struct Output<T> {
    pub(super) to: *mut T,
    end: *mut T,
}

impl<T> Output<T> {
    /// # Safety
    ///
    /// Nothing else uses the slice while the result lives.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) unsafe fn new(slice: &mut [MaybeUninit<T>]) -> Self {
        let range = slice.as_mut_ptr_range();
        Self { to: range.start.cast(), end: range.end.cast() }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn room(&self) -> usize {
        (self.end.addr() - self.to.addr()) / size_of::<T>()
    }

    /// [`Decode::write_exactly`], bit by bit.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn write_each<S: Sink<Element = T>>(&mut self, mut bits: u64, sink: S) -> u64 {
        while bits != 0 && self.to != self.end {
            // SAFETY: the bit is one of the view, and there is room for one more.
            unsafe {
                sink.write(bits.trailing_zeros() as usize, self.to);
                self.to = self.to.add(1);
            }
            bits &= bits - 1;
        }
        bits
    }
}

/// Up to [`SECTION_CHUNKS`] adjacent chunks.
pub(super) struct Section<'a, U, W, O, const SET: bool, S> {
    pub(super) unit: U,
    pub(super) chunks: Chunks<'a, W, O, SET>,
    /// The index of the first chunk.
    pub(super) first: usize,
    /// The sink from its first bit on.
    pub(super) sink: S,
    /// The chunks that are still to be written, which lie wholly within the words. Only a short view's may be empty.
    pub(super) marked: u64,
    /// At least this many ones follow the section.
    pub(super) ones_after: usize,
}

impl<U: Scan, W: Word, O: Order, const SET: bool, S: Sink> Section<'_, U, W, O, SET, S> {
    /// A chunk, numbered from its least significant bit, and the sink from there on.
    ///
    /// # Safety
    ///
    /// The chunk is marked, or was.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) unsafe fn chunk(&self, number: u32) -> (u64, S) {
        debug_assert!((number as usize) < SECTION_CHUNKS);
        // SAFETY: marked chunks are whole.
        let bits = unsafe { self.chunks.unordered(self.first + number as usize) } as u64;
        let bits = if const { O::MSB_FIRST } {
            // SAFETY: the unit proves itself.
            unsafe { apart!(U, self.unit.reverse_lanes::<W>(bits)) }
        } else {
            bits
        };
        (bits, self.sink.after(number as usize * CHUNK_BITS))
    }

    /// Writes marked chunks and unmarks them, for as long as what `method` writes past their elements will be
    /// overwritten. So in the end nothing past the count has changed.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn write<M: Method>(&mut self, method: M, output: &mut Output<S::Element>) {
        let (mut ones_after, mut held) = (self.ones_after, 0);
        while ones_after < M::OVERSHOOT && self.marked != 0 {
            let number = self.marked.ilog2();
            // SAFETY: the chunk is marked.
            ones_after += unsafe { self.chunk(number) }.0.count_ones() as usize;
            (self.marked, held) = (self.marked ^ (1 << number), held | (1 << number));
        }
        let limit = output.end.addr().saturating_sub(M::OVERSHOOT * size_of::<S::Element>());
        // The loop gets a copy without its test. That gains 13% where each chunk has one element.
        let surely_fits = M::OVERSHOOT == 0 && output.room() >= SECTION_CHUNKS * CHUNK_BITS;
        while self.marked != 0 {
            // SAFETY: the chunk is marked, and the test leaves room for the overshoot.
            unsafe {
                let (bits, sink) = self.chunk(self.marked.trailing_zeros());
                let after = output.to.wrapping_add(bits.count_ones() as usize);
                if !surely_fits && after.addr() > limit {
                    break;
                }
                apart!(U, method.write(bits, sink, output.to));
                output.to = after;
            }
            self.marked &= self.marked - 1;
        }
        self.marked |= held;
    }

    /// The same in a call of its own, which keeps the walk's code and its stack frame small.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn call<M: Method>(&mut self, method: M, output: &mut Output<S::Element>) {
        let (mut section, mut rest) = (Self { ..*self }, Output { ..*output });
        let (section_at, rest_at) = (&mut section, &mut rest);
        // SAFETY: the section's unit proves its instructions.
        unsafe {
            enter!(U, |section_at, rest_at| {
                // Copies can stay in registers.
                let (mut section, mut rest) = (Self { ..*section_at }, Output { ..*rest_at });
                section.write(method, &mut rest);
                (section_at.marked, rest_at.to) = (section.marked, rest.to);
            });
        }
        (self.marked, output.to) = (section.marked, rest.to);
    }

    /// Copies each run of selected values at once, for as long as whole chunks fit, and unmarks those.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn copy_runs(&mut self, output: &mut Output<S::Element>) {
        let Kind::Values(values) = self.sink.kind() else { return };
        let (mut room, mut run) = (output.room(), 0..0);
        // SAFETY: the runs lie in marked chunks, and fit.
        unsafe {
            let mut copy = |run: Range<usize>| {
                ptr::copy_nonoverlapping(values.add(run.start), output.to, run.len());
                output.to = output.to.add(run.len());
            };
            while self.marked != 0 {
                let number = self.marked.trailing_zeros();
                let (mut bits, first) = (self.chunk(number).0, number as usize * CHUNK_BITS);
                let Some(less) = room.checked_sub(bits.count_ones() as usize) else { break };
                if bits == u64::MAX && run.end == first {
                    (run.end, bits) = (first + CHUNK_BITS, 0);
                }
                while bits != 0 {
                    // The carry clears the lowest run, and stops at its end.
                    let carried = bits.wrapping_add(bits & bits.wrapping_neg());
                    let (start, end) =
                        (first + bits.trailing_zeros() as usize, first + carried.trailing_zeros() as usize);
                    if start != run.end {
                        copy(run.clone());
                        run.start = start;
                    }
                    (run.end, bits) = (end, bits & carried);
                }
                (room, self.marked) = (less, self.marked & (self.marked - 1));
            }
            copy(run);
        }
    }
}
