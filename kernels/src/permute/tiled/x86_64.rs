//! The blocks for AVX2. Instructions: Intel 64 and IA-32 Architectures Software Developer's Manual, volume 2.
//!
//! The shuffles are `asm!` on `MaybeUninit` operands, because the intrinsics take integers, which must not hold
//! padding and cannot hold pointers.

use core::arch::asm;
use core::arch::x86_64::{__m128i, __m256i, _mm_sfence};
use core::mem::{MaybeUninit, transmute};

use super::block::Quad;
use super::cell::{Cell, Stream, cells};
use super::vector::{Interleave, Square};
use crate::simd::{Avx2, Generic, Level};

pub(super) type Cell16 = MaybeUninit<__m128i>;
pub(super) type Cell32 = MaybeUninit<__m256i>;

// So many rows of 32 bytes would not fit the registers.
pub(super) type Block1 = Square<Cell16, 1, 16>;
pub(super) type Block2 = Square<Cell16, 2, 8>;
pub(super) type Block4 = Square<Cell32, 4, 8>;
pub(super) type Block8 = Quad<Square<Cell32, 8, 4>>;
pub(super) type Block16 = Quad<Square<Cell32, 16, 2>>;

pub(super) const IS_BUILT: bool = crate::simd::AVX2_IS_BUILT;

cells!(Generic: __m128i);
cells!(Avx2: __m256i);

/// AVX-512 takes the same blocks. The caches are the limit, and its own gained only a few percent on a Zen 4.
#[inline]
pub(super) fn is_supported(level: Level) -> bool {
    matches!(level, Level::Avx2(_) | Level::Avx512Vl(_) | Level::Avx512(_))
}

/// Whether a large destination is written faster past the caches. On Skylake servers it is not.
#[inline]
pub(super) fn streams(level: Level) -> bool {
    matches!(level, Level::Avx2(_) | Level::Avx512(_))
}

/// Whether the next tile is better prefetched all at once than while this one is moved. For elements of 32 bytes
/// that gains 25% on a Zen 5, and loses 10% to 20% on a Zen 3.
#[inline]
pub(super) fn prefetches_at_once(level: Level) -> bool {
    matches!(level, Level::Avx512(_))
}

impl Stream for Cell16 {}

impl Stream for Cell32 {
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

// SAFETY: each pair of shuffles is a permutation of the bytes.
unsafe impl Interleave for Cell16 {
    type Shuffles = Avx2;
    const UNINIT: Self = Self::uninit();

    #[inline]
    #[target_feature(enable = "avx2")]
    unsafe fn interleave(a: Self, b: Self, size: usize) -> (Self, Self) {
        match size {
            1 => shuffles!(xmm_reg, a, b, "vpunpcklbw {}, {}, {}", "vpunpckhbw {}, {}, {}"),
            _ => shuffles!(xmm_reg, a, b, "vpunpcklwd {}, {}, {}", "vpunpckhwd {}, {}, {}"),
        }
    }
}

// SAFETY: each pair of shuffles is a permutation of the bytes.
unsafe impl Interleave for Cell32 {
    type Shuffles = Avx2;
    const UNINIT: Self = Self::uninit();

    #[inline]
    #[target_feature(enable = "avx2")]
    unsafe fn interleave(a: Self, b: Self, size: usize) -> (Self, Self) {
        match size {
            4 => shuffles!(ymm_reg, a, b, "vpunpckldq {}, {}, {}", "vpunpckhdq {}, {}, {}"),
            8 => shuffles!(ymm_reg, a, b, "vpunpcklqdq {}, {}, {}", "vpunpckhqdq {}, {}, {}"),
            _ => shuffles!(ymm_reg, a, b, "vinserti128 {}, {}, {:x}, 1", "vperm2i128 {}, {}, {}, 0x31"),
        }
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    unsafe fn load_lanes(first: *const u8, last: *const u8) -> Self {
        // SAFETY: two lanes are a register, and the caller vouches for the addresses.
        unsafe { transmute([Cell16::load(first), Cell16::load(last)]) }
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    unsafe fn store_lanes(self, first: *mut u8, last: *mut u8) {
        // SAFETY: as above.
        unsafe {
            let lanes: [Cell16; 2] = transmute(self);
            lanes[0].store(first);
            lanes[1].store(last);
        }
    }
}
