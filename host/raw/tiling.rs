//! Plans a permutation: cuts it into the tiles that `bitrev_abi::permute` describes, with its words and a worked example.
//!
//! The planner takes the first of these that fits shared memory and a block's threads:
//!
//! | Shape | A tile is |
//! |---|---|
//! | chunks that fit shared memory | several whole chunks, which stay where they are |
//! | longer chunks | a square. An index is (row, middle, column), and moves to (column, middle, row), each reversed |
//! | items too large for a square | a slab of one item |
//!
//! For example, take one chunk of 2^20 items of 8 bytes, and the kernel with 8 steps of 8-byte units:
//!
//! 1. `whole_chunks` declines, because 8 MiB do not fit.
//! 2. `squares` tries the largest side first. 64 by 64 items are 32 KiB, still too many, so a tile is 32 by 32. Its rows
//!    have 256 bytes and lie 256 KiB apart, and 10 bits of the index are left for the middle.
//! 3. `staging` makes each row a line in shared memory, padded to 264 bytes so that a column spreads over the banks.
//! 4. `mirrored` pairs the 1024 tiles with their mirrors, in 512 blocks.
//! 5. `Layout::plan` splits a tile into 8 steps. Each covers 4 rows with 128 threads, and starts 1 MiB after the last.

use std::array;

use bitrev_abi::arithmetic::{Divisor, Field, Reversal, Shift};
use bitrev_abi::permute::{
    Cut, Fill, Grid, MAX_STAGED_BYTES, Padded, Runs, Source, SourceStep, Staging, Step, Tiles, max_threads,
};
use bitrev_abi::{MAX_BLOCKS, WARP_THREADS};

/// DRAM moves this many aligned bytes at a time.
const SECTOR_BYTES: u64 = 32;
/// The size of a cache line, and of one word from each bank of shared memory.
const LINE_BYTES: u32 = 128;
/// The size of a block, where the shape leaves a choice.
const PREFERRED_THREADS: u32 = 256;

/// The shape of a batch of permutations, and where it lies.
#[derive(Clone, Copy)]
pub struct Layout {
    /// The chunks that are read.
    pub source: Side,
    /// The chunks that are written.
    pub destination: Side,
    /// The size of what moves as a whole.
    pub item_bytes: u64,
    /// A chunk has `2^bits` items. It is not 1: two items stay in their order, so the caller counts them as one.
    pub bits: u32,
    /// The number of permutations in the batch.
    pub chunks: u64,
}

/// Where the chunks lie in one buffer.
#[derive(Clone, Copy)]
pub struct Side {
    /// The device address of the first chunk.
    pub address: u64,
    /// The bytes that the buffer has of each chunk. A source may have fewer than a whole chunk, and is then padded.
    pub chunk_bytes: u64,
    /// The bytes from the start of one chunk to the start of the next.
    pub stride: u64,
}

/// Plans the addresses in one buffer, for one kernel. The tiles are the same in both buffers.
#[derive(Clone, Copy)]
struct Planner {
    layout: Layout,
    /// The bytes from one chunk to the next, in the buffer whose addresses are planned.
    stride: u64,
    /// The bytes that a thread of the kernel moves in one access.
    unit: u32,
    /// The kernel moves a tile in `2^step_bits` steps.
    step_bits: u32,
}

/// The shape that all tiles of a plan share.
struct Tile {
    /// A tile has `2^bits` items.
    bits: u32,
    /// A row of a tile has `2^row_bits` items, which are adjacent in global memory.
    row_bits: u32,
    /// The bytes from the start of one row to the start of the next, in global memory.
    row_stride: u64,
    /// Where a tile's items lie in shared memory.
    staging: Staging,
    /// How much a short source has of a tile that is part of one chunk.
    cut: Cut,
    /// The most bytes that the source has of any row. It is less than a row where the rows are short chunks.
    source_row_bytes: u32,
}

