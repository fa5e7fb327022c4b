//! AVX2's vectors, with AVX-512's count of leading zeros.

#![expect(clippy::incompatible_msrv, reason = "built only by compilers that have these intrinsics")]

use core::arch::x86_64::*;

use super::Op;
use super::vector::{self, Vector};
use crate::Word;

/// # Safety
///
/// As for [`vector::run`].
#[target_feature(enable = "avx512f,avx512vl,avx512cd")]
pub(super) unsafe fn run<O: Op, T: Word>(source: *const T, destination: *mut T, bytes: usize, streams: bool) {
    // SAFETY: the features are enabled here, and the caller vouches for the buffers.
    unsafe { vector::run::<O, T, Narrow>(source, destination, bytes, streams) }
}

#[derive(Clone, Copy)]
#[repr(transparent)]
struct Narrow(__m256i);

impl Vector for Narrow {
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

    /// One core of these processors writes faster through its caches than past them, if it asks for lines early.
    #[inline(always)]
    unsafe fn stream(self, to: *mut Self) {
        // SAFETY: a prefetch takes any address, and the caller vouches for `to`.
        unsafe {
            _mm_prefetch::<_MM_HINT_T0>(to.wrapping_byte_add(2048).cast());
            to.write(self);
        }
    }
}
