//! Reads a part of a view.

use bitrev::popc;
use bitrev_abi::VECTOR_BYTES;
use bitrev_abi::bitmap::Segments;
use bitrev_device::{Byte, Unit, Vector, global};

/// A segment's whole vectors, as one of the threads that read them side by side sees them.
pub struct Segment {
    /// The view's vectors that come before it.
    pub start: u64,
    /// Its vectors.
    pub len: u32,
    /// This thread's first vector.
    address: u64,
    /// The vectors from that one on.
    left: i32,
}

/// Bits `from..to` of the vector at a global address.
#[derive(Clone, Copy)]
pub struct Edge {
    address: u64,
    pub from: u32,
    pub to: u32,
}

impl Segment {
    /// Up to `vectors` from the start of a segment, for the thread that takes vector `place` first.
    #[inline(always)]
    pub fn new(segments: &Segments, index: u32, vectors: u32, place: u32) -> Self {
        let start = u64::from(index) * u64::from(segments.vectors_each);
        let len = segments.vectors.saturating_sub(start).min(vectors.into()) as u32;
        let address = global(segments.body) + (start + u64::from(place)) * VECTOR_BYTES as u64;
        Self { start, len, address, left: len as i32 - place as i32 }
    }

    /// This thread's vector when the threads take those from `at + offset`; zeros past the end. A constant `offset`
    /// costs no machine instruction.
    #[inline(always)]
    pub unsafe fn load(&self, at: u32, offset: u32) -> Vector {
        let address = self.address + (u64::from(at) + u64::from(offset)) * VECTOR_BYTES as u64;
        // SAFETY: it is read only if it is in the caller's view.
        unsafe { Vector::load_or_zero(address, offset as i32, self.left - at as i32) }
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

    /// The edge's bits in one byte of the vector. A byte that has none is not read, since it may not be the caller's.
    #[inline(always)]
    pub unsafe fn byte(self, index: u32) -> u32 {
        let first = index * u8::BITS;
        let (from, to) = (self.from.max(first), self.to.min(first + u8::BITS));
        if from >= to {
            return 0;
        }
        // SAFETY: the byte holds a bit of the caller's view.
        let Byte(byte) = unsafe { Byte::load(self.address + u64::from(index)) };
        byte & ((1 << (to - first)) - (1 << (from - first)))
    }
}

#[inline(always)]
pub fn ones_in(Vector([a, b, c, d]): Vector) -> u32 {
    popc(a) + popc(b) + popc(c) + popc(d)
}
