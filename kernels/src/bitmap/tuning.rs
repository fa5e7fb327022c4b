//! The thresholds of the bulk jobs on a bitmap.
#![allow(dead_code, reason = "most serve only vector code")]

use core::ops::Range;

use super::sink::Sink;

/// `nth` passes fewer ones than this one by one.
pub(super) const MIN_COUNTED_ONES: usize = 4;
/// `fold` decodes in batches if so many whole chunks are left. On long views that is 2.4 times as fast as a loop.
pub(super) const MIN_BATCHED_CHUNKS: usize = 6;
/// The positions in such a batch, which lies on the stack. A debug build has little to spare.
pub(super) const FOLDED_BATCH: usize = if cfg!(debug_assertions) { 128 } else { 768 };
/// The density is measured over at least this many chunks that are not empty.
pub(super) const SAMPLE_CHUNKS: usize = 48;
/// Up to so many chunks, a sparse view's positions come from a plain loop in the caller: 20% to 80%.
pub(super) const FEW_CHUNKS: usize = 16;
/// The same with AVX-512, which is twice as fast as that loop on eight chunks with 2% set.
pub(super) const FEW_CHUNKS_WITH_AVX512: usize = 2;
/// A view is not sparse if its first whole chunk has more ones than this.
pub(super) const FEW_ONES_OF_CHUNK: usize = 4;
/// Nor if it has more than this in all. The loop stops there, and its work is lost.
pub(super) const FEW_ONES: usize = 40;
/// Up to so many chunks, marking them costs more than it saves.
pub(super) const SHORT_CHUNKS: usize = 8;
/// The same for positions with AVX-512, which decodes eight sparse chunks at once.
pub(super) const SHORT_CHUNKS_WITH_AVX512: usize = 32;
/// A chunk that must be written exactly starts with the table if it has so many ones more than otherwise.
pub(super) const MIN_TABLED_ONES: usize = 12;

// A density is the ones in 16 chunks that are not empty, so from 16 to 1,024. Each step is about two standard deviations
// above the mean, so that few chunks need a second one.

pub(super) const MAX_DENSITY_OF_STEP_1: usize = 17;
pub(super) const MAX_DENSITY_OF_STEP_2: usize = 22;
pub(super) const MAX_DENSITY_OF_STEP_4: usize = 39;
/// Above this a chunk's elements need more than one line prefetched.
pub(super) const MAX_DENSITY_OF_ONE_LINE: usize = 299;
/// Values are prefetched this far ahead. That gains up to three times on a column that is not cached, and loses up to a
/// third on a sparse one that is.
pub(super) const VALUES_AHEAD_BYTES: usize = 4 << 10;
/// Larger values cost too much to copy in vain.
pub(super) const MAX_OVERSHOT_SIZE: usize = 32;

/// The largest values that are prefetched for a step. Of larger ones, most lines would be fetched in vain.
pub(super) const fn max_prefetched_size(step: usize) -> usize {
    match step {
        ..4 => 0,
        4..7 => 8,
        _ => 16,
    }
}

/// Above this the table is faster. It reads every value, so wide ones take it later.
pub(super) const fn max_density_of_step_7<S: Sink>() -> usize {
    match size_of::<S::Element>() {
        _ if !S::FILTERS => 71,
        1 | 2 => 71,
        4 => 100,
        8 => 250,
        _ => 550,
    }
}

/// From this density, runs of values are long enough to repay a call of `memcpy` each.
pub(super) const fn min_density_of_runs(size: usize) -> usize {
    match size {
        1 | 2 | 4 | 8 => 1021,
        ..=MAX_OVERSHOT_SIZE => 1000,
        _ => 800,
    }
}

/// The densities at which AVX-512 compresses whole vectors of values. On a Zen 5 and half the bits set, that is four times
/// as fast as the table for one byte, and 1.2 times for 16.
pub(super) const fn compressed_densities(size: usize) -> Range<usize> {
    match size {
        1 | 2 => 23..1021,
        4 => 32..1021,
        8 => 80..1021,
        _ => 500..1016,
    }
}
