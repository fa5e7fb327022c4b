//! The AVX-512 units. A register holds a whole cache line.

use core::arch::asm;
use core::arch::x86_64::__m512i;
use core::mem::MaybeUninit;

use super::block::Quad;
use super::bytes::{Cell, cells};
use super::kit::{Kit, Permutes, Stream};
use super::vector::{Interleave, Square};
use super::x86_64::{Xmm, Ymm, shuffles};
use crate::simd::{Avx2, Avx512, Avx512Vl};

type Zmm = MaybeUninit<__m512i>;

// SAFETY: its features include those of AVX2.
unsafe impl Permutes for Avx512Vl {
    type As = Avx2;
}

// SAFETY: it is the same unit.
unsafe impl Permutes for Avx512 {
    type As = Self;
    const STREAMS: bool = true;
}

// SAFETY: the sizes are as named, and the unit includes AVX2.
unsafe impl Kit for Avx512 {
    type Cell16 = Xmm;
    type Cell32 = Ymm;
    type Run = Zmm;

    type Block1 = <Avx2 as Kit>::Block1;
    type Block2 = <Avx2 as Kit>::Block2;
    type Block4 = Square<Zmm, MaybeUninit<u32>, 16>;
    type NarrowBlock4 = <Avx2 as Kit>::Block4;
    type Block8 = Square<Zmm, MaybeUninit<u64>, 8>;
    type Block16 = Square<Zmm, Xmm, 4>;
    type Block32 = Quad<Square<Zmm, Ymm, 2>>;
}

cells!(Avx512: __m512i);

impl Stream for Zmm {
    const BYPASSES_CACHES: bool = true;

    #[inline]
    #[target_feature(enable = "avx512f")]
    unsafe fn stream(self, to: *mut u8) {
        debug_assert!(to.cast::<Self>().is_aligned());
        // SAFETY: the caller vouches for the address.
        unsafe { asm!("vmovntdq [{}], {}", in(reg) to, in(zmm_reg) self, options(nostack, preserves_flags)) }
    }

    #[inline(always)]
    fn finish() {
        Ymm::finish();
    }
}

// SAFETY: each pair of shuffles is a permutation of the bytes.
unsafe impl Interleave for Zmm {
    const UNINIT: Self = Self::uninit();

    #[inline]
    #[target_feature(enable = "avx512f")]
    unsafe fn interleave(a: Self, b: Self, grain: usize) -> (Self, Self) {
        match grain {
            4 => shuffles!(zmm_reg, a, b, "vpunpckldq {}, {}, {}", "vpunpckhdq {}, {}, {}"),
            8 => shuffles!(zmm_reg, a, b, "vpunpcklqdq {}, {}, {}", "vpunpckhqdq {}, {}, {}"),
            16 => shuffles!(zmm_reg, a, b, "vshufi64x2 {}, {}, {}, 0x88", "vshufi64x2 {}, {}, {}, 0xdd"),
            _ => shuffles!(zmm_reg, a, b, "vshufi64x2 {}, {}, {}, 0x44", "vshufi64x2 {}, {}, {}, 0xee"),
        }
    }
}
