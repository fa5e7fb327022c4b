//! The permutation as most libraries write it, for `bitrev bench` to compare with.

use bitrev_abi::{Arguments, Geometry, kernels};

use crate::THREADS;

kernels! {
    naive_swap_4(NaiveSwap<[u32; 1]>);
    naive_swap_8(NaiveSwap<[u64; 1]>);
    naive_swap_16(NaiveSwap<[u128; 1]>);
    naive_swap_32(NaiveSwap<[u128; 2]>);
}

/// One thread per element.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct NaiveSwap<T> {
    /// What is permuted.
    pub data: *mut T,
    /// It has `2^bits` elements, which fill whole blocks.
    pub bits: u32,
}

impl<T: Copy> Arguments for NaiveSwap<T> {
    fn geometry(&self) -> Geometry {
        Geometry::covering(1 << self.bits, THREADS)
    }
}
