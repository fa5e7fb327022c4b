//! The permutation: one kernel, compiled for each width of access, and again for a source with a layout of its own.
//!
//! Moving each item straight to its reversed index would scatter a warp's accesses over memory. So a block of threads
//! moves two *tiles* through shared memory. It reads both in memory order, reorders the items there, and writes both in
//! memory order: each where the other was, or back where it came from. No other block touches them, so the source may be
//! the destination. The launcher plans what a tile is; the kernel only follows the strides and tables given here.
//!
//! # Words
//!
//! | Word | Means |
//! |---|---|
//! | item | What moves as a whole: an element, or a row of elements |
//! | chunk | The `2^n` items of one permutation. A launch can have many |
//! | unit | The bytes that a thread loads or stores in one access |
//! | step | One access by every thread of the block. A tile takes `STEPS` of them |
//! | run | Bytes of a step that are adjacent in global memory |
//! | middle | The bits of an index that say which tile it is in |
//! | group | The tiles whose middles are counted together: for long chunks, one chunk |
//! | slab | A piece of an item that is too large to be moved at once |
//!
//! # An example
//!
//! Take one chunk of 16 items of 4 bytes, in tiles of 2 by 2, with 2 threads and 2 steps. Real tiles have hundreds of
//! items, but are moved in the same way.
//!
//! **Tiles.** Split an index into (row, middle, column), of 1, 2 and 1 bits. Reversing it gives (column, middle, row),
//! each reversed. So all items with one middle, a tile, move to the tile of the reversed middle, its *mirror*:
//!
//! ```text
//! middle    00      01      10      11               00      01      10      11
//! row 0    0  1 |  2  3 |  4  5 |  6  7     ->      0  8 |  4 12 |  2 10 |  6 14
//! row 1    8  9 | 10 11 | 12 13 | 14 15             1  9 |  5 13 |  3 11 |  7 15
//! ```
//!
//! **Blocks** ([`Grid`]). Block 0 takes tiles 01 and 10, which trade places. Block 1 takes 11 and 00, which are their own
//! mirrors. A tile starts at `middle * 8` bytes, so [`Grid::middle_bytes`] is 8.
//!
//! **Loads** ([`Runs`], [`Step`]). A step covers one row of a tile, which is a run of 8 bytes. The next row is 32 bytes
//! on, so [`Step::global`] is 0 and then 32. Block 0 puts what it reads into shared memory in the order of reading:
//!
//! ```text
//! place in the tile    00  01  10  11
//! from tile 01          2   3  10  11
//! from tile 10          4   5  12  13
//! ```
//!
//! **Stores** ([`Staging`]). After a barrier, the block fills each place of tile 01 from the reversed place of tile 10,
//! and the other way round:
//!
//! ```text
//! step  thread  writes place  from place  item  at index
//!    0       0            00          00     4         2
//!    0       1            01          10    12         3
//!    1       0            10          01     5        10
//!    1       1            11          11    13        11
//! ```
//!
//! The thread gives some bits of a place, and the step gives the others. So each address is the thread's share, which
//! it computes once, plus the step's, which the launcher puts in a table. Here thread 1 adds 8 bytes to the address
//! that it gathers from, and step 1 adds 4: that is [`Step::gathered`].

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
    permute_padded_1(Padded<1, 1, 16>);
    permute_padded_2(Padded<2, 2, 16>);
    permute_padded_4_from_1(Padded<4, 1, 16>);
    permute_padded_4_from_2(Padded<4, 2, 16>);
    permute_padded_4_in_16(Padded<4, 4, 16>);
    permute_padded_4_in_8(Padded<4, 4, 8>);
    permute_padded_4_in_4(Padded<4, 4, 4>);
    permute_padded_8(Padded<8, 8, 8>);
    permute_padded_16(Padded<16, 16, 4>);
}

/// The most threads in a block of a kernel that takes that many `steps`. More steps need more registers in each
/// thread, and a launch fails if a block needs over 64 Ki of them.
pub const fn max_threads(steps: usize) -> u32 {
    match steps {
        ..=4 => 1024,
        5..=8 => 768,
        _ => 384,
    }
}

/// The most shared memory for one tile. Every GPU gives a block twice this.
pub const MAX_STAGED_BYTES: u32 = 24 << 10;

