//! The ways to turn a chunk into positions or values.
//!
//! A loop that stops at a chunk's last bit is mispredicted about once per chunk. These write a fixed number of
//! elements instead, and the next chunk's overwrite the excess.

use super::chunks::CHUNK_BITS;
use super::position::Position;
use super::sink::{Kind, Sink};
use super::squeeze::{BIT_NUMBERS, Squeeze};
use super::tuning::*;
use crate::simd::prefetch;

/// A way to write the elements of one chunk. A value proves that the processor has its instructions.
///
/// # Safety
///
/// `write` writes every element, only valid values, and keeps to its overshoot.
pub(super) unsafe trait Method: Copy {
    /// How many elements may be written past the last one.
    const OVERSHOOT: usize;

    /// Writes an element for each set bit, from `to` on.
    ///
    /// # Safety
    ///
    /// The chunk lies in the view, and there is room for the elements and the overshoot. For [`Counting`], `bits` is not zero.
    unsafe fn write<S: Sink>(self, bits: u64, sink: S, to: *mut S::Element);
}

/// Asks for `lines` cache lines of the output, well ahead of the stores at `to`, which would wait for each.
#[cfg_attr(not(unoptimised), inline(always))]
pub(super) fn prefetch_output<P>(to: *mut P, lines: usize) {
    for line in 0..lines {
        prefetch::near(to.wrapping_byte_add(2048 + prefetch::LINE_BYTES * line));
    }
}

/// Asks for a whole chunk of a filter's values, well ahead. The processor does not do so itself for scattered or
/// masked loads.
#[cfg_attr(not(unoptimised), inline(always))]
pub(super) fn prefetch_values<S: Sink>(sink: S) {
    if let Kind::Values(from) = sink.kind() {
        for line in 0..size_of::<S::Element>() * CHUNK_BITS / prefetch::LINE_BYTES {
            prefetch::near(from.wrapping_byte_add(VALUES_AHEAD_BYTES + prefetch::LINE_BYTES * line));
        }
    }
}

/// Counts trailing zeros, `STEP` elements at a time.
#[derive(Clone, Copy)]
pub(super) struct Counting<const STEP: usize>;

// SAFETY: each step starts with an element.
unsafe impl<const STEP: usize> Method for Counting<STEP> {
    const OVERSHOOT: usize = STEP - 1;

    #[cfg_attr(not(unoptimised), inline(always))]
    unsafe fn write<S: Sink>(self, mut bits: u64, sink: S, mut to: *mut S::Element) {
        debug_assert!(bits != 0);
        prefetch_output(to, usize::from(STEP > 2));
        if const { size_of::<S::Element>() <= max_prefetched_size(STEP) } {
            prefetch_values(sink);
        }
        // With no bit left, a filter repeats its last value. Any other might cost a cache miss.
        let last = if S::FILTERS && STEP > 1 { 1 << (bits | 1).ilog2() } else { 0 };
        loop {
            for _ in 0..STEP {
                // SAFETY: the step ends within the overshoot.
                unsafe {
                    sink.write((bits | last).trailing_zeros() as usize, to);
                    to = to.add(1);
                }
                bits &= bits.wrapping_sub(1);
            }
            if bits == 0 {
                return;
            }
        }
    }
}

/// A vector unit that widens bytes to positions. A value proves that the processor has it.
pub(super) trait Widen: Squeeze {
    /// Writes `base + offset + index` for each of `indices`. No `offset + index` reaches 64.
    ///
    /// # Safety
    ///
    /// `to` has room for eight.
    unsafe fn store_eight<P: Position>(self, indices: &[u8; 8], offset: u8, base: P, to: *mut P);
}

/// Whether [`write_eight`] takes this sink.
pub(super) const fn has_table<S: Sink>() -> bool {
    !S::FILTERS || size_of::<S::Element>() <= MAX_OVERSHOT_SIZE
}

/// Writes the elements for a byte that starts at bit `offset`, and others up to eight in all. Gives their end.
///
/// # Safety
///
/// The sink [`has_table`], the eight bits lie in the view, and `to` has room for eight.
#[cfg_attr(not(unoptimised), inline(always))]
pub(super) unsafe fn write_eight<S: Sink>(
    unit: impl Widen,
    byte: u8,
    offset: u8,
    sink: S,
    to: *mut S::Element,
) -> *mut S::Element {
    // SAFETY: the caller's conditions.
    unsafe {
        match sink.kind() {
            Kind::Positions(base) => {
                unit.store_eight(&BIT_NUMBERS[usize::from(byte)], offset, base, to.cast())
            }
            Kind::Values(from) => unit.squeeze_eight(byte, from.add(offset.into()), to),
        }
        to.add(unit.ones_in(byte))
    }
}

/// Looks each byte up, and stores all eight slots as vectors. It prefetches room for `USUAL` elements.
#[derive(Clone, Copy)]
pub(super) struct ByTable<U, const USUAL: usize>(pub(super) U);

// SAFETY: each store starts no later than the end of the elements.
unsafe impl<U: Widen, const USUAL: usize> Method for ByTable<U, USUAL> {
    const OVERSHOOT: usize = 8;

    #[cfg_attr(not(unoptimised), inline(always))]
    unsafe fn write<S: Sink>(self, bits: u64, sink: S, mut to: *mut S::Element) {
        debug_assert!(has_table::<S>());
        prefetch_output(to, (USUAL * size_of::<S::Element>()).div_ceil(prefetch::LINE_BYTES));
        prefetch_values(sink);
        for index in 0..8 {
            // SAFETY: `to` is at most the end of the elements, so eight more are within the overshoot.
            to = unsafe { write_eight(self.0, (bits >> (8 * index)) as u8, 8 * index, sink, to) };
        }
    }
}
