//! Plans a permutation: cuts it into the tiles that `bitrev_abi::permute` describes.
//!
//! | Shape | A tile is |
//! |---|---|
//! | chunks that fit shared memory | several whole chunks, which stay where they are |
//! | longer chunks | a square. An index is (row, middle, column), and moves to (column, middle, row), each reversed |
//! | items too large for a square | a slab of one item |

use std::array;

use bitrev_abi::WARP_THREADS;
use bitrev_abi::arithmetic::{Divisor, Field, Reversal, Shift};
use bitrev_abi::permute::{Fill, Grid, MAX_STAGED_BYTES, Runs, Staging, Step, Tiles, max_threads};

use super::span::Transfer;

/// DRAM moves this many aligned bytes at a time.
const SECTOR_BYTES: u64 = 32;
/// The size of a cache line, and of one word from each bank of shared memory.
const LINE_BYTES: u32 = 128;
/// The size of a block, where the shape leaves a choice.
const PREFERRED_THREADS: u32 = 256;

/// `chunks` chunks of `2^bits` items, with `bits` at least 2.
#[derive(Clone, Copy)]
pub struct Batch {
    pub transfer: Transfer,
    pub item_bytes: u64,
    pub bits: u32,
    pub chunks: u64,
    /// The bytes from one chunk to the next.
    pub stride: u64,
}

/// What a kernel moves at a time.
#[derive(Clone, Copy)]
struct Planner {
    batch: Batch,
    unit: u32,
    step_bits: u32,
}

/// A tile, as `2^bits` items in rows of `2^row_bits` adjacent ones.
struct Tile {
    bits: u32,
    row_bits: u32,
    row_stride: u64,
    staging: Staging,
}

impl Batch {
    /// `UNIT` divides the addresses and the stride, and `PART` divides the item. `None` if units would straddle
    /// the edges of tiles, which cannot be if `PART` is `UNIT`.
    pub fn plan<const UNIT: u32, const PART: u32, const STEPS: usize>(
        self,
    ) -> Option<Tiles<UNIT, PART, STEPS>> {
        let planner = Planner { batch: self, unit: UNIT, step_bits: STEPS.ilog2() };
        let (grid, tile) =
            planner.whole_chunks().or_else(|| planner.squares()).or_else(|| planner.slabs())?;

        let (staging, thread_bits) = (tile.staging, tile.bits - planner.step_bits);
        let step_bytes = staging.item.value << thread_bits;
        let run_bytes = staging.item.value << tile.row_bits.min(thread_bits);
        let align_mask = if run_bytes < LINE_BYTES.max(WARP_THREADS * UNIT) { 0 } else { LINE_BYTES - 1 };
        let runs = Runs { stride: tile.row_stride, bytes: Divisor::new(run_bytes), step_bytes, align_mask };
        let steps = array::from_fn(|step| {
            let (item, at) = ((step as u64) << thread_bits, step as u32 * step_bytes);
            let (row, column) = (item >> tile.row_bits, item % (1 << tile.row_bits));
            let global =
                row.wrapping_mul(tile.row_stride).wrapping_add(column * u64::from(staging.item.value));
            Step { global, staged: staging.staged(at), gathered: staging.gathered(at) }
        });
        let (source, destination) = (self.transfer.source as _, self.transfer.destination as _);
        Some(Tiles { source, destination, grid, runs, staging, steps })
    }
}

