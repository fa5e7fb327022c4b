//! The method for permutations that fit the first-level cache.
//!
//! There the order of access does not matter, and finding the addresses is much of the work. So this is two plain loops
//! over the blocks, with no tiles and no tables. In place it takes the blocks under the diagonal, and swaps each with
//! its mirror:
//!
//! ```text
//! 1  .  .  .
//! 2  3  .  .
//! 4  5  6  .
//! 7  8  9 10
//! ```
//!
//! Stores are then the limit, and one that straddles two lines costs as much as two. Where the data starts half a vector
//! off, the blocks start one band into each row, and wrap round as [tiles](super::tile) do.

use core::marker::PhantomData;

use super::block::{Block, Corner, known, opaque};
use super::job::Job;
use super::plan::Caching;
use super::tile::{mirror_byte, prefetch_run};
use super::tuning::{CONSTANT_BITS, LEAD_BYTES};
use crate::simd::enter;

/// With `prefetches`, it fetches the permutations that follow meanwhile.
///
/// # Safety
///
/// The job is undivided, and in place if and only if `SWAP`. Each permutation has at least one block, and at most 256
/// bands along a side. The block takes its size, and the processor has the block's unit.
pub(super) unsafe fn run<B: Block, const SWAP: bool>(job: &Job, Caching { aligns, prefetches }: Caching) {
    debug_assert!(job.is_in_place() == SWAP && job.share.bits == 0);
    // SAFETY: the caller's conditions.
    unsafe {
        if const { B::STORES_PAIRS } && aligns {
            return enter!(B::Unit, |job, prefetches| each_block::<B, SWAP, 1>(job, job.bits, prefetches));
        }
        unroll!(BITS {
            // The elements of the usual transforms, in vectors.
            if const { B::BAND_BITS > 0 && B::MIN_SIZE >= 4 && BITS as u32 <= CONSTANT_BITS } && job.bits == BITS as u32 {
                return enter!(B::Unit, |job, prefetches| each_block::<B, SWAP, 0>(job, BITS as u32, prefetches));
            }
        } 6 7 8 9);
        enter!(B::Unit, |job, prefetches| each_block::<B, SWAP, 0>(job, job.bits, prefetches));
    }
}

/// The columns that are written start `SHIFT` bands into their rows, and the last band wraps round.
///
/// # Safety
///
/// As for [`run`], and `bits` are the job's.
#[cfg_attr(not(unoptimised), inline(always))]
unsafe fn each_block<B: Block, const SWAP: bool, const SHIFT: usize>(job: &Job, bits: u32, prefetches: bool) {
    let grid = Grid::<B>::new(job.size, bits);
    let (side, bytes, source_shift) = (1 << grid.bits, grid.size << bits, if SWAP { SHIFT } else { 0 });
    let (mut source, mut destination) = (job.source, job.destination);
    let end = source.wrapping_add(job.total_bytes);
    while source < end {
        // Two matrices that lie side by side share this loop.
        for strip in 0..side << (bits % 2) {
            if prefetches {
                let strip_bytes = bytes >> (grid.bits + bits % 2);
                fetch::<SWAP>(source, destination, bytes + LEAD_BYTES + strip * strip_bytes, strip_bytes);
            }
            let column = strip % side;
            let from = source.wrapping_add(grid.column(strip, source_shift));
            let [this, next] = grid.rows(column);
            let mut to = if SWAP { source } else { destination }
                .wrapping_add(this + grid.column(strip - column, SHIFT));
            let to_rows = [0, next.wrapping_sub(this)];
            macro_rules! transfer {
                ($rows:expr, $from_wraps:expr, $to_wraps:expr) => {
                    for row in $rows {
                        let a = grid.corner(from, grid.rows(row), SHIFT, $from_wraps);
                        B::transfer::<SWAP>(
                            grid.size,
                            &a,
                            &grid.corner(to, to_rows, source_shift, $to_wraps),
                            0,
                            0,
                        );
                        to = opaque(to.wrapping_add(grid.column(1, 0)));
                    }
                };
            }
            // SAFETY: the blocks make up the matrix, and no pair comes up twice.
            unsafe {
                if !SWAP {
                    transfer!(0..side - SHIFT, false, false);
                    transfer!(side - SHIFT..side, false, true);
                } else if column < side - SHIFT {
                    transfer!(0..column, false, false);
                    B::transpose(grid.size, &grid.corner(to, to_rows, SHIFT, false), 0);
                } else if SHIFT != 0 {
                    transfer!(0..column, true, false);
                    B::transpose(grid.size, &grid.corner(to, to_rows, SHIFT, true), 0);
                }
            }
        }
        (source, destination) = (source.wrapping_add(bytes), destination.wrapping_add(bytes));
    }
}

/// A matrix as a grid of blocks.
struct Grid<B> {
    size: usize,
    /// It has two to this power of blocks along a side.
    bits: u32,
    /// The bytes from one row to the next in memory.
    row_bytes: usize,
    block: PhantomData<B>,
}

impl<B: Block> Grid<B> {
    const BANDS_BITS: u32 = B::BANDS.ilog2();

    #[inline(always)]
    fn new(size: usize, bits: u32) -> Self {
        let size = known::<B>(size);
        Self {
            size,
            bits: bits / 2 - B::BAND_BITS - Self::BANDS_BITS,
            row_bytes: size << bits.div_ceil(2),
            block: PhantomData,
        }
    }

    /// The offset of a column of blocks, and then of some bands more.
    #[inline(always)]
    fn column(&self, block: usize, bands: usize) -> usize {
        (block * B::BANDS + bands) * (self.size << B::BAND_BITS)
    }

    /// The offset of a row of blocks, and of the next one. After the last comes the first.
    #[inline(always)]
    fn rows(&self, block: usize) -> [usize; 2] {
        let offset = |block| mirror_byte(block, self.bits) * self.row_bytes;
        [offset(block), offset(block + 1)]
    }

    /// The block that starts at the column `first`, and `shift` bands into `rows`. Its last band may wrap round.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn corner(&self, first: *mut u8, rows: [usize; 2], shift: usize, wraps: bool) -> Corner {
        let band_step = self.row_bytes << self.bits;
        let row = |band: usize| {
            let (block, band) = ((band + shift) / B::BANDS, (band + shift) % B::BANDS);
            first.wrapping_add(rows[block]).wrapping_add(mirror_byte(band, Self::BANDS_BITS) * band_step)
        };
        let adjacent = B::BANDS - usize::from(wraps);
        let column = |band| {
            self.column(0, band).wrapping_sub(if band < adjacent {
                0
            } else {
                self.column(1 << self.bits, 0)
            })
        };
        Corner::new::<B>(row, band_step * B::BANDS, column, adjacent)
    }
}

#[cold]
#[inline(never)]
fn fetch<const SWAP: bool>(source: *const u8, destination: *const u8, offset: usize, len: usize) {
    prefetch_run(source.wrapping_add(offset), len);
    if !SWAP {
        prefetch_run(destination.wrapping_add(offset), len);
    }
}
