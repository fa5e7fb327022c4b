//! AVX2's vectors, with AVX-512's count of leading zeros.

use core::arch::x86_64::*;

use super::vector::{Lanes, Vectors};
use crate::Word;
use crate::simd::{Avx512Vl, Ssse3, prefetch};

// SAFETY: the lanes use only features of the unit, which includes SSSE3.
unsafe impl Vectors for Avx512Vl {
    type Widest = Counting;
    type Narrow = Ssse3;
}

#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Counting(__m256i);

impl Lanes for Counting {
    #[inline(always)]
    unsafe fn brev<T: Word>(self) -> Self {
        // SAFETY: the caller vouches for the instructions.
        Self(unsafe { self.0.brev::<T>() })
    }

    #[inline(always)]
    unsafe fn ctz<T: Word>(self) -> Self {
        let Self(x) = self;
        // SAFETY: the caller vouches for the instructions.
        Self(unsafe {
            // `!x & (x - 1)` has a set bit for each trailing zero, and leading zeros for the rest.
            let minus_one = _mm256_set1_epi8(-1);
            match T::WIDTH {
                32 => {
                    let rest = _mm256_lzcnt_epi32(_mm256_andnot_si256(x, _mm256_add_epi32(x, minus_one)));
                    _mm256_sub_epi32(_mm256_set1_epi32(32), rest)
                }
                64 => {
                    let rest = _mm256_lzcnt_epi64(_mm256_andnot_si256(x, _mm256_add_epi64(x, minus_one)));
                    _mm256_sub_epi64(_mm256_set1_epi64x(64), rest)
                }
                _ => x.ctz::<T>(),
            }
        })
    }

    #[inline(always)]
    unsafe fn brev_whole(self) -> Self {
        // SAFETY: the caller vouches for the instructions.
        unsafe { Self(self.0.brev_whole()) }
    }

    #[inline(always)]
    unsafe fn join(self, down: u32, other: Self, up: u32) -> Self {
        // SAFETY: the caller vouches for the instructions.
        unsafe { Self(self.0.join(down, other.0, up)) }
    }

    /// One core of these processors writes faster through its caches than past them, if it asks for lines early.
    #[inline(always)]
    unsafe fn stream(self, to: *mut Self) {
        prefetch::near(to.wrapping_byte_add(2048));
        // SAFETY: the caller vouches for `to`.
        unsafe { to.write(self) }
    }
}
