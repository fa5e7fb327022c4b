//! The kernels that run the conformance suite. There is one per width: `usize` and the signed types compile to
//! the same code.

use core::mem::offset_of;

use bitrev_abi::{Arguments, Geometry, kernels};
use bitrev_conformance::opencl::LaneOp;
use bitrev_conformance::scalar::Op;

use crate::THREADS;

kernels! {
    check_brev_32(SelfCheck<u32>);
    check_brev_64(SelfCheck<u64>);
    check_scalar_u8(Scalars<u8>);
    check_scalar_u16(Scalars<u16>);
    check_scalar_u32(Scalars<u32>);
    check_scalar_u64(Scalars<u64>);
    check_scalar_u128(Scalars<u128>);
    check_lanes_u8(Lanes<u8>);
    check_lanes_u16(Lanes<u16>);
    check_lanes_u32(Lanes<u32>);
    check_lanes_u64(Lanes<u64>);
}

/// One thread reverses the first of each pair, and traps unless that gives the second.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct SelfCheck<T> {
    /// All of `bitrev_conformance::vectors::cases`.
    pub cases: *const [T; 2],
    /// Takes their number.
    pub passed: *mut u32,
}

impl<T: Copy> Arguments for SelfCheck<T> {
    const PARAMETERS: &[usize] = &[offset_of!(Self, cases), offset_of!(Self, passed)];

    fn geometry(&self) -> Geometry {
        Geometry::covering(1, 1)
    }
}

/// One thread per case.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Scalars<T> {
    /// The first argument of each case.
    pub inputs: *const T,
    /// The second.
    pub bits: *const u32,
    /// Takes each result.
    pub results: *mut T,
    /// Takes whether it is `Some`.
    pub present: *mut u8,
    /// Elements in each buffer.
    pub len: u64,
    /// The function.
    pub op: Op,
}

impl<T: Copy> Arguments for Scalars<T> {
    fn geometry(&self) -> Geometry {
        Geometry::covering(self.len, THREADS)
    }
}

/// One thread per vector.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Lanes<T> {
    /// The lanes of all vectors.
    pub inputs: *const T,
    /// Takes as many results.
    pub results: *mut T,
    /// How many vectors there are.
    pub vectors: u64,
    /// Lanes in each.
    pub lanes: u32,
    /// The function.
    pub op: LaneOp,
}

impl<T: Copy> Arguments for Lanes<T> {
    fn geometry(&self) -> Geometry {
        Geometry::covering(self.vectors, THREADS)
    }
}
