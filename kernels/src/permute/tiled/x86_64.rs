//! The AVX2 unit. Instructions: Intel 64 and IA-32 Architectures Software Developer's Manual, volume 2.
//!
//! The shuffles are `asm!` on `MaybeUninit` operands, because the intrinsics take integers, which must not hold
//! padding and cannot hold pointers.

use core::arch::asm;
use core::arch::x86_64::{__m128i, __m256i, _mm_sfence};
use core::mem::MaybeUninit;

use super::block::{Exact, Quad};
use super::bytes::{Cell, cells};
use super::kit::{Kit, Permutes, Stream};
use super::vector::{Interleave, Square};
use crate::simd::{self, Avx2};

pub(super) type Xmm = MaybeUninit<__m128i>;
pub(super) type Ymm = MaybeUninit<__m256i>;

// SAFETY: every processor has it.
unsafe impl Permutes for simd::Ssse3 {
    type As = simd::Generic;
}

// SAFETY: it is the same unit.
unsafe impl Permutes for Avx2 {
    type As = Self;
    const STREAMS: bool = true;
}

// SAFETY: the sizes are as named, and the instructions are those of the unit.
unsafe impl Kit for Avx2 {
    type Cell16 = Xmm;
    type Cell32 = Ymm;
    type Run = Ymm;

    // 32 rows of 32 bytes would not fit the registers.
    type Block1 = Square<Xmm, MaybeUninit<u8>, 16>;
    type Block2 = Square<Xmm, MaybeUninit<u16>, 8>;
    type Block4 = Square<Ymm, MaybeUninit<u32>, 8>;
    type NarrowBlock4 = Self::Block4;
    type Block8 = Quad<Square<Ymm, MaybeUninit<u64>, 4>>;
    type Block16 = Quad<Square<Ymm, Xmm, 2>>;
    type Block32 = Quad<Exact<Ymm>>;
}

cells!(Avx2: __m128i, __m256i);

impl Stream for Ymm {
    const BYPASSES_CACHES: bool = true;

    #[inline]
    #[target_feature(enable = "avx2")]
    unsafe fn stream(self, to: *mut u8) {
        debug_assert!(to.cast::<Self>().is_aligned());
        // SAFETY: the caller vouches for the address.
        unsafe { asm!("vmovntdq [{}], {}", in(reg) to, in(ymm_reg) self, options(nostack, preserves_flags)) }
    }

    #[inline(always)]
    fn finish() {
        // SAFETY: the target has SSE.
        unsafe { _mm_sfence() }
    }
}

/// The results of two shuffles of `$a` and `$b`.
macro_rules! shuffles {
    ($class:ident, $a:ident, $b:ident, $low:literal, $high:literal) => {
        (shuffles!($class, $a, $b, $low), shuffles!($class, $a, $b, $high))
    };
    ($class:ident, $a:ident, $b:ident, $instruction:literal) => {{
        let result: Self;
        // SAFETY: the instruction only moves bytes between registers.
        unsafe {
            asm!($instruction, lateout($class) result, in($class) $a, in($class) $b,
                options(pure, nomem, nostack, preserves_flags));
        }
        result
    }};
}
#[cfg(avx512_vectors)]
pub(super) use shuffles;

// SAFETY: each pair of shuffles is a permutation of the bytes.
unsafe impl Interleave for Xmm {
    const UNINIT: Self = Self::uninit();

    #[inline]
    #[target_feature(enable = "avx2")]
    unsafe fn interleave(a: Self, b: Self, grain: usize) -> (Self, Self) {
        match grain {
            1 => shuffles!(xmm_reg, a, b, "vpunpcklbw {}, {}, {}", "vpunpckhbw {}, {}, {}"),
            _ => shuffles!(xmm_reg, a, b, "vpunpcklwd {}, {}, {}", "vpunpckhwd {}, {}, {}"),
        }
    }
}

// SAFETY: each pair of shuffles is a permutation of the bytes.
unsafe impl Interleave for Ymm {
    const UNINIT: Self = Self::uninit();

    #[inline]
    #[target_feature(enable = "avx2")]
    unsafe fn interleave(a: Self, b: Self, grain: usize) -> (Self, Self) {
        match grain {
            4 => shuffles!(ymm_reg, a, b, "vpunpckldq {}, {}, {}", "vpunpckhdq {}, {}, {}"),
            8 => shuffles!(ymm_reg, a, b, "vpunpcklqdq {}, {}, {}", "vpunpckhqdq {}, {}, {}"),
            _ => shuffles!(ymm_reg, a, b, "vinserti128 {}, {}, {:x}, 1", "vperm2i128 {}, {}, {}, 0x31"),
        }
    }
}
