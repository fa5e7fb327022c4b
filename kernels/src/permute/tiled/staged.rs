//! The method that passes each tile through a buffer on the stack.
//!
//! Small elements need many rows to fill a cache line, and memory wants runs of several lines. So many rows cannot stay
//! in the cache, because they all compete for the same few sets. Their copy in the buffer can, since its rows are an
//! odd number of lines apart. The data itself is only ever walked along its rows.
//!
//! ```text
//!                       1             2              3
//! into            A =T=> buffer   buffer ---> B
//! in place        A =T=> buffer   buffer <--> B   buffer =T=> A      =T=> transposes
//! in place, far   A ---> buffer   buffer <=T=> B  buffer ---> A      ---> moves whole rows
//! ```
//!
//! Whole rows can prefetch another tile as they go, which is why data that is far away takes the last form.

use core::mem::MaybeUninit;

use super::blocks::Order::{AlongFirst, AlongSecond};
use super::blocks::transfer;
use super::class::Mover;
use super::job::Job;
use super::plan::{Staging, Tiling};
use super::rows::{self, Action};
use super::tile::Tile;
use super::tour::{Pair, tour};
use super::tuning::{BUFFER_BYTES, MAX_SIDE_BITS};

#[repr(align(64))]
struct Buffer(#[expect(dead_code, reason = "reached through a pointer")] [u8; BUFFER_BYTES]);

/// # Safety
///
/// The plan has chosen this method, the mover, the tiling and the staging for the job.
#[inline(never)]
pub(super) unsafe fn run(
    job: &Job,
    mover: &Mover,
    tiling: &Tiling,
    staging: &Staging,
    move_rows: rows::Move,
) {
    // In a tuple, a debug build would make room for it twice.
    let mut buffer = MaybeUninit::<Buffer>::uninit();
    let mut table = [0; 1 << MAX_SIDE_BITS];
    let (side, band_bytes) = (1 << (tiling.row_bits - mover.band_bits), job.size << mover.band_bits);
    debug_assert!(tiling.row_bits == tiling.column_bits && staging.pitch << tiling.row_bits <= BUFFER_BYTES);
    for (band, offset) in table[..side].iter_mut().enumerate() {
        *offset = (band * staging.pitch) << mover.band_bits;
    }
    let staged = &Tile {
        origin: buffer.as_mut_ptr().cast(),
        bands: &table[..side],
        band_len: 1 << mover.band_bits,
        row_step: staging.pitch,
        column: 0,
        len: side * band_bytes,
        end: BUFFER_BYTES.next_power_of_two(),
    };
    let block = 1 << (mover.block_bits - mover.band_bits);

    // SAFETY: the tour gives tiles of the job, and the plan has made them fit the buffer.
    tour(job, tiling, &|Pair { from, to }, next| unsafe {
        let next = next.map(|next| next.from.strip(0..side));
        let (next, mirror) = (next.as_ref(), tiling.prefetches.then_some(to));
        let swaps = job.is_in_place() && from.column != to.column;
        if staging.streams {
            // Only whole lines can be written past the caches, and they may take a few rows of the next tile.
            let lines = to.whole_lines();
            let first = lines.start / band_bytes;
            let count = (lines.end.div_ceil(band_bytes) - first).next_multiple_of(block);
            transfer(mover, job.size, false, [&from.strip(first..first + count), staged], AlongFirst, &[]);
            let staged = Tile { column: lines.start - first * band_bytes, ..*staged };
            move_rows(Action::Stream, &staged, &to.columns(lines), next);
        } else if swaps && staging.reads_rows {
            move_rows(Action::Read, staged, from, mirror);
            transfer(mover, job.size, true, [to, staged], AlongFirst, &[]);
            move_rows(Action::Write, staged, from, next);
        } else {
            transfer(mover, job.size, false, [from, staged], AlongFirst, mirror.as_slice());
            move_rows(if swaps { Action::Swap } else { Action::Write }, staged, to, next);
            if swaps {
                transfer(mover, job.size, false, [staged, from], AlongSecond, &[]);
            }
        }
    });
    if staging.streams {
        rows::finish_streams();
    }
}