/// The plan of a launch in which the source and the destination have the same layout.
///
/// A thread moves `STEPS` units of `UNIT` bytes for each tile. A unit that it stores may hold bytes of several items,
/// so it is put together from parts of `PART` bytes, which never straddle two items.
#[derive(Clone, Copy, Debug)]
// Aligned, so that a kernel reads it in vectors.
#[repr(C, align(16))]
pub struct Tiles<const UNIT: u32, const PART: u32, const STEPS: usize> {
    /// The address of the first chunk to read.
    pub source: *const u8,
    /// The address of the first chunk to write. It may be the same as `source`.
    pub destination: *mut u8,
    /// Which two tiles each block takes, and where they start.
    pub grid: Grid,
    /// Where in global memory the threads of one step lie, from the start of a tile.
    pub runs: Runs,
    /// Where a tile's bytes lie in shared memory.
    pub staging: Staging,
    /// What each step adds to a thread's addresses in global and shared memory. The first adds nothing.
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

/// The plan of a launch whose source has another stride than the destination, or shorter chunks. What a chunk of the
/// source lacks is loaded as zeros.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Padded<const UNIT: u32, const PART: u32, const STEPS: usize> {
    /// The plan for the stores and for shared memory. Its strides are those of the destination.
    pub tiles: Tiles<UNIT, PART, STEPS>,
    /// What differs for the loads: the strides of the source, and where its chunks end.
    pub source: Source<STEPS>,
}

impl<const UNIT: u32, const PART: u32, const STEPS: usize> Arguments for Padded<UNIT, PART, STEPS> {
    #[inline]
    fn geometry(&self) -> Geometry {
        self.tiles.geometry()
    }
}

/// Where the tiles lie in the source, and how much of them it has.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(16))]
pub struct Source<const STEPS: usize> {
    /// The bytes from one group to the next in the source, as [`Grid::group_bytes`] is for the destination.
    pub group_bytes: u64,
    /// The bytes from one middle to the next in the source, as [`Grid::middle_bytes`] is for the destination.
    pub middle_bytes: u64,
    /// The bytes from one run to the next in the source, as [`Runs::stride`] is for the destination.
    pub run_stride: u64,
    /// How much the source has of a tile that is part of one chunk.
    pub cut: Cut,
    /// What each step adds to a thread's address in the source, and how much the source has of a tile's runs where
    /// the tile is several whole chunks.
    pub steps: [SourceStep; STEPS],
}

/// Where a short chunk of the source ends.
///
/// A chunk is a matrix, and a tile is some of its columns. The source ends somewhere in a row, so it has the start of
/// each tile: the rows above that one, and the tile's part of that row up to the end. If the module's example had
/// only 11 items, row 1 would end after three: the source would have 4, 3, 2 and 2 items of the four tiles.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Cut {
    /// The bytes that the source has of the matrix's row in which it ends.
    pub last_row_bytes: u64,
    /// The bytes of one tile in the rows that the source has whole.
    pub above_bytes: u32,
    /// The bytes of one tile in one row of the matrix.
    pub row_bytes: u32,
}

impl Cut {
    /// The bytes that the source has of the tile whose columns begin `start` bytes into a row.
    #[inline(always)]
    pub fn bytes(self, start: u64) -> u32 {
        self.above_bytes + self.last_row_bytes.saturating_sub(start).min(self.row_bytes.into()) as u32
    }
}

/// One step of the loads from a [`Source`].
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct SourceStep {
    /// The bytes that this step adds to a thread's address in the source.
    pub global: u64,
    /// A thread loads only if its unit starts less than this many bytes into its run, and else takes zeros. It is
    /// zero or negative if the whole step lies past the end of the source's chunk.
    pub run_bytes: i32,
}

/// How a block finds its two tiles from its own number.
///
/// A tile starts at `group * group_bytes + middle * middle_bytes + slab * slab_bytes`. The two tiles of a block
/// differ only in their middles. A middle is two halves of equal width, with a *centre* bit between them if its width
/// is odd. For two values `a` and `b` of a half, (reversed `a`, centre, `b`) and (reversed `b`, centre, `a`) are
/// mirrors.
///
/// Each unordered pair of `a` and `b` must come up once, and no block should be idle. So think of the values as a
/// ring: a block's number gives `a`, and a *distance* of up to half-way round to `b`. Exactly half-way round, each
/// pair would come up twice. The second time, the block instead takes (reversed `a`, centre, `a`) and (reversed `b`,
/// centre, `b`), which are their own mirrors and stay in place. With halves of 2 bits, the pairs (`a`, `b`) are:
///
/// ```text
/// distance 1    (0, 1)  (1, 2)  (2, 3)  (3, 0)
/// distance 2    (0, 2)  (1, 3)  (2, 0)  (3, 1)     the last two stay in place
/// ```
///
/// Where no tile moves, as with short chunks, `a` is 0 and `b` is 1, and the centre counts through pairs of
/// neighbours.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Grid {
    /// The blocks to launch: half the number of tiles, rounded up.
    pub blocks: u64,
    /// The bytes from the start of one group of tiles to the start of the next.
    pub group_bytes: u64,
    /// The bytes from the start of a tile to that of the tile whose middle is 1 more.
    pub middle_bytes: u64,
    /// The bytes from one slab of an item to the next. It is 0 unless `slab_mask` has bits.
    pub slab_bytes: u64,
    /// The low bits of a block's number, which say what slab of its two items it moves.
    pub slab_mask: u32,
    /// Shifting a block's number right by this gives its group.
    pub group: Shift,
    /// Takes the centre from a block's number, and puts it in its place in the middle.
    pub centre: Field,
    /// Takes `a`, the value of a half that picks the first tile, from a block's number.
    pub a: Field,
    /// Take the low and the high bits of `b - a - 1` from a block's number. They lie on either side of `a` there, so
    /// that blocks with near numbers have near values of both `a` and `b`.
    pub distance: [Field; 2],
    /// The largest value of one half of the middle. `b` wraps round past it.
    pub half_mask: u32,
    /// A block's tiles trade places if `(distance - 1) * (half_mask + 1) + a` is below this. Otherwise each is
    /// written back where it was.
    pub trading: u32,
    /// Takes a half that has been reversed as 32 bits, and puts it in the high half of the middle.
    pub top: Field,
    /// How many bytes of each tile exist, since the data may end before the last tiles do.
    pub fill: Fill,
}

