//! The bitmap kernels.
//!
//! The view is cut into segments. One kernel counts the set bits of each, and sums the counts in a tree. In a second
//! kernel each warp takes a segment, and finds its place in the output from that tree, so no warp ever waits for
//! another. It writes positions, or the values that lie at those positions.

use crate::arithmetic::{Divisor, Shift};
use crate::{Arguments, BLOCK_THREADS, Geometry, VECTOR_BYTES, WARP_THREADS, kernels};

kernels! {
    bitmap_count(Count);
    bitmap_positions_u32(Emit);
    bitmap_positions_u64(Emit);
    bitmap_filter_u32(Filter);
    bitmap_filter_by_1(Filter);
    bitmap_filter_by_2(Filter);
    bitmap_filter_by_4(Filter);
    bitmap_filter_by_8(Filter);
    bitmap_filter_by_16(Filter);
}

/// Bits in a vector.
pub const VECTOR_BITS: u32 = VECTOR_BYTES as u32 * 8;
/// The vectors of a round. A warp decodes so many at a time where the bitmap is dense: two per thread.
pub const ROUND_VECTORS: u32 = 2 * WARP_THREADS;
/// The rounds that a warp decodes at a time where the bitmap is sparse.
pub const SPARSE_ROUNDS: u32 = 4;
/// The threads that count one segment. With a whole warp, a short segment would cost more to sum than to count.
pub const COUNTING_THREADS: u32 = 8;
/// The levels of the tree. Each node sums a warp's worth of the level below.
pub const LEVELS: usize = 3;
/// Positions that a warp can stage, as `u16`: those of half a round.
pub const STAGED_POSITIONS: u32 = WARP_THREADS * VECTOR_BITS;
/// The shared memory of a warp of the second kernel.
pub const STAGING_BYTES: u32 = STAGED_POSITIONS * 2;
/// Warps share a segment only as far as each then has this much to write, since each decodes all of it.
pub const SHARE_BYTES: u64 = 32 << 10;
const EMIT_THREADS: u32 = 128;

/// A view: whole aligned vectors, and fewer than [`VECTOR_BITS`] bits on each side of them. The first segment
/// has the head too, and the last the tail.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Segments {
    /// The first whole vector.
    pub body: *const u128,
    /// How many there are.
    pub vectors: u64,
    /// The view's bits, counted from the vector before `body`; they may end before `body`.
    pub head: [u32; 2],
    /// The view's bits after the last whole vector.
    pub tail_bits: u32,
    /// The vectors of a segment: one round, or a multiple of [`SPARSE_ROUNDS`].
    pub vectors_each: u32,
    /// The number of segments, at least 1.
    pub count: u32,
}

/// Counts the set bits of each segment.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Count {
    /// The view.
    pub segments: Segments,
    /// The levels, from the leaves. The upper ones start as zeros. If the first is null, the second is one number,
    /// which takes the sum of all segments.
    pub tree: [*mut u64; LEVELS],
}

impl Arguments for Count {
    #[inline]
    fn geometry(&self) -> Geometry {
        Geometry::covering((self.segments.count * COUNTING_THREADS).into(), BLOCK_THREADS)
    }
}

/// Writes an element for each set bit, after a [`Count`] of the same segments.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Emit {
    /// The view.
    pub segments: Segments,
    /// As `Count` left it.
    pub tree: [*mut u64; LEVELS],
    /// Takes the first `capacity` elements.
    pub output: *mut u8,
    /// Elements in `output`.
    pub capacity: u64,
    /// Takes the count of all set bits.
    pub total: *mut u64,
}

impl Arguments for Emit {
    #[inline]
    fn geometry(&self) -> Geometry {
        emitting(self.segments.count)
    }
}

/// An [`Emit`] whose elements are copies of values. A thread moves a unit at a time, which is as wide as the kernel's
/// name says. `bitmap_filter_u32` is for elements that are one unit.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Filter {
    /// The view and the output.
    pub emit: Emit,
    /// An element for each bit of the view.
    pub values: *const u8,
    /// The size of an element, at most [`MAX_ELEMENT_BYTES`](Self::MAX_ELEMENT_BYTES).
    pub element_bytes: u32,
    /// Divides a number below two warps' threads by the units of an element.
    pub units: Divisor,
    /// Each segment has two to this power of warps, so that a few large elements still fill the GPU.
    pub share_bits: Shift,
}

impl Filter {
    /// An offset within an element, and a step beyond it, fit a `u32`.
    pub const MAX_ELEMENT_BYTES: u64 = 1 << 31;
}

impl Arguments for Filter {
    #[inline]
    fn geometry(&self) -> Geometry {
        emitting(self.emit.segments.count << self.share_bits.bits())
    }
}

#[inline]
fn emitting(warps: u32) -> Geometry {
    let shared_bytes = EMIT_THREADS / WARP_THREADS * STAGING_BYTES;
    Geometry { shared_bytes, ..Geometry::covering((warps * WARP_THREADS).into(), EMIT_THREADS) }
}
