//! The methods without a buffer: for data that fits the first-level cache, and for elements so large that they
//! use their cache lines fully in any order.
//!
//! All need the processor to have the unit, and the block to take the job's element size and to fit its data.

use super::block::Block;
use super::job::{Job, Length};
use super::kit::Kit;
use super::tiling::{Tile, Tour};
use crate::simd::enter;

/// Large elements go in tiles of 8 by 8: more rows would not fit the ways of a cache set.
const LARGE_SIDE_BITS: u32 = 3;

/// Permutes in place as one tile, or two if the job's bits are odd. Each is its own mirror.
#[inline]
pub(super) unsafe fn swap_cached<U: Kit, B: Block, L: Length>(job: &Job) {
    // SAFETY: the tiles make up each permutation of the job.
    unsafe {
        enter!(U, |job| {
            let job = &job.with_length::<L>();
            let tile = Tile::new::<B>(job, job.bits / 2);
            for start in job.starts() {
                for index in 0..1 + job.bits as usize % 2 {
                    reflect_tile::<B>(tile, start.add(index * tile.row_bytes()));
                }
            }
        });
    }
}

/// Copies as one tile, or two if the job's bits are odd.
#[inline]
pub(super) unsafe fn copy_cached<U: Kit, B: Block>(job: &Job) {
    // SAFETY: the tiles make up the source and the destination.
    unsafe {
        enter!(U, |job| {
            let tile = Tile::new::<B>(job, job.bits / 2);
            for index in 0..1 + job.bits as usize % 2 {
                let offset = index * tile.row_bytes();
                for strip in 0..tile.grid() {
                    copy_strip::<B>(job.source.add(offset), tile, strip, job.destination.add(offset), tile);
                }
            }
        });
    }
}

/// Permutes large elements in place.
#[inline]
pub(super) unsafe fn swap_large<U: Kit, B: Block>(job: &Job) {
    // SAFETY: the tour gives tiles of the job, and each pair once.
    unsafe {
        enter!(U, |job| {
            let tile = Tile::new::<B>(job, LARGE_SIDE_BITS.min(job.bits / 2));
            for start in job.starts() {
                for (pair, next) in Tour::of_swaps(job, tile) {
                    let (a, b) = (start.add(pair.tile), start.add(pair.mirror));
                    if a == b {
                        reflect_tile::<B>(tile, a);
                        continue;
                    }
                    for strip in 0..tile.grid() {
                        tile.prefetch_strip(next.map(|next| start.add(next.tile).cast_const()), strip);
                        tile.prefetch_strip(next.map(|next| start.add(next.mirror).cast_const()), strip);
                        swap_blocks::<B>(tile, a, b, strip, tile.grid());
                    }
                }
            }
        });
    }
}

/// Copies large elements.
#[inline]
pub(super) unsafe fn copy_large<U: Kit, B: Block>(job: &Job) {
    // SAFETY: the tour gives tiles of the job.
    unsafe {
        enter!(U, |job| {
            let tile = Tile::new::<B>(job, LARGE_SIDE_BITS.min(job.bits / 2));
            for (pair, next) in Tour::of_copies(job, tile) {
                for strip in 0..tile.grid() {
                    tile.prefetch_strip(next.map(|next| job.source.add(next.mirror)), strip);
                    tile.prefetch_strip(next.map(|next| job.destination.add(next.tile).cast_const()), strip);
                    copy_strip::<B>(
                        job.source.add(pair.mirror),
                        tile,
                        strip,
                        job.destination.add(pair.tile),
                        tile,
                    );
                }
            }
        });
    }
}

/// Writes the reflection of one strip of the tile at `from` to the tile at `to`.
#[inline(always)]
pub(super) unsafe fn copy_strip<B: Block>(
    from: *const u8,
    source: Tile,
    strip: usize,
    to: *mut u8,
    destination: Tile,
) {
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

#[inline(always)]
unsafe fn reflect_tile<B: Block>(tile: Tile, start: *mut u8) {
    for diagonal in 0..tile.grid() {
        // SAFETY: the blocks lie in the caller's tile, and those before the diagonal have their reflections
        // after it.
        unsafe {
            swap_blocks::<B>(tile, start, start, diagonal, diagonal);
            B::reflect(
                tile.size,
                start.add(tile.block(tile.mirror(diagonal), diagonal)),
                tile.block_stride(),
            );
        }
    }
}

/// Swaps the first `count` blocks of a column of the tile at `b` with their reflections in the tile at `a`.
#[inline(always)]
unsafe fn swap_blocks<B: Block>(tile: Tile, a: *mut u8, b: *mut u8, column: usize, count: usize) {
    let strip = tile.mirror(column);
    for index in 0..count {
        // SAFETY: the blocks lie in the caller's tiles.
        unsafe {
            let (a, b) = (a.add(tile.block(strip, index)), b.add(tile.block(tile.mirror(index), column)));
            B::swap(tile.size, a, b, tile.block_stride());
        }
    }
}
