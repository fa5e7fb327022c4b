//! The blocks for WebAssembly with `simd128`. On cached data they are about 1.6 times as fast as the portable ones.
//!
//! The intrinsics take integers, which must not hold padding, and there is no `asm!`. So the shuffles are moves between
//! arrays, which the compiler turns into one instruction each.

use core::arch::wasm32::v128;
use core::mem::{MaybeUninit, transmute};

use super::block::Quad;
use super::cell::{Cell, Stream, cells};
pub(super) use super::portable::{
    Block1, Block2, Block16, IS_BUILT, is_supported, prefetches_at_once, streams,
};
use super::vector::{Interleave, Square};
use crate::simd::Generic;

pub(super) type Cell16 = MaybeUninit<v128>;
pub(super) type Cell32 = (Cell16, Cell16);

pub(super) type Block4 = Quad<Square<Cell16, 4, 4>>;
pub(super) type Block8 = Quad<Quad<Square<Cell16, 8, 2>>>;

cells!(Generic: v128);

impl Stream for Cell16 {}

// SAFETY: each pair of shuffles is a permutation of the bytes.
unsafe impl Interleave for Cell16 {
    type Shuffles = Generic;
    const UNINIT: Self = Self::uninit();

    #[inline(always)]
    unsafe fn interleave(a: Self, b: Self, size: usize) -> (Self, Self) {
        type Words = [MaybeUninit<u32>; 4];
        // SAFETY: both types are any 16 bytes.
        unsafe {
            let ([a0, a1, a2, a3], [b0, b1, b2, b3]) =
                (transmute::<Self, Words>(a), transmute::<Self, Words>(b));
            let (low, high) = match size {
                4 => ([a0, b0, a1, b1], [a2, b2, a3, b3]),
                _ => ([a0, a1, b0, b1], [a2, a3, b2, b3]),
            };
            (transmute::<Words, Self>(low), transmute::<Words, Self>(high))
        }
    }
}
