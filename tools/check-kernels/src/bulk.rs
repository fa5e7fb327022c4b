//! Every function of `bitrev` for every word type, called by single threads. These kernels are too large to ship, so
//! `cargo xtask threads` builds them.

use bitrev_abi::{Arguments, Geometry, WARP_THREADS, kernels};

kernels! {
    bulk_u8(Trials<u8>);
    bulk_i8(Trials<i8>);
    bulk_u16(Trials<u16>);
    bulk_i16(Trials<i16>);
    bulk_u32(Trials<u32>);
    bulk_i32(Trials<i32>);
    bulk_u64(Trials<u64>);
    bulk_i64(Trials<i64>);
    bulk_u128(Trials<u128>);
    bulk_i128(Trials<i128>);
    bulk_usize(Trials<usize>);
    bulk_isize(Trials<isize>);
}

/// The words that each thread has.
pub const WORDS: usize = 48;
/// The bits of them that it views.
pub const BITS: usize = 8 * WORDS;
/// The checks that it makes.
pub const CHECKS: [&str; 5] =
    ["Bitmap", "msb_first", "brev_range", "a function of uninit, or its twin", "another function"];

/// One thread's input, room and results.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Trial<W> {
    /// The input.
    pub words: [W; WORDS],
    /// Room for results.
    pub scratch: [W; WORDS],
    /// The same.
    pub positions: [u32; BITS],
    /// The view's offset and length.
    pub view: [u32; 2],
    /// A number of elements, and a divisor of it that leaves a power of two.
    pub shape: [u32; 2],
    /// Each check that passes is set to 1.
    pub passed: [u32; CHECKS.len()],
}

/// One warp, with a trial for each thread.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Trials<W> {
    /// The first.
    pub trials: *mut Trial<W>,
}

impl<W: Copy> Arguments for Trials<W> {
    fn geometry(&self) -> Geometry {
        Geometry::covering(1, WARP_THREADS)
    }
}
