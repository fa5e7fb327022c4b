//! Where the tiles and their blocks lie, and the order in which to visit them.

use core::ops::Range;

use super::block::Block;
use super::cache::{NEAR_BYTES, prefetch_rows};
use super::job::Job;
use super::rows::Rows;
use crate::permute::pairs::mirror;

/// Tiles are visited in squares of `2^SQUARE_BITS` neighbours by `2^SQUARE_BITS` whose mirrors are neighbours, so
/// that on both sides a cache line that straddles two tiles is fetched once.
const SQUARE_BITS: u32 = 2;
/// Squares form larger groups in the same way, so that a page's address is translated once.
const GROUP_BITS: u32 = 2 * SQUARE_BITS;

/// [`mirror`] for at most 8 bits. x86 has no instruction for it.
#[inline(always)]
pub(super) const fn mirror_byte(index: usize, bits: u32) -> usize {
    const MIRRORED: &[u8; 256] = &{
        let (mut table, mut byte) = ([0; 256], 0);
        while byte < table.len() {
            table[byte] = (byte as u8).reverse_bits();
            byte += 1;
        }
        table
    };
    MIRRORED[index as u8 as usize] as usize >> (u8::BITS - bits)
}

/// The layout of a tile of `2^side_bits` by `2^side_bits` elements.
///
/// Block `(strip, column)` has rows `strip`, `strip + grid`, `strip + 2 * grid` and so on, where `grid` is the
/// number of blocks along a side. Its reflection is block `(mirror(column), mirror(strip))`.
#[derive(Clone, Copy)]
pub(super) struct Tile {
    /// Bytes in an element.
    pub size: usize,
    side_bits: u32,
    block_bits: u32,
    row_stride: usize,
}

impl Tile {
    /// The tiles of a job. `side_bits` is at least the block's, at most 8 and at most half the job's.
    #[inline(always)]
    pub fn new<B: Block>(job: &Job, side_bits: u32) -> Self {
        debug_assert!((B::BITS..=8.min(job.bits / 2)).contains(&side_bits));
        // The clamp changes nothing, but tells the compiler the size, or its range.
        let size = job.size.clamp(B::MIN_SIZE, B::MAX_SIZE);
        Self { size, side_bits, block_bits: B::BITS, row_stride: size << (job.bits - side_bits) }
    }

    /// The same tile, laid out elsewhere.
    #[inline(always)]
    pub fn with_row_stride(self, row_stride: usize) -> Self {
        Self { row_stride, ..self }
    }

    #[inline(always)]
    pub fn side(self) -> usize {
        1 << self.side_bits
    }

    /// Blocks along a side.
    #[inline(always)]
    pub fn grid(self) -> usize {
        self.side() >> self.block_bits
    }

    /// Also the distance from one tile to the next.
    #[inline(always)]
    pub fn row_bytes(self) -> usize {
        self.size << self.side_bits
    }

    /// The offset of a row.
    #[inline(always)]
    pub fn row(self, row: usize) -> usize {
        row * self.row_stride
    }

    /// The offset of a block.
    #[inline(always)]
    pub fn block(self, strip: usize, column: usize) -> usize {
        self.row(strip) + column * (self.size << self.block_bits)
    }

    /// The distance between the rows of a block.
    #[inline(always)]
    pub fn block_stride(self) -> usize {
        self.row(self.grid())
    }

    /// Mirrors a strip or a column.
    #[inline(always)]
    pub fn mirror(self, index: usize) -> usize {
        mirror_byte(index, self.side_bits - self.block_bits)
    }

    /// The rows of the tile at `start`.
    #[inline(always)]
    pub fn rows(self, start: *const u8) -> Rows {
        Rows { first: start.cast_mut(), stride: self.row_stride }
    }

    /// The rows of one of its strips.
    #[inline(always)]
    pub fn strip(self, start: *const u8, strip: usize) -> Rows {
        Rows { first: self.rows(start).row(strip), stride: self.block_stride() }
    }

    /// Fetches as many adjacent bytes as a strip has, and gives their end.
    #[inline(always)]
    pub fn prefetch_in_order(self, start: *const u8) -> *const u8 {
        prefetch_rows(start, self.row_bytes(), 1 << self.block_bits, self.row_bytes());
        start.wrapping_add(self.row_bytes() << self.block_bits)
    }

