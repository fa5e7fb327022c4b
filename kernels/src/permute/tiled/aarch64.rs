//! The NEON unit. Instructions: Arm Architecture Reference Manual for A-profile architecture, part C.
//!
//! The shuffles are `asm!` on `MaybeUninit` operands, because the intrinsics take integers, which must not hold
//! padding and cannot hold pointers.

use core::arch::aarch64::uint8x16_t;
use core::arch::asm;
use core::mem::MaybeUninit;

use super::block::{Exact, Quad};
use super::bytes::Cell;
use super::unit::Unit;
use super::vector::{Square, Vector};

type Register = MaybeUninit<uint8x16_t>;

pub(super) struct Neon;

impl Unit for Neon {
    type Cell16 = Register;
    type Cell32 = (Register, Register);

    type Block1 = Square<Register, MaybeUninit<u8>, 16>;
    type Block2 = Square<Register, MaybeUninit<u16>, 8>;
    type Block4 = Square<Register, MaybeUninit<u32>, 4>;
    type Block8 = Quad<Square<Register, MaybeUninit<u64>, 2>>;
    type Block16 = Quad<Quad<Exact<Register>>>;
}

#[inline(always)]
pub(super) fn prefetch_line(address: *const u8) {
    // SAFETY: a prefetch takes any address and changes nothing.
    unsafe { asm!("prfm pldl2keep, [{}]", in(reg) address, options(readonly, nostack, preserves_flags)) }
}

// SAFETY: `MaybeUninit` keeps every byte of a type without padding.
unsafe impl Cell for Register {}

impl Vector for Register {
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
