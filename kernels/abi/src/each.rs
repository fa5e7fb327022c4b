//! The element-wise kernels. Their names and parameters are public, and any launch shape is right.

use core::mem::offset_of;

use crate::{Arguments, BLOCK_THREADS, Geometry, MAX_BLOCKS, VECTOR_BYTES, kernels};

kernels! {
    bitrev_brev_each_u8(Each<u8>);
    bitrev_brev_each_u16(Each<u16>);
    bitrev_brev_each_u32(Each<u32>);
    bitrev_brev_each_u64(Each<u64>);
    bitrev_brev_each_u128(Each<u128>);
    bitrev_ctz_each_u8(Each<u8>);
    bitrev_ctz_each_u16(Each<u16>);
    bitrev_ctz_each_u32(Each<u32>);
    bitrev_ctz_each_u64(Each<u64>);
    bitrev_ctz_each_u128(Each<u128>);
}

/// Vectors that a thread loads before it stores any, to keep the memory system busy.
pub const VECTORS_PER_THREAD: usize = 4;

/// Two aligned slices, which are the same or do not overlap.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Each<T> {
    /// What is read.
    pub source: *const T,
    /// What is written.
    pub destination: *mut T,
    /// Elements in each.
    pub len: u64,
}

impl<T: Copy> Arguments for Each<T> {
    const PARAMETERS: &[usize] =
        &[offset_of!(Self, source), offset_of!(Self, destination), offset_of!(Self, len)];

    #[inline]
    fn geometry(&self) -> Geometry {
        let per_thread = VECTORS_PER_THREAD * VECTOR_BYTES / size_of::<T>();
        Geometry::covering(
            self.len.div_ceil(per_thread as u64).min(MAX_BLOCKS * BLOCK_THREADS as u64),
            BLOCK_THREADS,
        )
    }
}