/// How many bytes of each tile exist. Threads past that neither load nor store.
///
/// A tile's number is twice `block & mask`, plus 1 for the block's second tile. As that number rises, tiles are first
/// whole, then short, and then shorter or empty.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Fill {
    /// The bits of a block's number on which the size of its tiles depends.
    pub mask: u32,
    /// The numbers of the first short tile and of the first shorter one.
    pub from: [u32; 2],
    /// The bytes of a whole tile, a short one and a shorter one.
    pub bytes: [u32; 3],
}

/// Where the threads lie in global memory. In one step they cover `step_bytes` of a tile, one unit each, as one or
/// more runs of adjacent bytes.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Runs {
    /// The bytes from the start of one run to the start of the next.
    pub stride: u64,
    /// The bytes of one run. Dividing a thread's offset in the step by it gives its run and its offset in that run.
    pub bytes: Divisor,
    /// The bytes that all threads of a block move in one step of one tile.
    pub step_bytes: u32,
    /// The size of a cache line less 1, or 0 for short runs. A run's threads are rotated within it so that warps
    /// start at addresses that have none of these bits, and so touch as few lines as they can. It is less than a
    /// run's length.
    pub align_mask: u32,
}

/// Where a tile lies in shared memory: as lines of `2^line_bits` items.
///
/// A warp stores neighbouring items, but gathers items whose places differ in their high bits, from many lines. Those
/// would all lie in one bank. So the lines are padded and out of order, which puts them in neighbouring banks.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Staging {
    /// The bytes of an item. Dividing an offset in the tile by it gives the item's place and the offset in that item.
    pub item: Divisor,
    /// From a place in the tile that is written, gives the place in the tile that was read of the item that goes
    /// there.
    pub order: Reversal,
    /// From a line's number, gives how many lines lie before it in shared memory.
    pub line_order: Reversal,
    /// The base-2 logarithm of the number of items in a line.
    pub line_bits: Shift,
    /// The bytes from the start of one line to the start of the next, padding included.
    pub pitch: u32,
    /// The bytes of shared memory for one tile, padding included. A block's second tile starts there.
    pub bytes: u32,
}

impl Staging {
    /// The offset in shared memory at which byte `at` of a loaded tile is put.
    #[inline(always)]
    pub fn staged(&self, at: u32) -> u32 {
        let (item, byte) = self.item.divide(at);
        self.address(item) + byte
    }

    /// The offset in shared memory from which byte `at` of a stored tile is taken.
    #[inline(always)]
    pub fn gathered(&self, at: u32) -> u32 {
        let (item, byte) = self.item.divide(at);
        self.address(self.order.apply(item)) + byte
    }

    /// The offset in shared memory of the item at that place. It is a sum over the bits of `item`, so the thread's
    /// share and the step's can be found separately and added.
    #[inline(always)]
    fn address(&self, item: u32) -> u32 {
        let line = item >> self.line_bits.bits();
        self.line_order.apply(line) * self.pitch + (item - (line << self.line_bits.bits())) * self.item.value
    }
}

/// What one step adds to the addresses that a thread has in the first step.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Step {
    /// The bytes to add to its address in global memory.
    pub global: u64,
    /// The bytes to add to the shared address at which it puts a loaded unit: [`Staging::staged`] of the step's first
    /// byte.
    pub staged: u32,
    /// The bytes to add to the shared addresses from which it takes a unit to store: [`Staging::gathered`] of the
    /// step's first byte.
    pub gathered: u32,
}
