//! Transposes a tile, as straight walks over its blocks. Rows and columns are counted in bands.

use core::mem::take;

use super::block::{Block, Corner, known, opaque};
use super::class::Mover;
use super::tile::Tile;
use crate::simd::enter;

/// So many walks share a call.
const MAX_LISTED: usize = 32;

/// The order of the blocks.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Order {
    /// As [`direct`](super::direct) describes.
    Diagonals,
    /// Along the rows of the first tile.
    AlongFirst,
    /// Along the rows of the second.
    AlongSecond,
}

/// Straight walks over the blocks of the first of two tiles. After its last row comes its first.
pub(super) struct Walks<'a> {
    /// The bytes of an element.
    size: usize,
    /// Each walk's first row, its first column, and its number of blocks.
    starts: &'a [[u8; 3]],
    /// The rows and the columns from one block to the next.
    down: usize,
    across: usize,
}

/// Writes the transpose of `a` to `b`, and with `swaps` the other way too. It prefetches `ahead` meanwhile.
///
/// # Safety
///
/// The tiles are accessible, and each has whole blocks, with fewer than 256 bands of rows, and as many bands of rows as the other has of columns. They
/// are apart, or in a swap by diagonals the same. The mover takes the size, and the processor has its unit.
#[inline(never)]
pub(super) unsafe fn transfer(
    mover: &Mover,
    size: usize,
    swaps: bool,
    [a, b]: [&Tile; 2],
    order: Order,
    ahead: &[&Tile],
) {
    let side_bits = mover.block_bits - mover.band_bits;
    let (side, rows, columns) = (1 << side_bits, a.bands.len() >> side_bits, b.bands.len() >> side_bits);
    let is_own_mirror = swaps && a.origin == b.origin && a.column == b.column;
    let in_halves = mover.fills_half_lines && order == Order::Diagonals && (rows | columns).is_multiple_of(4);
    let (walks, blocks, down, across) = match order {
        Order::Diagonals if in_halves => (2 * rows, columns / 2, 2 * side, 2 * side),
        Order::Diagonals => (rows, columns, side, side),
        Order::AlongFirst => (rows, columns, 0, side),
        Order::AlongSecond => (columns, rows, side, 0),
    };
    let (mut starts, mut listed) = ([[0; 3]; MAX_LISTED], 0);
    for walk in 0..walks {
        for tile in ahead {
            tile.prefetch(walk * side..(walk + 1) * side);
        }
        let (row, column) = match order {
            Order::AlongSecond => (0, walk),
            // Round the four quarters of each square of lines, so that each walk finds half its lines cached.
            _ if in_halves => (walk / 2, walk.div_ceil(2) % 2),
            _ => (walk, 0),
        };
        // In a tile that is its own mirror, the diagonals past the middle one hold the mirrors of the others.
        let blocks = match 2 * (row.wrapping_sub(column) & (rows - 1)) {
            twice if !is_own_mirror || twice < rows => blocks,
            twice if twice == rows => blocks / 2,
            _ => 0,
        };
        starts[listed] = [row * side, column * side, blocks].map(|number| number as u8);
        listed += usize::from(blocks != 0);
        if listed == MAX_LISTED || walk + 1 == walks || !ahead.is_empty() {
            let walks = Walks { size, starts: &starts[..take(&mut listed)], down, across };
            // SAFETY: the caller's conditions. The blocks lie in the tiles, and no pair comes up twice.
            unsafe { mover.walk[usize::from(swaps)](&walks, a, b) };
        }
    }
}

/// Whether tiles of this block start on a cache line. Narrower bands than a lane seldom straddle two, and the
/// smallest blocks gain too little for the code.
pub(super) const fn aligns<B: Block>() -> bool {
    B::MIN_SIZE == B::MAX_SIZE && B::MIN_SIZE << B::BAND_BITS >= 16 && B::BANDS << B::BAND_BITS > 2
}

/// Moves the blocks of some walks.
///
/// # Safety
///
/// As for [`transfer`], and the blocks lie in the tiles.
pub(super) unsafe fn walk<B: Block, const SWAP: bool>(walks: &Walks, a: &Tile, b: &Tile) {
    // SAFETY: the caller's conditions.
    unsafe {
        enter!(B::Unit, |walks, a, b| {
            let &Walks { size, starts, down, across } = walks;
            let (size, rows, in_a, in_b) = (known::<B>(size), a.bands.len(), *a, *b);
            let first_to_wrap = |tile: &Tile| {
                (tile.end.saturating_sub(tile.column) / (size << B::BAND_BITS) + 1).saturating_sub(B::BANDS)
            };
            let (wrapping_row, wrapping_column) = (first_to_wrap(b), first_to_wrap(a));
            let is_own_mirror = SWAP && a.origin == b.origin && a.column == b.column;
            for start in starts {
                let [mut row, mut column, blocks] = start.map(usize::from);
                let on_diagonal = is_own_mirror && row == column;
                for _ in 0..blocks {
                    if aligns::<B>() && (row >= wrapping_row || column >= wrapping_column) {
                        unlikely();
                        enter!(B::Unit, |a, b, row, column| {
                            let (a, b) = (wrapping::<B>(a, row, column), wrapping::<B>(b, column, row));
                            one_block::<B, SWAP>(B::MIN_SIZE, &a, &b, a.at(0, 0) == b.at(0, 0));
                        });
                    } else {
                        let (a, b) =
                            (plain::<B>(size, &in_a, row, column), plain::<B>(size, &in_b, column, row));
                        one_block::<B, SWAP>(size, &a, &b, on_diagonal);
                    }
                    (row, column) =
                        (if row + down < rows { row + down } else { row + down - rows }, column + across);
                }
            }
        });
    }
}

/// # Safety
///
/// As for [`Block::transfer`], but the blocks may be the same if that is said.
#[cfg_attr(not(unoptimised), inline(always))]
unsafe fn one_block<B: Block, const SWAP: bool>(size: usize, a: &Corner, b: &Corner, are_the_same: bool) {
    // SAFETY: the caller's conditions.
    unsafe {
        if SWAP && are_the_same { B::transpose(size, a, 0) } else { B::transfer::<SWAP>(size, a, b, 0, 0) }
    }
}

#[cold]
#[inline(always)]
fn unlikely() {}

/// A block that does not wrap round.
///
/// # Safety
///
/// It lies in the tile.
#[cfg_attr(not(unoptimised), inline(always))]
unsafe fn plain<B: Block>(size: usize, tile: &Tile, row: usize, column: usize) -> Corner {
    let band_bytes = size << B::BAND_BITS;
    let first = opaque(tile.origin.wrapping_add(tile.column).wrapping_add(column * band_bytes));
    // SAFETY: the caller's condition.
    let row = |band| first.wrapping_add(unsafe { *tile.bands.get_unchecked(row + band) });
    Corner::new::<B>(row, tile.row_step, |band| band * band_bytes, B::BANDS)
}

/// A block that may wrap round.
///
/// # Safety
///
/// It lies in the tile, and the block [`aligns`].
#[cfg_attr(not(unoptimised), inline(always))]
unsafe fn wrapping<B: Block>(tile: &Tile, row: usize, column: usize) -> Corner {
    // SAFETY: the caller's condition.
    let row = |band| tile.origin.wrapping_add(unsafe { *tile.bands.get_unchecked(row + band) });
    let column = |band| (tile.column + (column + band) * (B::MIN_SIZE << B::BAND_BITS)) & (tile.end - 1);
    Corner::new::<B>(row, tile.row_step, column, 1)
}