impl Planner {
    fn whole_chunks(self) -> Option<(Grid, Tile)> {
        let Batch { item_bytes, bits, chunks, stride, .. } = self.batch;
        let preferred_bytes = u64::from(PREFERRED_THREADS * self.unit) << self.step_bits;
        let preferred_bits = (preferred_bytes * 3 / 2 / item_bytes).max(1).ilog2();
        // More than is preferred only if that lets a step end on a sector.
        let sector_bits = self.step_bits + SECTOR_BYTES.ilog2().saturating_sub(item_bytes.trailing_zeros());
        let mut sizes = (bits..=bits.max(preferred_bits).max(sector_bits)).rev();
        let (tile_bits, staging) = sizes.find_map(|size| Some((size, self.staging(size, bits)?)))?;

        // A tile takes every `phases`th chunk, so that all of its chunks start alike within a sector.
        let (chunk_bytes, rows) = (staging.item.value << bits, 1 << (tile_bits - bits));
        let has_gaps = stride != chunk_bytes.into();
        let phases = if has_gaps && chunk_bytes >= LINE_BYTES && rows > 1 {
            SECTOR_BYTES >> (stride | SECTOR_BYTES).trailing_zeros()
        } else {
            1
        };
        let (groups, rest) = (chunks / (rows * phases), chunks % (rows * phases));
        let (whole, whole_bytes, last_bytes) =
            (groups * phases, rows as u32 * chunk_bytes, (rest / phases) as u32 * chunk_bytes);
        let (fill, middle_bytes, middles) = if phases == 1 {
            (fill(u32::MAX, [whole, whole + 1], [whole_bytes, last_bytes, 0]), stride.wrapping_mul(rows), 2)
        } else {
            let bytes = [whole_bytes, last_bytes + chunk_bytes, last_bytes];
            (fill(u32::MAX, [whole, whole + rest % phases], bytes), stride, phases)
        };
        let grid = Grid {
            blocks: (whole + rest.min(phases)).div_ceil(2),
            group_bytes: stride.wrapping_mul(rows * middles),
            middle_bytes,
            fill,
            ..neighbours(middles.ilog2())
        };
        let row_bits = if has_gaps { bits } else { tile_bits };
        Some((grid, Tile { bits: tile_bits, row_bits, row_stride: stride.wrapping_mul(phases), staging }))
    }

    fn squares(self) -> Option<(Grid, Tile)> {
        let Batch { item_bytes, bits, .. } = self.batch;
        let (side, staging) =
            (1..=bits / 2).rev().find_map(|side| Some((side, self.staging(2 * side, 2 * side)?)))?;
        let grid = self.mirrored(bits - 2 * side, item_bytes << side, 0);
        let fill = fill(0, [2; 2], [staging.item.value << (2 * side); 3]);
        let tile = Tile { bits: 2 * side, row_bits: side, row_stride: item_bytes << (bits - side), staging };
        Some((Grid { fill, ..grid }, tile))
    }

    /// A slab stays in order. The kernel sees each of its steps as an item.
    fn slabs(self) -> Option<(Grid, Tile)> {
        let Batch { item_bytes, bits, .. } = self.batch;
        let warp_bytes = u64::from(WARP_THREADS * self.unit) << self.step_bits;
        let slabs =
            item_bytes.div_ceil(warp_bytes * u64::from(PREFERRED_THREADS / WARP_THREADS)).next_power_of_two();
        let slab_bytes = item_bytes.div_ceil(slabs).next_multiple_of(warp_bytes);
        let whole = item_bytes / slab_bytes;
        let bytes = [slab_bytes as u32, (item_bytes % slab_bytes) as u32, 0];
        let fill = fill(slabs as u32 - 1, [2 * whole, 2 * whole + 2], bytes);
        let grid = Grid { slab_bytes, fill, ..self.mirrored(bits, item_bytes, slabs.ilog2()) };

        let steps = Self { batch: Batch { item_bytes: slab_bytes >> self.step_bits, ..self.batch }, ..self };
        let staging =
            steps.staging(self.step_bits, 0).filter(|_| item_bytes.is_multiple_of(self.unit.into()))?;
        Some((grid, Tile { bits: self.step_bits, row_bits: self.step_bits, row_stride: 0, staging }))
    }