impl Layout {
    /// Whether the source's chunks have another length or stride than the destination's, so that it needs
    /// `plan_padded`.
    pub fn sides_differ(self) -> bool {
        (self.source.chunk_bytes, self.source.stride)
            != (self.destination.chunk_bytes, self.destination.stride)
    }

    /// The arguments for the kernel of those constants.
    ///
    /// `UNIT` must divide the addresses, strides and chunks of both buffers, and `PART` must divide an item. It gives
    /// `None` if units would straddle the edges of tiles, which cannot happen if `PART` is `UNIT`. In a plan for more
    /// than [`MAX_BLOCKS`], only the number of blocks is right.
    pub fn plan<const UNIT: u32, const PART: u32, const STEPS: usize>(
        self,
    ) -> Option<Tiles<UNIT, PART, STEPS>> {
        let (grid, tile) = self.tiles(self.destination, UNIT, STEPS)?;
        let (staging, thread_bits) = (tile.staging, tile.bits - STEPS.ilog2());
        let step_bytes = staging.item.value << thread_bits;
        let run_bytes = staging.item.value << tile.row_bits.min(thread_bits);
        // Rotating a run's threads pays only if the run holds a whole cache line and a whole warp.
        let align_mask = if run_bytes < LINE_BYTES.max(WARP_THREADS * UNIT) { 0 } else { LINE_BYTES - 1 };
        let runs = Runs { stride: tile.row_stride, bytes: Divisor::new(run_bytes), step_bytes, align_mask };
        let steps = array::from_fn(|step| {
            let ((global, _), at) = (tile.start_of_step(step, STEPS), step as u32 * step_bytes);
            Step { global, staged: staging.staged(at), gathered: staging.gathered(at) }
        });
        let (source, destination) = (self.source.address as _, self.destination.address as _);
        Some(Tiles { source, destination, grid, runs, staging, steps })
    }

    /// Like `plan`, for the kernels that load from a source with a layout of its own.
    pub fn plan_padded<const UNIT: u32, const PART: u32, const STEPS: usize>(
        self,
    ) -> Option<Padded<UNIT, PART, STEPS>> {
        let (Grid { group_bytes, middle_bytes, .. }, tile) = self.tiles(self.source, UNIT, STEPS)?;
        let steps = array::from_fn(|step| {
            let (global, in_row) = tile.start_of_step(step, STEPS);
            SourceStep { global, run_bytes: tile.source_row_bytes as i32 - in_row as i32 }
        });
        let source = Source { group_bytes, middle_bytes, run_stride: tile.row_stride, cut: tile.cut, steps };
        Some(Padded { tiles: self.plan()?, source })
    }

    /// The first kind of tile that fits, with its addresses in the buffer `side`.
    fn tiles(self, side: Side, unit: u32, steps: usize) -> Option<(Grid, Tile)> {
        let planner = Planner { layout: self, stride: side.stride, unit, step_bits: steps.ilog2() };
        planner.whole_chunks().or_else(|| planner.squares()).or_else(|| planner.slabs())
    }
}

impl Tile {
    /// The bytes to a step's first item from the start of the tile, and from the start of its row.
    fn start_of_step(&self, step: usize, steps: usize) -> (u64, u32) {
        let item = (step as u32) << (self.bits - steps.ilog2());
        let (row, in_row) = (item >> self.row_bits, item % (1 << self.row_bits) * self.staging.item.value);
        (u64::from(row).wrapping_mul(self.row_stride).wrapping_add(in_row.into()), in_row)
    }
}

