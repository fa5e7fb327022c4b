//! The NEON unit. Instructions: Arm Architecture Reference Manual for A-profile architecture, part C.
//!
//! The shuffles are `asm!` on `MaybeUninit` operands, because the intrinsics take integers, which must not hold
//! padding and cannot hold pointers.

use core::arch::aarch64::uint8x16_t;
use core::arch::asm;
use core::mem::MaybeUninit;

use super::block::{Exact, Quad};
use super::bytes::{Cell, cells};
use super::kit::{Kit, Permutes};
use super::vector::{Interleave, Square};
use crate::simd::Neon;

type Register = MaybeUninit<uint8x16_t>;

// SAFETY: it is the same unit.
unsafe impl Permutes for Neon {
    #[cfg(not(miri))]
    type As = Self;
    // Miri cannot run `asm!`.
    #[cfg(miri)]
    type As = crate::simd::Generic;
}

// SAFETY: the sizes are as named, and the instructions are those of the unit.
unsafe impl Kit for Neon {
    type Cell16 = Register;
    type Cell32 = (Register, Register);
    type Run = Self::Cell32;

    type Block1 = Square<Register, MaybeUninit<u8>, 16>;
    type Block2 = Square<Register, MaybeUninit<u16>, 8>;
    type Block4 = Square<Register, MaybeUninit<u32>, 4>;
    type NarrowBlock4 = Self::Block4;
    type Block8 = Quad<Square<Register, MaybeUninit<u64>, 2>>;
    type Block16 = Quad<Quad<Exact<Register>>>;
    type Block32 = Quad<Exact<Self::Cell32>>;
}

cells!(Neon: uint8x16_t);

// SAFETY: each pair of shuffles is a permutation of the bytes.
unsafe impl Interleave for Register {
    const UNINIT: Self = Self::uninit();

    #[inline(always)]
    unsafe fn interleave(a: Self, b: Self, grain: usize) -> (Self, Self) {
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
        match grain {
            1 => zip!("16b"),
            2 => zip!("8h"),
            4 => zip!("4s"),
            _ => zip!("2d"),
        }
    }
}
