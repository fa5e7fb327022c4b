//! The method for a copy past the caches, when the elements are whole vector lanes.
//!
//! A tile is only a few rows, each a page long. The processor's own prefetcher follows so few streams, and fetches more
//! at once than prefetch instructions can. Each column gives a short run of the destination, whose lines are put
//! together from lanes in registers. With elements of two lanes, and a destination that starts one lane into a line:
//!
//! ```text
//! row a   a0 a1 ...
//! row b   b0 b1 ...     ->     a0 a1 b0 | b1 c0 c1 d0 | d1 ...
//! row c   c0 c1 ...            earlier    this line
//! row d   d0 d1 ...
//! ```

use super::cell::{Cell, Stream};
use super::job::Job;
use super::native::{Cell16, Cell32};
use super::plan::Tiling;
use super::tour::{Pair, tour};
use super::tuning::MAX_GATHERED_RUN;
use super::vector::Interleave;
use crate::simd::enter;
use crate::simd::prefetch::LINE_BYTES;

const LINE_LANES: usize = LINE_BYTES / Cell16::BYTES;

/// # Safety
///
/// The plan has chosen this method and the tiling for the job, on a level that has the native unit.
#[inline(never)]
pub(super) unsafe fn run(job: &Job, tiling: &Tiling) {
    tour(job, tiling, &|pair, _| {
        // SAFETY: the tour gives tiles of the job.
        unsafe { enter!(crate::simd::Avx2, |job, pair| gather(job.size, pair)) }
    });
    Cell32::finish();
}

/// # Safety
///
/// As for [`run`], and the pair is the job's.
#[cfg_attr(not(unoptimised), inline(always))]
unsafe fn gather(size: usize, Pair { from, to }: &Pair) {
    let run = to.whole_lines();
    // Where each lane of a run lies in the source, from the start of its column.
    let mut table = [0; MAX_GATHERED_RUN / Cell16::BYTES + LINE_LANES];
    let lanes = &mut table[..run.len() / Cell16::BYTES];
    let (mut row, mut within) = (run.start / size, run.start % size);
    for lane in &mut *lanes {
        *lane = from.bands[row] + within;
        (row, within) =
            if within + Cell16::BYTES == size { (row + 1, 0) } else { (row, within + Cell16::BYTES) };
    }
    let start = to.column + run.start;
    let whole_lines = to.end.saturating_sub(start).min(run.len()) / LINE_BYTES;
    let (lines, wrapping) = lanes.split_at(whole_lines * LINE_LANES);

    for (column, band) in to.bands.iter().enumerate() {
        // SAFETY: each lane lies in an element of the tile or of its spare rows, and goes to its place in the row.
        unsafe {
            let (source, row) = (from.origin.add(from.column + column * size), to.origin.add(*band));
            let mut at = start;
            for [a, b, c, d] in lines.as_chunks::<LINE_LANES>().0 {
                let half =
                    |low: &usize, high: &usize| Cell32::load_lanes(source.add(*low), source.add(*high));
                (half(a, b), half(c, d)).stream(row.add(at));
                at += LINE_BYTES;
            }
            for lane in wrapping {
                Cell16::load(source.add(*lane)).store(row.add(if at < to.end { at } else { at - to.end }));
                at += Cell16::BYTES;
            }
        }
    }
}
