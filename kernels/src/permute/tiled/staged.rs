//! The methods that pass each tile through a buffer on the stack.
//!
//! A tile's rows are a power of two apart, so they all compete for the same few cache sets and a tile cannot stay
//! in the cache. Its copy in the buffer can, and the data itself is only ever walked along its rows.
//!
//! Both need the processor to have the unit, the block to take the job's element size, and more than
//! [`CACHED_BYTES`] of data.

use core::mem::MaybeUninit;

use super::block::Block;
use super::bytes::{copy_run, swap_run};
use super::direct::copy_strip;
use super::job::Job;
use super::tiling::{Tile, Tour};
use super::unit::{CACHED_BYTES, Unit};

/// The largest element that gains from the buffer.
pub(super) const MAX_SIZE: usize = 64;
/// Longer rows gain nothing more from the processor's prefetcher.
const MAX_ROW_BYTES: usize = 512;

#[repr(align(64))]
struct Buffer(#[expect(dead_code, reason = "reached through a pointer")] [u8; CACHED_BYTES]);

/// The largest tile that fits the buffer. The data is larger than the buffer, so it holds such a tile.
#[inline(always)]
fn largest_tile<B: Block>(job: &Job) -> Tile {
    let side_bits = const {
        let mut bits = 0;
        while B::MAX_SIZE <= MAX_ROW_BYTES >> (bits + 1) && B::MAX_SIZE <= CACHED_BYTES >> (2 * bits + 2) {
            bits += 1;
        }
        bits
    };
    Tile::new::<B>(job, side_bits)
}

/// Permutes in place: a tile is reflected into the buffer, which is swapped with the mirror tile and then
/// reflected back.
#[inline]
pub(super) unsafe fn swap<U: Unit, B: Block>(job: &Job) {
    // SAFETY: the tour gives tiles of the job, and each pair once. The buffer holds a packed tile.
    unsafe {
        U::enter(
            #[inline(always)]
            || {
                let mut buffer = MaybeUninit::<Buffer>::uninit();
                let buffer = buffer.as_mut_ptr().cast::<u8>();
                let tile = largest_tile::<B>(job);
                let packed = tile.packed();
                for start in job.starts() {
                    for (pair, next) in Tour::of_swaps(job, tile) {
                        let (a, b) = (start.add(pair.tile), start.add(pair.mirror));
                        let next_a = next.map(|next| start.add(next.tile).cast_const());
                        for strip in 0..tile.grid() {
                            tile.prefetch_strip::<U>(next.map(|_| b.cast_const()), strip);
                            copy_strip::<B>(a, tile, strip, buffer, packed);
                        }
                        for row in 0..tile.side() {
                            tile.prefetch_row::<U>(next_a, row);
                            swap_run::<U::Cell32>(b.add(tile.row(row)), buffer.add(packed.row(row)), tile.row_bytes());
                        }
                        if a != b {
                            for strip in 0..tile.grid() {
                                fill_strip::<B>(buffer, packed, a, tile, strip);
                            }
                        }
                    }
                }
            },
        );
    }
}

/// Copies: a tile is reflected into the buffer, and written out row by row.
#[inline]
pub(super) unsafe fn copy<U: Unit, B: Block>(job: &Job) {
    // SAFETY: the tour gives tiles of the job. The buffer holds a packed tile.
    unsafe {
        U::enter(
            #[inline(always)]
            || {
                let mut buffer = MaybeUninit::<Buffer>::uninit();
                let buffer = buffer.as_mut_ptr().cast::<u8>();
                let tile = largest_tile::<B>(job);
                let packed = tile.packed();
                for (pair, next) in Tour::of_copies(job, tile) {
                    let (from, to) = (job.source.add(pair.mirror), job.destination.add(pair.tile));
                    for strip in 0..tile.grid() {
                        tile.prefetch_strip::<U>(next.map(|_| to.cast_const()), strip);
                        copy_strip::<B>(from, tile, strip, buffer, packed);
                    }
                    for row in 0..tile.side() {
                        tile.prefetch_row::<U>(next.map(|next| job.source.add(next.mirror)), row);
                        copy_run::<U::Cell32>(buffer.add(packed.row(row)), to.add(tile.row(row)), tile.row_bytes());
                    }
                }
            },
        );
    }
}

/// Fills one strip of the tile at `to` with its reflection from the tile at `from`.
#[inline(always)]
unsafe fn fill_strip<B: Block>(from: *const u8, source: Tile, to: *mut u8, destination: Tile, strip: usize) {
    let mirrored_strip = source.mirror(strip);
    for column in 0..source.grid() {
        // SAFETY: the blocks lie in the caller's tiles.
        unsafe {
            let from = from.add(source.block(source.mirror(column), mirrored_strip));
            let to = to.add(destination.block(strip, column));
            B::copy(source.size, from, source.block_stride(), to, destination.block_stride());
        }
    }
}
