//! The bitmap kernels. Each warp owns a segment of the bitmap.

use crate::{Arguments, BLOCK_THREADS, Geometry, VECTOR_BYTES, WARP_THREADS, kernels};

kernels! {
    bitmap_count(Count);
    bitmap_positions_u32(Emit<u32>);
    bitmap_positions_u64(Emit<u64>);
}

/// Bits that a warp scans in one round: a vector per thread.
pub const ROUND_BITS: u64 = WARP_THREADS as u64 * VECTOR_BYTES as u64 * 8;
/// Threads per block in the kernel that writes positions. Each warp needs 8 KiB of shared memory.
pub const EMIT_THREADS: u32 = 128;
/// `2^GROUP_BITS` segments also have their count summed as a group.
pub const GROUP_BITS: u32 = 8;

/// A view, cut into one segment per warp.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Segments {
    /// The vector that holds the view's first bit.
    pub base: *const u128,
    /// That bit, counted from `base`.
    pub first: u64,
    /// The bit after the view's last.
    pub end: u64,
    /// Rounds in a segment.
    pub rounds_each: u64,
}

impl Segments {
    /// How many there are.
    #[inline]
    pub fn count(&self) -> u64 {
        self.end.div_ceil(ROUND_BITS).div_ceil(self.rounds_each)
    }
}

/// Counts the set bits of each segment.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Count {
    /// The view.
    pub segments: Segments,
    /// Takes each segment's count, unless it is null.
    pub counts: *mut u64,
    /// Each count is added to `sums[segment >> group_bits]`.
    pub sums: *mut u64,
    /// See `sums`.
    pub group_bits: u32,
}

impl Arguments for Count {
    #[inline]
    fn geometry(&self) -> Geometry {
        Geometry::covering(self.segments.count() * u64::from(WARP_THREADS), BLOCK_THREADS)
    }
}

/// Writes positions, after a [`Count`] of the same segments in groups of `2^GROUP_BITS`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Emit<P> {
    /// The view.
    pub segments: Segments,
    /// As `Count` left them.
    pub counts: *const u64,
    /// As `Count` left them.
    pub sums: *const u64,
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
        Geometry::covering(self.segments.count() * u64::from(WARP_THREADS), EMIT_THREADS)
    }
}
