//! The methods that pass each tile through a buffer on the stack.
//!
//! A tile's rows are a power of two apart, so they all compete for the same few cache sets and a tile cannot stay
//! in the cache. Its copy in the buffer can, and the data itself is only ever walked along its rows.
//!
//! Both need the processor to have the unit, the block to take the job's element size, which is at most
//! [`MAX_SIZE`], and more than [`CACHED_BYTES`] of data.

use core::mem::MaybeUninit;

use super::block::Block;
use super::bytes::{copy_run, swap_run};
use super::cache::CACHED_BYTES;
use super::direct::copy_strip;
use super::job::{AnyLength, Job, Length};
use super::kit::Kit;
use super::tiling::{Tile, Tour};
use crate::simd::enter;
use crate::simd::prefetch::{self, LINE_BYTES};

/// The largest element that gains from the buffer.
pub(super) const MAX_SIZE: usize = 31;
const BUFFER_BYTES: usize = 40 << 10;

#[repr(align(64))]
struct Buffer(#[expect(dead_code, reason = "reached through a pointer")] [u8; BUFFER_BYTES]);

/// The job's tile, with rows as long as the buffer allows, and its layout in the buffer, where a gap spreads the
/// rows over the cache sets.
#[inline(always)]
fn layouts<B: Block, L: Length>(job: &Job) -> (Tile, Tile) {
    let side_bits = const {
        let bits = match (B::MAX_SIZE, L::BITS) {
            (..=2, _) => 7,
            // Two tiles would both be their own mirrors, and those cost more.
            (8, Some(13)) => 5,
            (3..=8, _) => 6,
            _ => 5,
        };
        // The tile fits the data and the buffer.
        if B::MIN_SIZE <= MAX_SIZE {
            assert!(B::MAX_SIZE << (2 * bits) <= CACHED_BYTES);
            assert!(((B::MAX_SIZE << bits) + LINE_BYTES) << bits <= BUFFER_BYTES);
        }
        bits
    };
    let tile = Tile::new::<B>(job, side_bits);
    (tile, tile.with_row_stride((B::MAX_SIZE << side_bits) + LINE_BYTES))
}

/// Permutes in place: a tile is reflected into the buffer, which is swapped with the mirror tile and then
/// reflected back.
///
/// The last step waits for the next tile and alternates with its first, strip by strip. The two are neighbours,
/// which doubles both the length of the runs and the cache sets in use.
#[inline]
pub(super) unsafe fn swap<U: Kit, B: Block, L: Length>(job: &Job) {
    // SAFETY: the tour gives tiles of the job, and each pair once. A strip empties the same column of the buffer
    // that it then fills.
    unsafe {
        enter!(U, |job| {
            let mut buffer = MaybeUninit::<Buffer>::uninit();
            let buffer = buffer.as_mut_ptr().cast::<u8>();
            let job = &job.with_length::<L>();
            let (tile, staged) = layouts::<B, L>(job);
            let mut waiting = None;
            for start in job.starts() {
                for (pair, next) in Tour::of_swaps(job, tile) {
                    let (a, b) = (start.add(pair.tile), start.add(pair.mirror));
                    for strip in 0..tile.grid() {
                        tile.prefetch_strip(next.map(|_| b.cast_const()), strip);
                        if let Some(previous) = waiting {
                            fill_strip::<B>(buffer, staged, previous, tile, strip);
                        }
                        copy_strip::<B>(a, tile, strip, buffer, staged);
                    }
                    for row in 0..tile.side() {
                        tile.prefetch_row(next.map(|next| start.add(next.tile).cast_const()), row);
                        let (in_buffer, in_b) = (buffer.add(staged.row(row)), b.add(tile.row(row)));
                        if a == b {
                            copy_run::<U::Cell32>(in_buffer, in_b, tile.row_bytes());
                        } else {
                            swap_run::<U::Cell32>(in_b, in_buffer, tile.row_bytes());
                        }
                    }
                    waiting = (a != b).then_some(a);
                }
            }
            if let Some(last) = waiting {
                for strip in 0..tile.grid() {
                    fill_strip::<B>(buffer, staged, last, tile, strip);
                }
            }
        });
    }
}

/// Copies: a tile is reflected into the buffer, and written out row by row.
#[inline]
pub(super) unsafe fn copy<U: Kit, B: Block>(job: &Job) {
    // SAFETY: the tour gives tiles of the job.
    unsafe {
        enter!(U, |job| {
            let mut buffer = MaybeUninit::<Buffer>::uninit();
            let buffer = buffer.as_mut_ptr().cast::<u8>();
            let (tile, staged) = layouts::<B, AnyLength>(job);
            for (pair, next) in Tour::of_copies(job, tile) {
                let (from, to) = (job.source.add(pair.mirror), job.destination.add(pair.tile));
                for strip in 0..tile.grid() {
                    tile.prefetch_strip(next.map(|_| to.cast_const()), strip);
                    copy_strip::<B>(from, tile, strip, buffer, staged);
                }
                for row in 0..tile.side() {
                    tile.prefetch_row(next.map(|next| job.source.add(next.mirror)), row);
                    copy_run::<U::Cell32>(
                        buffer.add(staged.row(row)),
                        to.add(tile.row(row)),
                        tile.row_bytes(),
                    );
                }
            }
        });
    }
}

/// Fills one strip of the tile at `to` with its reflection from the tile at `from`.
#[inline(always)]
unsafe fn fill_strip<B: Block>(from: *const u8, source: Tile, to: *mut u8, destination: Tile, strip: usize) {
    let (mirrored_strip, block_bytes) = (source.mirror(strip), source.size << B::BITS);
    for column in 0..source.grid() {
        if column * block_bytes % LINE_BYTES < block_bytes {
            // Stores complete in order, so each one that misses the first-level cache holds up all the others.
            let next_line = to.wrapping_add(destination.block(strip, column) + LINE_BYTES);
            for row in 0..1 << B::BITS {
                prefetch::near(next_line.wrapping_add(row * destination.block_stride()));
            }
        }
        // SAFETY: the blocks lie in the caller's tiles.
        unsafe {
            let from = from.add(source.block(source.mirror(column), mirrored_strip));
            let to = to.add(destination.block(strip, column));
            B::copy(source.size, from, source.block_stride(), to, destination.block_stride());
        }
    }
}
