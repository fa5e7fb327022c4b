//! The methods without a buffer: for data that fits the first-level cache, and for elements so large that they
//! use their cache lines fully in any order.
//!
//! A job suits them if the processor has the block's unit, and the block takes its element size and fits its data.

use super::block::Block;
use super::cache::NEAR_BYTES;
use super::job::Job;
use super::rows::{self, Action, Rows, Transfer};
use super::tiling::{Tile, Tour};
use crate::permute::pairs::mirror;
use crate::simd::prefetch::{self, LINE_BYTES};
use crate::simd::{Level, enter};

/// Large elements go in tiles of 8 by 8: more rows would not fit the ways of a cache set.
const LARGE_SIDE_BITS: u32 = 3;

/// The part of a line at each end of a streamed element costs as much as a kilobyte between them.
pub(super) const MIN_STREAMED_SIZE: usize = 4096;

/// In a long batch of cached permutations, fetching runs this far past the next one.
const LEAD_BYTES: usize = 2048;

/// The processor's own prefetcher follows a batch of shorter permutations.
#[inline(always)]
fn fetches_ahead(job: &Job) -> bool {
    job.whole_bytes > NEAR_BYTES && job.bytes() >= 512
}

/// Permutes in place as one tile, or two if the job's bits are odd. Each is its own mirror.
///
/// # Safety
///
/// The job is in place and undivided, and suits this module.
#[inline]
pub(super) unsafe fn swap_cached<B: Block, const BITS: u32>(job: &Job) {
    debug_assert!(job.source == job.destination && job.share.bits == 0);
    // SAFETY: the tiles make up each permutation of the job.
    unsafe {
        enter!(B::Unit, |job| {
            let job = &job.with_bits::<BITS>();
            let tile = Tile::new::<B>(job, job.bits / 2);
            let (fetches, mut ahead) =
                (fetches_ahead(job), job.source.wrapping_add(job.bytes() + LEAD_BYTES));
            for start in job.starts().map(|offset| job.destination.add(offset)) {
                for index in 0..1 + job.bits as usize % 2 {
                    let start = start.add(index * tile.row_bytes());
                    for strip in 0..tile.grid() {
                        if fetches {
                            ahead = tile.prefetch_in_order(ahead);
                        }
                        swap_strip::<B>(tile, start, start, strip);
                    }
                }
            }
        });
    }
}

/// Copies as one tile, or two if the job's bits are odd.
///
/// # Safety
///
/// The job copies and is undivided, and suits this module.
#[inline]
pub(super) unsafe fn copy_cached<B: Block>(job: &Job) {
    debug_assert!(job.source != job.destination && job.share.bits == 0);
    // SAFETY: the tiles make up the source and the destination.
    unsafe {
        enter!(B::Unit, |job| {
            let tile = Tile::new::<B>(job, job.bits / 2);
            let (fetches, mut ahead) = (
                fetches_ahead(job),
                [job.source, job.destination].map(|start| start.wrapping_add(job.bytes() + LEAD_BYTES)),
            );
            for start in job.starts() {
                for index in 0..1 + job.bits as usize % 2 {
                    let offset = start + index * tile.row_bytes();
                    for strip in 0..tile.grid() {
                        if fetches {
                            ahead = [tile.prefetch_in_order(ahead[0]), tile.prefetch_in_order(ahead[1])];
                        }
                        fill_strip::<B, false>(
                            job.source.add(offset),
                            tile,
                            strip,
                            tile.strip(job.destination.add(offset), strip),
                        );
                    }
                }
            }
        });
    }
}

/// Permutes large elements in place.
///
/// # Safety
///
/// The job is in place, and suits this module.
#[inline]
pub(super) unsafe fn swap_large<B: Block>(job: &Job) {
    debug_assert!(job.source == job.destination);
    // SAFETY: the tour gives tiles of the job, and each pair once.
    unsafe {
        enter!(B::Unit, |job| {
            let tile = Tile::new::<B>(job, LARGE_SIDE_BITS.min(job.bits / 2));
            for start in job.starts().map(|offset| job.destination.add(offset)) {
                for (pair, next) in Tour::of_swaps(job, tile) {
                    let (a, b) = (start.add(pair.tile), start.add(pair.mirror));
                    for strip in 0..tile.grid() {
                        tile.prefetch_strip(next.map(|next| start.add(next.tile).cast_const()), strip);
                        tile.prefetch_strip(next.map(|next| start.add(next.mirror).cast_const()), strip);
                        swap_strip::<B>(tile, a, b, strip);
                    }
                }
            }
        });
    }
}

