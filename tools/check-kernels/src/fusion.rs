//! The start of a low-degree extension, for `bitrev bench`: pad, scale and permute in one kernel, and the first two
//! steps as kernels of their own. The field is BabyBear, and a product is divided by 2^32, as Montgomery's is.

use core::mem::offset_of;

use bitrev_abi::{Arguments, BLOCK_THREADS, Geometry, kernels};

/// The field's prime.
pub const MODULUS: u32 = (15 << 27) + 1;

kernels! {
    fused_spread(Spread);
    apart_pad(Pad);
    apart_scale(Scale);
}

/// All three steps.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Spread {
    /// `len` coefficients.
    pub source: *const u32,
    /// What each is multiplied by, below the modulus.
    pub factors: *const u32,
    /// Takes `2^bits` results.
    pub destination: *mut u32,
    /// At most `2^bits`.
    pub len: usize,
    /// See above.
    pub bits: u32,
}

impl Arguments for Spread {
    const PARAMETERS: &[usize] = &[
        offset_of!(Self, source),
        offset_of!(Self, factors),
        offset_of!(Self, destination),
        offset_of!(Self, len),
        offset_of!(Self, bits),
    ];

    fn geometry(&self) -> Geometry {
        crate::tiles::geometry::<u32>(self.bits)
    }
}

/// Copies, and fills up with zeros. A thread moves 16 aligned bytes, and the lengths count those.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Pad {
    /// What is read.
    pub source: *const u32,
    /// What is written.
    pub destination: *mut u32,
    /// The length of the source.
    pub vectors: u64,
    /// The length of the destination.
    pub padded_vectors: u64,
}

impl Arguments for Pad {
    fn geometry(&self) -> Geometry {
        Geometry::covering(self.padded_vectors, BLOCK_THREADS)
    }
}

/// Multiplies in place, 16 aligned bytes in each thread.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Scale {
    /// The coefficients, without their padding.
    pub data: *mut u32,
    /// As for [`Spread`].
    pub factors: *const u32,
    /// The length of each.
    pub vectors: u64,
}

impl Arguments for Scale {
    fn geometry(&self) -> Geometry {
        Geometry::covering(self.vectors, BLOCK_THREADS)
    }
}