    /// Fetches as many rows as a strip has.
    #[cfg_attr(optimised, inline(always))]
    pub fn prefetch_strip(self, start: Option<*const u8>, strip: usize) {
        if let Some(start) = start {
            let first = start.wrapping_add(self.row(strip << self.block_bits));
            prefetch_rows(first, self.row_stride, 1 << self.block_bits, self.row_bytes());
        }
    }
}

/// The offsets of a tile and of its mirror, which may be the same.
#[derive(Clone, Copy)]
pub(super) struct Pair {
    pub tile: usize,
    pub mirror: usize,
}

/// Gives each pair of tiles, and with it the pair to prefetch, if any.
pub(super) struct Tour {
    steps: Range<usize>,
    bits: u32,
    tile_distance: usize,
    both_ways: bool,
    in_squares: bool,
    prefetch: bool,
    upcoming: Option<Pair>,
}

impl Tour {
    /// For a job in place: a tile and its mirror come up once.
    #[inline(always)]
    pub fn of_swaps(job: &Job, tile: Tile) -> Self {
        Self::new(job, tile, false, true)
    }

    /// For a job that copies: every tile comes up.
    #[inline(always)]
    pub fn of_copies(job: &Job, tile: Tile) -> Self {
        Self::new(job, tile, true, true)
    }

    /// The same, with more neighbours in a row, so that few cache lines of the destination are written in parts.
    #[inline(always)]
    pub fn of_streams(job: &Job, tile: Tile) -> Self {
        Self::new(job, tile, true, false)
    }

    fn new(job: &Job, tile: Tile, both_ways: bool, in_squares: bool) -> Self {
        let bits = job.bits - 2 * tile.side_bits;
        let mut tour = Self {
            steps: job.share.of(bits),
            bits,
            tile_distance: tile.row_bytes(),
            both_ways,
            in_squares,
            prefetch: job.whole_bytes > NEAR_BYTES,
            upcoming: None,
        };
        tour.upcoming = tour.advance();
        tour
    }

    /// A tile's number is `(high, middle, low)`, and its step `(middle, mirror(high), low)`.
    #[inline(never)]
    fn advance(&mut self) -> Option<Pair> {
        let group_bits =
            if self.bits >= 2 * GROUP_BITS { GROUP_BITS } else { SQUARE_BITS.min(self.bits / 2) };
        let (middle_bits, group_mask) = (self.bits - 2 * group_bits, (1 << group_bits) - 1);
        let offset = |mirrored_high, middle: usize, low: usize| {
            let high = mirror_byte(mirrored_high, group_bits);
            ((((high << middle_bits) + middle) << group_bits) + low) * self.tile_distance
        };
        loop {
            let step = self.steps.next()?;
            let step = if self.in_squares && group_bits == GROUP_BITS { in_squares(step) } else { step };
            let (middle, mirrored_high, low) =
                (step >> (2 * group_bits), (step >> group_bits) & group_mask, step & group_mask);
            let mirrored_middle = mirror(middle, middle_bits);
            if self.both_ways || (middle, mirrored_high) <= (mirrored_middle, low) {
                return Some(Pair {
                    tile: offset(mirrored_high, middle, low),
                    mirror: offset(low, mirrored_middle, mirrored_high),
                });
            }
            if middle > mirrored_middle {
                // The whole group is done with its mirror.
                self.steps.start = (middle + 1) << (2 * group_bits);
            }
        }
    }
}

/// Reorders the steps of a group so that they finish one square before the next.
#[inline]
fn in_squares(step: usize) -> usize {
    let difference = ((step >> SQUARE_BITS) ^ (step >> GROUP_BITS)) & ((1 << SQUARE_BITS) - 1);
    step ^ (difference << SQUARE_BITS) ^ (difference << GROUP_BITS)
}

impl Iterator for Tour {
    type Item = (Pair, Option<Pair>);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let pair = self.upcoming?;
        self.upcoming = self.advance();
        Some((pair, self.upcoming.filter(|_| self.prefetch)))
    }
}