impl Planner {
    /// Tiles of one or more whole chunks, each reordered where it is. `None` if even one chunk is too large.
    fn whole_chunks(self) -> Option<(Grid, Tile)> {
        let (Layout { source, destination, item_bytes, bits, chunks }, stride) = (self.layout, self.stride);
        let preferred_bytes = u64::from(PREFERRED_THREADS * self.unit) << self.step_bits;
        let preferred_bits = (preferred_bytes * 3 / 2 / item_bytes).max(1).ilog2();
        // A tile is larger than preferred only if that lets each step end on a sector.
        let sector_bits = self.step_bits + SECTOR_BYTES.ilog2().saturating_sub(item_bytes.trailing_zeros());
        let mut sizes = (bits..=bits.max(preferred_bits).max(sector_bits)).rev();
        let (tile_bits, staging) = sizes.find_map(|size| Some((size, self.staging(size, bits)?)))?;

        // Where chunks have gaps between them, they start at `phases` different offsets within a sector. A tile takes
        // every `phases`th chunk, so that its chunks all start alike and one rotation of the threads aligns them all.
        let (chunk_bytes, rows) = (staging.item.value << bits, 1 << (tile_bits - bits));
        let has_gaps = self.layout.sides_differ() || stride != chunk_bytes.into();
        let phases = if has_gaps && chunk_bytes >= LINE_BYTES && rows > 1 {
            SECTOR_BYTES >> (source.stride | destination.stride | SECTOR_BYTES).trailing_zeros()
        } else {
            1
        };
        // The `rest`, which do not fill a tile for every phase, make the short tiles at the end.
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
        // Without gaps the whole tile is adjacent in memory, and so is one row.
        let row_bits = if has_gaps { bits } else { tile_bits };
        let (row_stride, source_row_bytes) = (stride.wrapping_mul(phases), source.chunk_bytes as u32);
        let cut = Cut { last_row_bytes: 0, above_bytes: whole_bytes, row_bytes: 0 };
        Some((grid, Tile { bits: tile_bits, row_bits, row_stride, staging, cut, source_row_bytes }))
    }

    /// Square tiles of one chunk, as large as fit. `None` if no square does.
    fn squares(self) -> Option<(Grid, Tile)> {
        let Layout { source, item_bytes, bits, .. } = self.layout;
        let (side, staging) =
            (1..=bits / 2).rev().find_map(|side| Some((side, self.staging(2 * side, 2 * side)?)))?;
        let grid = self.mirrored(bits - 2 * side, item_bytes << side, 0);
        let fill = fill(0, [2; 2], [staging.item.value << (2 * side); 3]);
        let (row_bytes, row_stride) = (staging.item.value << side, item_bytes << (bits - side));
        let (rows, last_row_bytes) = (source.chunk_bytes / row_stride, source.chunk_bytes % row_stride);
        let cut = Cut { last_row_bytes, above_bytes: rows as u32 * row_bytes, row_bytes };
        let tile =
            Tile { bits: 2 * side, row_bits: side, row_stride, staging, cut, source_row_bytes: row_bytes };
        Some((Grid { fill, ..grid }, tile))
    }

    /// Tiles that are each a slab of one item, which moves to the same slab of the item's mirror.
    ///
    /// A slab's bytes stay in order. So the kernel is told that each of its steps is an item, and that no bits are
    /// reversed.
    fn slabs(self) -> Option<(Grid, Tile)> {
        let Layout { source, item_bytes, bits, chunks, .. } = self.layout;
        let warp_bytes = u64::from(WARP_THREADS * self.unit) << self.step_bits;
        // The slabs are a power of two, so that bits of a block's number pick one. The last ones may be short or
        // empty.
        let slabs = item_bytes.div_ceil(warp_bytes * u64::from(PREFERRED_THREADS / WARP_THREADS));
        let slabs = slabs.next_power_of_two().max(if bits == 0 { 2 } else { 1 });
        let slab_bytes = item_bytes.div_ceil(slabs).next_multiple_of(warp_bytes);
        let whole = item_bytes / slab_bytes;
        let bytes = [slab_bytes as u32, (item_bytes % slab_bytes) as u32, 0];
        let grid = if bits == 0 {
            // The item has no mirror, so a block takes two of its slabs.
            let fill = fill((slabs / 2 - 1) as u32, [whole, whole + 1], bytes);
            let (blocks, group_bytes) = (chunks * slabs / 2, self.stride);
            Grid { blocks, group_bytes, middle_bytes: slab_bytes, fill, ..neighbours(slabs.ilog2()) }
        } else {
            let fill = fill((slabs - 1) as u32, [2 * whole, 2 * whole + 2], bytes);
            Grid { slab_bytes, fill, ..self.mirrored(bits, item_bytes, slabs.ilog2()) }
        };

        let steps =
            Self { layout: Layout { item_bytes: slab_bytes >> self.step_bits, ..self.layout }, ..self };
        let staging =
            steps.staging(self.step_bits, 0).filter(|_| item_bytes.is_multiple_of(self.unit.into()))?;
        let (bits, row_bytes) = (self.step_bits, slab_bytes as u32);
        let cut = Cut { last_row_bytes: source.chunk_bytes, above_bytes: 0, row_bytes };
        Some((grid, Tile { bits, row_bits: bits, row_stride: 0, staging, cut, source_row_bytes: row_bytes }))
    }

