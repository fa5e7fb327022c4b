//! Visits every tile of a job with its mirror.
//!
//! A matrix is cut into square *groups*, and those into tiles. A group's pages stay in the processor's cache of addresses
//! while its tiles are visited, and the offsets of its rows are computed once. Groups are also what threads share out.

use core::mem::MaybeUninit;

use super::job::Job;
use super::plan::Tiling;
use super::tile::{Tile, mirror_byte};
use super::tuning::{MAX_GROUP_BANDS_BITS, MAX_SPARE_BANDS, SQUARE_BITS, SQUARE_OF_GROUPS_BITS};
use crate::permute::pairs::mirror;
use crate::simd::prefetch::LINE_BYTES;
use crate::slices::assume_init_mut;

/// A tile of the source, and the one of the destination that takes its transpose.
#[derive(Clone, Copy)]
pub(super) struct Pair<'a> {
    pub from: Tile<'a>,
    pub to: Tile<'a>,
}

/// Calls `visit` with each pair of this share of the job, and with the pair to prefetch, if any. In place, a pair comes
/// up one way round only.
///
/// A tile of the source has the tiling's spare bands of rows after its own.
#[inline(never)]
pub(super) fn tour(job: &Job, tiling: &Tiling, visit: &dyn Fn(&Pair, Option<&Pair>)) {
    let &Tiling { band_bits, group_bits, spare_bands, .. } = tiling;
    let (band_bytes, end) = (job.size << band_bits, job.size << (job.bits / 2));
    let (groups_bits, group) = (job.bits / 2 - group_bits, 1 << (group_bits - band_bits));
    let (rows, columns) = (1 << (tiling.row_bits - band_bits), 1 << (tiling.column_bits - band_bits));
    let first_band = |start: *mut u8| match start.addr().wrapping_neg() % LINE_BYTES {
        to_line if tiling.aligns && to_line & (band_bytes - 1) == 0 => to_line >> band_bytes.trailing_zeros(),
        _ => 0,
    };

    let mut from_table = [MaybeUninit::uninit(); (1 << MAX_GROUP_BANDS_BITS) + MAX_SPARE_BANDS];
    let mut to_table = [MaybeUninit::uninit(); 1 << MAX_GROUP_BANDS_BITS];
    // Every task has two squares of groups, or more.
    let square_bits = SQUARE_OF_GROUPS_BITS.min(groups_bits.saturating_sub(job.share.bits.div_ceil(2) + 1));
    for step in job.share.of(2 * groups_bits) {
        let (j, i, _) = in_squares(step, square_bits, groups_bits, groups_bits);
        // A chessboard of squares, unlike a triangle, gives every task as many pairs.
        let is_white = ((i >> square_bits) + (j >> square_bits)).is_multiple_of(2);
        if job.is_in_place() && i != j && (i < j) == is_white {
            continue;
        }
        let is_own_mirror = job.is_in_place() && i == j;
        // The group's first band of columns in the source, and in the destination.
        let (i, j) = (i * group + first_band(job.source), j * group + first_band(job.destination));
        let from_bands = list_bands(job, band_bits, j, &mut from_table[..group + spare_bands]);
        let to_bands =
            if i == j { from_bands } else { list_bands(job, band_bits, i, &mut to_table[..group]) };

        let pair = |(start, row, column): (usize, usize, usize)| {
            let tile = |origin: *mut u8, bands, first: usize, len: usize| Tile {
                origin: origin.wrapping_add(start),
                bands,
                band_len: 1 << band_bits,
                row_step: job.bytes() >> band_bits,
                column: first * band_bytes,
                len: len * band_bytes,
                end,
            };
            let (row, column) = (row * rows, column * columns);
            Pair {
                from: tile(job.source, &from_bands[row..row + rows + spare_bands], i + column, columns),
                to: tile(job.destination, &to_bands[column..column + columns], j + row, rows),
            }
        };
        let mut tiles = Tiles { job, tiling, is_own_mirror, step: 0 };
        let mut upcoming = tiles.next();
        while let Some(current) = upcoming {
            upcoming = tiles.next();
            visit(&pair(current), upcoming.filter(|_| tiling.prefetches).map(pair).as_ref());
        }
    }
}

/// The tiles of one group in each of a job's matrices: the matrix's offset, and the tile's row and column in the group.
struct Tiles<'a> {
    job: &'a Job<'a>,
    tiling: &'a Tiling,
    is_own_mirror: bool,
    step: usize,
}

impl Iterator for Tiles<'_> {
    type Item = (usize, usize, usize);

    #[inline(never)]
    fn next(&mut self) -> Option<Self::Item> {
        let (Job { size, bits, total_bytes, .. }, tiling) = (*self.job, self.tiling);
        let (rows_bits, columns_bits) =
            (tiling.group_bits - tiling.row_bits, tiling.group_bits - tiling.column_bits);
        let square_bits = SQUARE_BITS.min(rows_bits).min(columns_bits);
        loop {
            let (row, column, matrix) = in_squares(self.step, square_bits, rows_bits, columns_bits);
            // With an odd number of bits, a permutation is two matrices side by side.
            let start =
                (matrix >> (bits % 2)) * (size << bits) + matrix % (1 << (bits % 2)) * (size << (bits / 2));
            self.step += 1;
            if start >= total_bytes || row <= column || !self.is_own_mirror {
                return (start < total_bytes).then_some((start, row, column));
            }
        }
    }
}

/// The row and the column of a step, and how many whole grids came before. It finishes one square before the next.
#[inline(always)]
fn in_squares(mut step: usize, square_bits: u32, rows_bits: u32, columns_bits: u32) -> (usize, usize, usize) {
    let mut take = |bits: u32| {
        let taken = step % (1 << bits);
        step >>= bits;
        taken
    };
    let (column, row) = (take(square_bits), take(square_bits));
    let column = take(columns_bits - square_bits) << square_bits | column;
    let row = take(rows_bits - square_bits) << square_bits | row;
    (row, column, step)
}

/// The offsets of the bands of rows from `first` on. After the matrix's last band comes its first.
#[inline]
fn list_bands<'a>(
    job: &Job,
    band_bits: u32,
    first: usize,
    table: &'a mut [MaybeUninit<usize>],
) -> &'a [usize] {
    let (bits, row_bytes) = (job.bits / 2 - band_bits, job.size << job.bits.div_ceil(2));
    for (band, offset) in (first..).zip(&mut *table) {
        let band = band & ((1 << bits) - 1);
        offset.write(if bits <= u8::BITS { mirror_byte(band, bits) } else { mirror(band, bits) } * row_bytes);
    }
    // SAFETY: all have been written.
    unsafe { assume_init_mut(table) }
}
