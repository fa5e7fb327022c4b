//! The portable unit: integer registers only.

use core::mem::MaybeUninit;

use super::block::{Exact, Quad};
use super::bytes::Cell;
use super::kit::{Kit, Permutes, Stream};
use crate::simd::Generic;

// SAFETY: it is the same unit.
unsafe impl Permutes for Generic {
    type As = Self;
}

// SAFETY: the sizes are as named, and the instructions are those of the unit.
unsafe impl Kit for Generic {
    type Cell16 = (MaybeUninit<u64>, MaybeUninit<u64>);
    type Cell32 = (Self::Cell16, Self::Cell16);
    type Run = Self::Cell32;

    type Block1 = Quad<Quad<Exact<MaybeUninit<u8>>>>;
    type Block2 = Quad<Quad<Exact<MaybeUninit<u16>>>>;
    type Block4 = Quad<Quad<Exact<MaybeUninit<u32>>>>;
    type NarrowBlock4 = Self::Block4;
    type Block8 = Quad<Quad<Exact<MaybeUninit<u64>>>>;
    type Block16 = Quad<Exact<Self::Cell16>>;
    type Block32 = Quad<Exact<Self::Cell32>>;
}

impl<C: Cell> Stream for (C, C) {}
