//! The portable unit: integer registers only.

use core::mem::MaybeUninit;

use super::block::{Exact, Quad};
use super::unit::Unit;

pub(super) struct Portable;

impl Unit for Portable {
    type Cell16 = (MaybeUninit<u64>, MaybeUninit<u64>);
    type Cell32 = (Self::Cell16, Self::Cell16);

    type Block1 = Quad<Quad<Exact<MaybeUninit<u8>>>>;
    type Block2 = Quad<Quad<Exact<MaybeUninit<u16>>>>;
    type Block4 = Quad<Quad<Exact<MaybeUninit<u32>>>>;
    type Block8 = Quad<Quad<Exact<MaybeUninit<u64>>>>;
    type Block16 = Quad<Exact<Self::Cell16>>;
}
