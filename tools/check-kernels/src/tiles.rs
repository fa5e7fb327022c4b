//! The permutation as a user writes it with `bitrev::gpu::Tiles`: load, barrier, store.

use core::mem::offset_of;

use bitrev::gpu::Tiles;
use bitrev_abi::{Arguments, Geometry, kernels};

kernels! {
    tiles_4(Permutation<u32>);
    tiles_8(Permutation<u64>);
    tiles_16(Permutation<u128>);
    tiles_32(Permutation<[u128; 2]>);
}

/// One launch of `Tiles`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Permutation<T> {
    /// What is read.
    pub source: *const T,
    /// What is written, which may be the same.
    pub destination: *mut T,
    /// Each has `2^bits` elements.
    pub bits: u32,
}

impl<T: Copy> Arguments for Permutation<T> {
    const PARAMETERS: &[usize] =
        &[offset_of!(Self, source), offset_of!(Self, destination), offset_of!(Self, bits)];

    fn geometry(&self) -> Geometry {
        geometry::<T>(self.bits)
    }
}

/// The launch for `2^bits` elements. Too many get a grid that the launcher refuses.
pub(crate) fn geometry<T>(bits: u32) -> Geometry {
    Geometry {
        blocks: Tiles::<T>::new(bits).map_or(u64::MAX, |tiles| tiles.blocks().into()),
        threads: Tiles::<T>::THREADS,
        shared_bytes: (Tiles::<T>::SHARED_LEN * size_of::<T>()) as u32,
    }
}
