//! Every threshold of the permutation, with what it gains.
//!
//! A gain is over the method that would run otherwise, on an AMD Zen 3 with the data 16 bytes past a cache line.

use core::ops::RangeInclusive;

/// WebAssembly's stack is often small, and has no guard page. So there is no buffer: one that fits is up to
/// three times slower than none. It cannot prefetch either, so no data counts as far.
pub const SMALL_STACK: bool = cfg!(target_family = "wasm");

// tiny

/// Up to two to this power of small elements are straight-line code, which is over twice as fast as making a plan.
pub const TINY_BITS: u32 = 5;
/// The largest such element. Larger ones repay a call sooner, and would unroll to much code.
pub const MAX_TINY_SIZE: usize = 32;
/// As [`TINY_BITS`], for elements of up to [`MAX_TINY_ROW`] bytes.
pub const TINY_BITS_OF_LARGE: u32 = 3;
/// The largest element or row that a call costs more than.
pub const MAX_TINY_ROW: usize = 128;
/// Up to two to this power of long, cached rows are copied by `memcpy`.
pub const TINY_BITS_OF_COPIED_ROWS: u32 = 4;
/// Up to this size, elements of more than a line are copied in a plain loop that knows their size: 40% for 96 bytes.
pub const PLAIN_GATHER_BYTES: usize = 512 << 10;

// cached

/// The first-level cache. Within it, plain loops are 1.2 to 3 times as fast as tiles.
pub const CACHED_BYTES: usize = 32 << 10;
/// Up to two to this power of 4- or 8-byte elements have code for their length: 30%.
pub const CONSTANT_BITS: u32 = 9;
/// From this size, aligning the stores gains 10% to 90%. Below it, too many blocks would wrap round.
pub const MIN_ALIGNED_BYTES: usize = 4 << 10;
/// In a far batch, the processor's own prefetcher follows shorter permutations than this.
pub const MIN_PREFETCHED_CHUNK: usize = 512;
/// Fetching runs this far past the next permutation.
pub const LEAD_BYTES: usize = 2 << 10;

// all methods with tiles

/// A call that touches this many bytes, source and destination together, is *far*: a shared cache may not hold them. Its
/// tiles are prefetched, which gains up to 70% in a batch, and a destination is written past the caches, which gains up
/// to 100%.
pub const FAR_BYTES: usize = 8 << 20;
/// Of smaller elements only the destination counts, since the buffer would make them 40% slower at half the size.
pub const MIN_EARLY_FAR_SIZE: usize = 8;
/// In a far batch of shorter permutations, tiles do not start on a line: so many would wrap round that it loses 10%.
pub const MIN_FAR_ALIGNED_BYTES: usize = 1 << 20;
/// The processor's own prefetcher takes over in a longer run.
pub const MAX_PREFETCHED_RUN: usize = 1 << 10;
/// A tile has at most two to this power of rows.
pub const MAX_SIDE_BITS: u32 = 7;
/// A group has two to this power of tiles along a side. The first tile of each is not prefetched.
pub const GROUP_TILES_BITS: u32 = 4;
/// A group has at most two to this power of bands along a side. Two lists of their offsets lie on the stack.
pub const MAX_GROUP_BANDS_BITS: u32 = if SMALL_STACK { 7 } else { 8 };
/// The most bands past a tile that a method reads: a line of 3-byte elements, and a block.
pub const MAX_SPARE_BANDS: usize = 26;
/// Tiles are visited in squares with two to this power along a side, so that a line which two of them share is fetched
/// once: 10% for far elements of 32 and 36 bytes.
pub const SQUARE_BITS: u32 = 2;
/// The same for groups, so that a line of the page table serves several.
pub const SQUARE_OF_GROUPS_BITS: u32 = 3;

// direct

/// The length of a near tile's rows. Longer diagonals meet the same cache set less often: 20% over a quarter of this.
/// WebAssembly takes such tiles for far data too, where short rows gain 60% and more.
pub const DIRECT_ROW_BYTES: usize = if SMALL_STACK { 1 << 7 } else { 1 << 10 };
/// A far tile has two to this power of rows. More would not stay in a cache set until their turn, which loses 25%.
pub const FAR_SIDE_BITS: u32 = 3;

// staged

/// The largest near element that takes the buffer. It gains 1.5 to 3 times for 1 to 6 bytes, and up to 20% for 12.
pub const MAX_NEAR_STAGED_SIZE: usize = 15;
/// The same for far ones: 25% to 45% for 8 and 16 bytes.
pub const MAX_FAR_STAGED_SIZE: usize = 31;
/// The same for those that are written past the caches: 35% to 50% for 72 bytes, and nothing for 1,080.
pub const MAX_STREAMED_SIZE: usize = 512;
/// Room for a tile of [`CACHED_BYTES`] and the gaps between its rows. Unoptimised code needs some of that stack for its
/// frames, and is no slower with smaller tiles.
pub const BUFFER_BYTES: usize = if cfg!(unoptimised) { 24 << 10 } else { 40 << 10 };

// gathered

/// These gain about 50% over the buffer, or 20% at the upper end.
pub const GATHERED_SIZES: RangeInclusive<usize> = 32..=1024;
/// A tile has two to this power of rows. Half as many, or twice, lose 20%.
pub const GATHERED_ROW_BITS: u32 = 3;
/// The most bytes that a column of it may have. The offset of each lane lies on the stack.
pub const MAX_GATHERED_RUN: usize = 4 << 10;

// threads

/// The least work that pays for waking a thread.
pub const TASK_BYTES: usize = 256 << 10;
/// Enough to balance the load.
pub const TASKS_PER_THREAD: usize = 16;
/// Of larger rows there could be fewer tiles than tasks, so threads take slabs.
pub const MAX_SHARED_TILED_SIZE: usize = TASK_BYTES / 64;