    /// A group per chunk, whose tiles trade places with their mirrors.
    fn mirrored(self, middle_bits: u32, middle_bytes: u64, slab_bits: u32) -> Grid {
        let blocks = self.batch.chunks << (middle_bits - 1 + slab_bits);
        let grid = Grid { blocks, group_bytes: self.batch.stride, middle_bytes, ..neighbours(1) };
        let Some(distance_bits) = (middle_bits / 2).checked_sub(1) else { return grid };
        // Blocks that run at the same time cover a patch of both halves, so that their tiles share DRAM pages.
        // The sizes are the fastest on an H200.
        let near_bits = if self.batch.item_bytes == 4 { 2 } else { 4 };
        let (half_bits, near, mut taken) = (distance_bits + 1, distance_bits.min(near_bits), slab_bits);
        let mut next = |bits: u32, to: u32| {
            taken += bits;
            Field::new(taken - bits, bits, to)
        };
        let (low_distance, a) = (next(near, 0), next(half_bits, 0));
        Grid {
            slab_mask: (1 << slab_bits) - 1,
            distance: [low_distance, next(distance_bits - near, near)],
            a,
            centre: next(middle_bits % 2, half_bits),
            group: Shift::new(taken),
            half_mask: (1 << half_bits) - 1,
            trading: (1 << (half_bits + distance_bits)) - (1 << distance_bits),
            top: Field::new(u32::BITS - half_bits, half_bits, middle_bits - half_bits),
            ..grid
        }
    }

    /// The layout of `2^tile_bits` items whose low `reversed_bits` are reversed, if a block can move that many.
    fn staging(self, tile_bits: u32, reversed_bits: u32) -> Option<Staging> {
        let thread_bits = tile_bits.checked_sub(self.step_bits)?;
        let step_bytes = self.batch.item_bytes << thread_bits;
        if step_bytes > (max_threads(1 << self.step_bits) * self.unit).into()
            || !step_bytes.is_multiple_of(self.unit.into())
        {
            return None;
        }
        // A line fills the banks at least once. A warp then gathers one unit from each of several lines, or one
        // item, and the padding puts those side by side.
        let item_bytes = self.batch.item_bytes as u32;
        let filling_bits = LINE_BYTES.div_ceil(item_bytes).next_power_of_two().ilog2();
        let line_bits = filling_bits.max(reversed_bits.div_ceil(2)).max(2).min(reversed_bits);
        let line_bytes = item_bytes << line_bits;
        let pitch = match line_bits < reversed_bits {
            _ if item_bytes >= LINE_BYTES => line_bytes,
            true => line_bytes + item_bytes.next_multiple_of(self.unit).wrapping_sub(line_bytes) % LINE_BYTES,
            // A line is a chunk. Where a warp would straddle two, this keeps it from meeting a bank three times.
            false if line_bytes > LINE_BYTES && !line_bytes.is_multiple_of(LINE_BYTES) => line_bytes + 16,
            false => line_bytes,
        };
        // The items of one unit are gathered one at a time, so the bits that tell them apart stay on top.
        let within_unit_bits = (self.unit / item_bytes).max(1).ilog2();
        let staging = Staging {
            item: Divisor::new(item_bytes),
            order: Reversal::new(reversed_bits),
            line_order: Reversal::new((reversed_bits - line_bits).saturating_sub(within_unit_bits)),
            line_bits: Shift::new(line_bits),
            pitch,
            bytes: pitch << (tile_bits - line_bits),
        };
        (staging.bytes <= MAX_STAGED_BYTES).then_some(staging)
    }
}

/// A block takes two tiles whose middles are neighbours, and neither trades places.
fn neighbours(middle_bits: u32) -> Grid {
    Grid {
        group: Shift::new(middle_bits - 1),
        centre: Field::new(0, middle_bits - 1, 1),
        half_mask: 1,
        ..Grid::default()
    }
}

/// A grid that can be launched has fewer than 2^32 tiles.
fn fill(mask: u32, from: [u64; 2], bytes: [u32; 3]) -> Fill {
    Fill { mask, from: from.map(|number| number.try_into().unwrap_or(u32::MAX)), bytes }
}
