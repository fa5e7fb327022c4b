//! The choice of a method by density, for the units that look bytes up in tables.

use super::decode::{ByTable, Counting, Widen, has_table, write_eight};
use super::order::Order;
use super::section::{Decode, Output, Scan, Section};
use super::sink::Sink;
use super::tuning::*;
use crate::Word;

impl<U: Scan + Widen> Decode for U {
    const FEW_CHUNKS: usize = FEW_CHUNKS;
    const SHORT_CHUNKS: usize = SHORT_CHUNKS;

    #[cfg_attr(not(unoptimised), inline(always))]
    fn write_exactly<S: Sink>(self, mut bits: u64, mut sink: S, output: &mut Output<S::Element>) -> u64 {
        let ones = bits.count_ones() as usize;
        if const { has_table::<S>() }
            && ones >= const { MIN_TABLED_ONES + max_density_of_step_7::<S>() / 16 }
            && ones <= output.room()
        {
            // From the first set bit, and while eight are left, all that is read and written belongs to the view.
            let (mut to, last) = (output.to, output.to.wrapping_add(ones - 8));
            (bits, sink) = (bits >> bits.trailing_zeros(), sink.after(bits.trailing_zeros() as usize));
            while to <= last {
                // SAFETY: as said, and `self` proves the unit.
                to = unsafe { write_eight(self, bits as u8, 0, sink, to) };
                (bits, sink) = (bits >> 8, sink.after(8));
            }
            output.to = to;
        }
        output.write_each(bits, sink)
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn decode<W: Word, O: Order, const SET: bool, S: Sink>(
        self,
        section: &mut Section<'_, Self, W, O, SET, S>,
        output: &mut Output<S::Element>,
        density: usize,
    ) {
        let size = size_of::<S::Element>();
        match density {
            _ if const { S::FILTERS } && density >= min_density_of_runs(size) => section.copy_runs(output),
            _ if density <= MAX_DENSITY_OF_STEP_1 || size > MAX_OVERSHOT_SIZE => {
                section.write(Counting::<1>, output)
            }
            _ if density <= MAX_DENSITY_OF_STEP_2 => section.write(Counting::<2>, output),
            _ if density <= MAX_DENSITY_OF_STEP_4 => section.call(Counting::<4>, output),
            _ if density <= max_density_of_step_7::<S>() => section.call(Counting::<7>, output),
            _ if density <= MAX_DENSITY_OF_ONE_LINE => section.call(ByTable::<U, 16>(self), output),
            _ => section.call(ByTable::<U, 64>(self), output),
        }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn decode_short<W: Word, O: Order, const SET: bool, S: Sink>(
        self,
        section: &mut Section<'_, Self, W, O, SET, S>,
        output: &mut Output<S::Element>,
    ) {
        // SAFETY: the chunk is marked.
        let is_dense = section.marked & 1 != 0
            && unsafe { section.chunk(0) }.0.count_ones() as usize
                > const { max_density_of_step_7::<S>() / 16 };
        if const { has_table::<S>() } && is_dense {
            section.write(ByTable::<U, 0>(self), output);
        }
    }
}
