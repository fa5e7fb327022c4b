//! The permutation: one kernel, compiled for each width of access.
//!
//! A block moves two tiles through shared memory. It reads each in memory order, and writes it, with the index
//! of each item reversed, where the other was or back where it came from. So the source may be the destination.
//! The launcher plans what a tile is; the kernel only follows the strides and tables given here.

use crate::arithmetic::{Divisor, Field, Reversal, Shift};
use crate::{Arguments, Geometry, kernels};

kernels! {
    permute_1(Tiles<1, 1, 16>);
    permute_2(Tiles<2, 2, 16>);
    permute_4_from_1(Tiles<4, 1, 16>);
    permute_4_from_2(Tiles<4, 2, 16>);
    permute_4_in_16(Tiles<4, 4, 16>);
    permute_4_in_8(Tiles<4, 4, 8>);
    permute_4_in_4(Tiles<4, 4, 4>);
    permute_8(Tiles<8, 8, 8>);
    permute_16(Tiles<16, 16, 4>);
}

/// The most threads in a block. The launch fails unless 64 Ki registers are enough for them.
pub const fn max_threads(steps: usize) -> u32 {
    match steps {
        ..=4 => 1024,
        5..=8 => 768,
        _ => 384,
    }
}

/// The most shared memory for one tile. Every GPU gives a block twice this.
pub const MAX_STAGED_BYTES: u32 = 24 << 10;

/// A thread moves `STEPS` units of `UNIT` bytes for each tile. It puts each together from parts of `PART` bytes,
/// which never straddle two items.
#[derive(Clone, Copy, Debug)]
// Aligned, so that a kernel reads it in vectors.
#[repr(C, align(16))]
pub struct Tiles<const UNIT: u32, const PART: u32, const STEPS: usize> {
    /// What is read.
    pub source: *const u8,
    /// What is written.
    pub destination: *mut u8,
    /// Where the tiles lie.
    pub grid: Grid,
    /// Where the threads of one step lie in a tile.
    pub runs: Runs,
    /// Where a tile's bytes lie in shared memory.
    pub staging: Staging,
    /// What each step adds to a thread's addresses. The first adds nothing.
    pub steps: [Step; STEPS],
}

impl<const UNIT: u32, const PART: u32, const STEPS: usize> Arguments for Tiles<UNIT, PART, STEPS> {
    #[inline]
    fn geometry(&self) -> Geometry {
        Geometry {
            blocks: self.grid.blocks,
            threads: self.runs.step_bytes / UNIT,
            shared_bytes: 2 * self.staging.bytes,
        }
    }
}

/// A tile starts at `group * group_bytes + middle * middle_bytes + slab * slab_bytes`. The two tiles of a block
/// differ only in their middles, which are (reversed `a`, centre, `b`) and (reversed `b`, centre, `a`).
///
/// Each block takes one `a`, and a distance of up to half-way round to `b`, so none is idle. Half-way round, each
/// pair would come up twice. The second time stands for two tiles that are their own mirrors.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Grid {
    /// Half the number of tiles.
    pub blocks: u64,
    /// The distance between groups.
    pub group_bytes: u64,
    /// The distance between values of the middle.
    pub middle_bytes: u64,
    /// The distance between slabs.
    pub slab_bytes: u64,
    /// Gives the slab from the block's number.
    pub slab_mask: u32,
    /// Gives the group.
    pub group: Shift,
    /// Gives the centre, in its place in the middle.
    pub centre: Field,
    /// Gives `a`.
    pub a: Field,
    /// Together these give the distance, less 1.
    pub distance: [Field; 2],
    /// The last value of a half.
    pub half_mask: u32,
    /// Tiles trade places if the pair (distance less 1, `a`), read as one number, is below this.
    pub trading: u32,
    /// Puts a half, once reversed, at the top of the middle.
    pub top: Field,
    /// How much of each tile exists.
    pub fill: Fill,
}

/// The bytes that exist of a tile, by its number: twice `block & mask`, plus 1 for a block's second.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Fill {
    /// The bits that decide.
    pub mask: u32,
    /// The first numbers that have `bytes[1]` and `bytes[2]`.
    pub from: [u32; 2],
    /// The three sizes.
    pub bytes: [u32; 3],
}

/// In one step the threads cover `step_bytes` of a tile, as runs of adjacent bytes.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Runs {
    /// The distance between runs.
    pub stride: u64,
    /// The bytes of one.
    pub bytes: Divisor,
    /// The bytes of all.
    pub step_bytes: u32,
    /// A run's threads are rotated so that warps start at addresses with none of these bits. Below its length.
    pub align_mask: u32,
}

/// A tile in shared memory is lines of `2^line_bits` items. The lines are padded and out of order, so that the
/// items that one warp gathers lie in neighbouring banks.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Staging {
    /// The size of an item.
    pub item: Divisor,
    /// Gives the item that moves to an index.
    pub order: Reversal,
    /// Gives a line's place.
    pub line_order: Reversal,
    /// See above.
    pub line_bits: Shift,
    /// The distance between lines.
    pub pitch: u32,
    /// The size of the tile.
    pub bytes: u32,
}

impl Staging {
    /// Where byte `at` of a tile is put.
    #[inline(always)]
    pub fn staged(&self, at: u32) -> u32 {
        let (item, byte) = self.item.divide(at);
        self.address(item) + byte
    }

    /// Where the byte that moves to `at` was put.
    #[inline(always)]
    pub fn gathered(&self, at: u32) -> u32 {
        let (item, byte) = self.item.divide(at);
        self.address(self.order.apply(item)) + byte
    }

    /// A sum over the bits of `item`, so it can be found for the thread and for the step separately.
    #[inline(always)]
    fn address(&self, item: u32) -> u32 {
        let line = item >> self.line_bits.bits();
        self.line_order.apply(line) * self.pitch + (item - (line << self.line_bits.bits())) * self.item.value
    }
}

/// One step's offsets.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Step {
    /// In global memory.
    pub global: u64,
    /// [`Staging::staged`] of its first byte.
    pub staged: u32,
    /// [`Staging::gathered`] of its first byte.
    pub gathered: u32,
}
