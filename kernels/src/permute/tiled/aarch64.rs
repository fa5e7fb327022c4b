//! The blocks for NEON. Instructions: Arm Architecture Reference Manual for A-profile architecture, part C.
//!
//! The shuffles are `asm!` on `MaybeUninit` operands, because the intrinsics take integers, which must not hold
//! padding and cannot hold pointers.

use core::arch::aarch64::uint8x16_t;
use core::arch::asm;
use core::mem::MaybeUninit;

use super::block::{Exact, Quad};
use super::cell::{Cell, Stream, cells};
use super::vector::{Interleave, Square};
use crate::simd::{Generic, Level, Neon};

pub(super) type Cell16 = MaybeUninit<uint8x16_t>;
pub(super) type Cell32 = (Cell16, Cell16);

pub(super) type Block1 = Square<Cell16, 1, 16>;
pub(super) type Block2 = Square<Cell16, 2, 8>;
pub(super) type Block4 = Quad<Square<Cell16, 4, 4>>;
pub(super) type Block8 = Quad<Quad<Square<Cell16, 8, 2>>>;
pub(super) type Block16 = Quad<Quad<Exact<Cell16>>>;

pub(super) const IS_BUILT: bool = true;

cells!(Generic: uint8x16_t);

impl Stream for Cell16 {}

#[inline]
pub(super) fn is_supported(level: Level) -> bool {
    matches!(level, Level::Neon(_))
}

/// Arm's cores notice a stream of stores by themselves.
#[inline]
pub(super) fn streams(_: Level) -> bool {
    false
}

#[inline]
pub(super) fn prefetches_at_once(_: Level) -> bool {
    false
}

// SAFETY: each pair of shuffles is a permutation of the bytes.
unsafe impl Interleave for Cell16 {
    type Shuffles = Neon;
    const UNINIT: Self = Self::uninit();

    #[inline(always)]
    unsafe fn interleave(a: Self, b: Self, size: usize) -> (Self, Self) {
        macro_rules! zip {
            ($lanes:literal) => {
                (zip!("zip1", $lanes), zip!("zip2", $lanes))
            };
            ($instruction:literal, $lanes:literal) => {{
                let result: Self;
                // SAFETY: the instruction only moves bytes between registers.
                unsafe {
                    asm!(concat!($instruction, " {:v}.", $lanes, ", {:v}.", $lanes, ", {:v}.", $lanes),
                        lateout(vreg) result, in(vreg) a, in(vreg) b,
                        options(pure, nomem, nostack, preserves_flags));
                }
                result
            }};
        }
        match size {
            1 => zip!("16b"),
            2 => zip!("8h"),
            4 => zip!("4s"),
            _ => zip!("2d"),
        }
    }
}
