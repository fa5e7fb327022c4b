//! A warp's part of a view.

use bitrev::popc;
use bitrev_abi::bitmap::{Segments, VECTOR_BITS};
use bitrev_abi::{VECTOR_BYTES, WARP_THREADS};
use bitrev_device::{Byte, Unit, Vector, global, lane};

/// A node of the tree has this many bits of children: one for each lane.
pub const FAN_BITS: u32 = bitrev::soft::ctz_u32(WARP_THREADS);

pub struct Segment {
    /// The view's vectors that come before it.
    pub start: u64,
    /// Its vectors.
    pub len: u32,
    /// This thread's first vector.
    address: u64,
}

/// Bits `from..to` at a global address.
#[derive(Clone, Copy)]
pub struct Edge {
    address: u64,
    pub from: u32,
    pub to: u32,
}

impl Segment {
    #[inline(always)]
    pub fn new(segments: &Segments, index: u32) -> Self {
        let start = u64::from(index) * u64::from(segments.vectors_each);
        let len = (segments.vectors - start).min(segments.vectors_each.into()) as u32;
        Self {
            start,
            len,
            address: global(segments.body) + (start + u64::from(lane())) * VECTOR_BYTES as u64,
        }
    }

    /// The vector that this thread takes when the warp takes those from `at`; zero past the end.
    #[inline(always)]
    pub unsafe fn load(&self, at: u32) -> Vector {
        if at + lane() < self.len {
            // SAFETY: the vector is in the caller's view.
            unsafe { Vector::load(self.address + u64::from(at) * VECTOR_BYTES as u64) }
        } else {
            Vector::default()
        }
    }
}

impl Edge {
    #[inline(always)]
    pub fn head(segments: &Segments) -> Self {
        let [from, to] = segments.head;
        Self { address: global(segments.body).wrapping_sub(VECTOR_BYTES as u64), from, to }
    }

    #[inline(always)]
    pub fn tail(segments: &Segments) -> Self {
        Self {
            address: global(segments.body) + segments.vectors * VECTOR_BYTES as u64,
            from: 0,
            to: segments.tail_bits,
        }
    }

    /// This thread's bits of the edge, and the number of the first. Only bytes that hold a bit of the view are
    /// read, since the others may not be the caller's.
    #[inline(always)]
    pub unsafe fn load(self) -> (u32, u32) {
        const LANE_BITS: u32 = VECTOR_BITS / WARP_THREADS;
        let first = lane() * LANE_BITS;
        let (from, to) = (self.from.max(first), self.to.min(first + LANE_BITS));
        if from >= to {
            return (0, from);
        }
        // SAFETY: the byte holds a bit of the caller's view.
        let Byte(byte) = unsafe { Byte::load(self.address + u64::from(from / 8)) };
        ((byte >> (from % 8)) & !(u32::MAX << (to - from)), from)
    }
}

#[inline(always)]
pub fn ones_in(Vector([a, b, c, d]): Vector) -> u32 {
    popc(a) + popc(b) + popc(c) + popc(d)
}