/// Copies large elements.
///
/// # Safety
///
/// The job copies, and suits this module.
#[inline]
pub(super) unsafe fn copy_large<B: Block>(job: &Job) {
    debug_assert!(job.source != job.destination);
    // SAFETY: the tour gives tiles of the job.
    unsafe {
        enter!(B::Unit, |job| {
            let tile = Tile::new::<B>(job, LARGE_SIDE_BITS.min(job.bits / 2));
            for start in job.starts() {
                let (source, destination) = (job.source.add(start), job.destination.add(start));
                for (pair, next) in Tour::of_copies(job, tile) {
                    for strip in 0..tile.grid() {
                        tile.prefetch_strip(next.map(|next| source.add(next.mirror)), strip);
                        tile.prefetch_strip(next.map(|next| destination.add(next.tile).cast_const()), strip);
                        fill_strip::<B, false>(
                            source.add(pair.mirror),
                            tile,
                            strip,
                            tile.strip(destination.add(pair.tile), strip),
                        );
                    }
                }
            }
        });
    }
}

/// Copies elements of many cache lines, in the order of the destination and past the caches.
///
/// # Safety
///
/// The job copies elements of at least [`MIN_STREAMED_SIZE`] bytes.
#[inline(never)]
pub(super) unsafe fn stream_large(level: Level, job: &Job) {
    debug_assert!(job.source != job.destination && job.size >= MIN_STREAMED_SIZE);
    let one = |start: *const u8| Rows { first: start.cast_mut(), stride: 0 };
    for start in job.starts() {
        let source = |row: usize| job.source.wrapping_add(start + mirror(row, job.bits) * job.size);
        for row in job.share.of(job.bits) {
            let (from, to) = (one(source(row)), one(job.destination.wrapping_add(start + row * job.size)));
            let action = Action::Stream { kept: from, following: false, followed: false };
            // SAFETY: both are elements of the job, and no line is kept.
            unsafe {
                rows::run(
                    level,
                    &Transfer {
                        from,
                        to,
                        count: 1,
                        len: job.size,
                        upcoming: Some(one(source(row + 1))),
                        action,
                    },
                )
            };
        }
    }
    rows::finish_streams(level);
}

/// Writes the reflection of one strip of the tile at `from` to the tile at `to`.
///
/// # Safety
///
/// Both tiles are accessible and apart, and the processor has the block's unit.
#[cfg_attr(optimised, inline(always))]
pub(super) unsafe fn copy_strip<B: Block>(
    from: *const u8,
    source: Tile,
    strip: usize,
    to: *mut u8,
    destination: Tile,
) {
    debug_assert!(strip < source.grid());
    let mirrored_strip = source.mirror(strip);
    for column in 0..source.grid() {
        // SAFETY: the blocks lie in the caller's tiles.
        unsafe {
            let from = from.add(source.block(strip, column));
            let to = to.add(destination.block(source.mirror(column), mirrored_strip));
            B::copy(source.size, from, source.block_stride(), to, destination.block_stride());
        }
    }
}

/// Fills the rows of one strip with their reflection from the tile at `from`.
///
/// # Safety
///
/// The tile and the rows are accessible and apart, and the processor has the block's unit.
#[cfg_attr(optimised, inline(always))]
pub(super) unsafe fn fill_strip<B: Block, const PREFETCHES: bool>(
    from: *const u8,
    source: Tile,
    strip: usize,
    to: Rows,
) {
    debug_assert!(strip < source.grid());
    let (mirrored_strip, block_bytes) = (source.mirror(strip), source.size << B::BITS);
    for column in 0..source.grid() {
        if PREFETCHES && column * block_bytes % LINE_BYTES < block_bytes {
            // Stores complete in order, so each one that misses the first-level cache holds up all the others.
            for row in 0..1 << B::BITS {
                prefetch::near(to.row(row).wrapping_add(column * block_bytes + LINE_BYTES));
            }
        }
        // SAFETY: the blocks lie in the caller's tiles.
        unsafe {
            let from = from.add(source.block(source.mirror(column), mirrored_strip));
            B::copy(source.size, from, source.block_stride(), to.first.add(column * block_bytes), to.stride);
        }
    }
}

/// Swaps a column of blocks of the tile at `b` with their reflections in the tile at `a`. In a tile that is its own
/// mirror, those after the diagonal are left to other columns.
///
/// # Safety
///
/// The tiles are accessible, and the same or apart. The processor has the block's unit.
#[cfg_attr(optimised, inline(always))]
unsafe fn swap_strip<B: Block>(tile: Tile, a: *mut u8, b: *mut u8, column: usize) {
    debug_assert!(column < tile.grid());
    let strip = tile.mirror(column);
    // SAFETY: the blocks lie in the caller's tiles.
    unsafe {
        for index in 0..if a == b { column } else { tile.grid() } {
            let (a, b) = (a.add(tile.block(strip, index)), b.add(tile.block(tile.mirror(index), column)));
            B::swap(tile.size, a, b, tile.block_stride());
        }
        if a == b {
            B::reflect(tile.size, a.add(tile.block(strip, column)), tile.block_stride());
        }
    }
}
