//! The method that moves each block straight to its place.
//!
//! A tile's rows are a power of two apart, so the lines of one column compete for a single set of the cache, which holds
//! eight. This works where a block of at most eight rows uses its lines up, so that none has to stay. Blocks are taken
//! along diagonals. Each then lies in other columns than the one before, on both sides, and does not evict a line that
//! a pending store still needs:
//!
//! ```text
//!  1 14 11  8
//!  5  2 15 12
//!  9  6  3 16
//! 13 10  7  4
//! ```
//!
//! Eight rows of 4-byte elements fill only half a line. So a walk skips every other block, and the next one takes the
//! other halves on one of the sides.

use super::blocks::{Order, transfer};
use super::class::Mover;
use super::job::Job;
use super::plan::Tiling;
use super::tour::{Pair, tour};

/// # Safety
///
/// The plan has chosen this method, the mover and the tiling for the job.
#[inline(never)]
pub(super) unsafe fn run(job: &Job, mover: &Mover, tiling: &Tiling) {
    tour(job, tiling, &|Pair { from, to }, next| {
        let ahead = next.map(|next| [&next.from, &next.to]);
        let mut ahead = ahead.as_slice().as_flattened();
        if tiling.prefetches_at_once {
            let side = 1 << (mover.block_bits - mover.band_bits);
            for first in (0..from.bands.len()).step_by(side) {
                for tile in ahead {
                    tile.prefetch(first..first + side);
                }
            }
            ahead = &[];
        }
        // SAFETY: the tour gives tiles of the job.
        unsafe { transfer(mover, job.size, job.is_in_place(), [from, to], Order::Diagonals, ahead) }
    });
}
