//! The bitmap kernels.
//!
//! Each warp owns a segment of the view. One kernel counts the segments, and sums the counts in a tree. A second
//! finds each segment's place in the output from that tree, so no warp ever waits for another.

use crate::{Arguments, BLOCK_THREADS, Geometry, VECTOR_BYTES, WARP_THREADS, kernels};

kernels! {
    bitmap_count(Count);
    bitmap_positions_u32(Emit<u32>);
    bitmap_positions_u64(Emit<u64>);
}

/// Bits in a vector.
pub const VECTOR_BITS: u32 = VECTOR_BYTES as u32 * 8;
/// Vectors that a warp scans in one round: two per thread.
pub const ROUND_VECTORS: u32 = 2 * WARP_THREADS;
/// The levels of the tree. Each node sums a warp's worth of the level below.
pub const LEVELS: usize = 3;
/// Positions that a warp can stage, as `u16`: those of half a round.
pub const STAGED_POSITIONS: u32 = WARP_THREADS * VECTOR_BITS;
/// The shared memory of a warp that writes positions.
pub const STAGING_BYTES: u32 = STAGED_POSITIONS * 2;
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
    /// The vectors of a segment: whole rounds.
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
        Geometry::covering((self.segments.count * WARP_THREADS).into(), BLOCK_THREADS)
    }
}

/// Writes positions, after a [`Count`] of the same segments.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Emit<P> {
    /// The view.
    pub segments: Segments,
    /// As `Count` left it.
    pub tree: [*mut u64; LEVELS],
    /// Takes the first `capacity` positions.
    pub output: *mut P,
    /// Elements in `output`.
    pub capacity: u64,
    /// Takes the count of all set bits.
    pub total: *mut u64,
}

impl<P: Copy> Arguments for Emit<P> {
    #[inline]
    fn geometry(&self) -> Geometry {
        let shared_bytes = EMIT_THREADS / WARP_THREADS * STAGING_BYTES;
        Geometry {
            shared_bytes,
            ..Geometry::covering((self.segments.count * WARP_THREADS).into(), EMIT_THREADS)
        }
    }
}