    /// A grid with a group for each chunk, in which tiles trade places with their mirrors. A chunk has
    /// `2^middle_bits` tiles, `middle_bytes` apart, for each of `2^slab_bits` slabs.
    fn mirrored(self, middle_bits: u32, middle_bytes: u64, slab_bits: u32) -> Grid {
        let blocks = self.layout.chunks << (middle_bits - 1 + slab_bits);
        let grid = Grid { blocks, group_bytes: self.stride, middle_bytes, ..neighbours(1) };
        // A middle of one bit is its own reversal, and a grid that is too large is never launched.
        let Some(distance_bits) = (middle_bits / 2).checked_sub(1).filter(|_| blocks <= MAX_BLOCKS) else {
            return grid;
        };
        // Blocks that run at the same time cover a patch of both halves, so that their tiles share DRAM pages.
        // The sizes are the fastest on an H200.
        let near_bits = if self.layout.item_bytes == 4 { 2 } else { 4 };
        let (half_bits, near, mut taken) = (distance_bits + 1, distance_bits.min(near_bits), slab_bits);
        // Hands out the bits of a block's number from the lowest up: the slab, the low bits of the distance, `a`, the
        // high bits of the distance, the centre and the group.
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

    /// The layout in shared memory of a tile of `2^tile_bits` items, whose places have their low `reversed_bits`
    /// reversed. `None` if such a tile needs too many threads or too much memory, or does not split into steps of
    /// whole units.
    fn staging(self, tile_bits: u32, reversed_bits: u32) -> Option<Staging> {
        let thread_bits = tile_bits.checked_sub(self.step_bits)?;
        let step_bytes = self.layout.item_bytes << thread_bits;
        if step_bytes > (max_threads(1 << self.step_bits) * self.unit).into()
            || !step_bytes.is_multiple_of(self.unit.into())
        {
            return None;
        }
        // A line fills the banks at least once. A warp then gathers one unit from each of several lines, or one
        // item, and the padding puts those side by side.
        let item_bytes = self.layout.item_bytes as u32;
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

/// A grid in which a block takes two tiles whose middles are neighbours, and neither trades places. A group has
/// `2^middle_bits` tiles. The caller fills in the sizes.
fn neighbours(middle_bits: u32) -> Grid {
    Grid {
        group: Shift::new(middle_bits - 1),
        centre: Field::new(0, middle_bits - 1, 1),
        half_mask: 1,
        ..Grid::default()
    }
}

/// A [`Fill`] from 64-bit tile numbers. They saturate, since a grid that can be launched has fewer than 2^32 tiles.
fn fill(mask: u32, from: [u64; 2], bytes: [u32; 3]) -> Fill {
    Fill { mask, from: from.map(|number| number.try_into().unwrap_or(u32::MAX)), bytes }
}
