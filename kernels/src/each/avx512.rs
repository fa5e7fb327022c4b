//! AVX-512 with GFNI, which reverses a byte's bits and counts set bits in one instruction each.

use core::arch::x86_64::*;
use core::mem::transmute;

use super::vector::{Lanes, Vectors, byte_reversal};
use crate::Word;
use crate::simd::{Avx512, Ssse3};

/// The bit matrix that maps bit `i` of a byte to bit `7 - i`.
const REVERSAL_MATRIX: u64 = 0x8040_2010_0804_0201;

// SAFETY: the lanes use only features of the unit, which includes SSSE3.
unsafe impl Vectors for Avx512 {
    type Widest = __m512i;
    type Narrow = Ssse3;
}

impl Lanes for __m512i {
    #[inline(always)]
    unsafe fn brev<T: Word>(self) -> Self {
        // SAFETY: the caller vouches for the instructions, and any 64 bytes are a vector.
        unsafe {
            let bytes = _mm512_gf2p8affine_epi64_epi8::<0>(self, _mm512_set1_epi64(REVERSAL_MATRIX as i64));
            _mm512_shuffle_epi8(bytes, transmute::<[[u8; 16]; 4], Self>(const { [byte_reversal::<T>(); 4] }))
        }
    }

    #[inline(always)]
    unsafe fn ctz<T: Word>(self) -> Self {
        // SAFETY: the caller vouches for the instructions.
        unsafe {
            // `!x & (x - 1)` has a set bit for each trailing zero.
            let minus_one = _mm512_set1_epi8(-1);
            match T::WIDTH {
                8 => _mm512_popcnt_epi8(_mm512_andnot_si512(self, _mm512_add_epi8(self, minus_one))),
                16 => _mm512_popcnt_epi16(_mm512_andnot_si512(self, _mm512_add_epi16(self, minus_one))),
                32 => _mm512_popcnt_epi32(_mm512_andnot_si512(self, _mm512_add_epi32(self, minus_one))),
                64 => _mm512_popcnt_epi64(_mm512_andnot_si512(self, _mm512_add_epi64(self, minus_one))),
                _ => {
                    const LOW_HALVES: __mmask8 = 0x55;
                    let halves = self.ctz::<u64>();
                    let low_is_zero = _mm512_testn_epi64_mask(self, self);
                    let high = _mm512_maskz_unpackhi_epi64(low_is_zero, halves, halves);
                    _mm512_maskz_add_epi64(LOW_HALVES, halves, high)
                }
            }
        }
    }

    #[inline(always)]
    unsafe fn brev_whole(self) -> Self {
        // SAFETY: the caller vouches for the instructions.
        unsafe {
            let lanes = self.brev::<u128>();
            _mm512_shuffle_i64x2::<0b00_01_10_11>(lanes, lanes)
        }
    }

    #[inline(always)]
    unsafe fn join(self, down: u32, other: Self, up: u32) -> Self {
        // SAFETY: the caller vouches for the instructions.
        unsafe {
            _mm512_or_si512(
                _mm512_srlv_epi64(self, _mm512_set1_epi64(down.into())),
                _mm512_sllv_epi64(other, _mm512_set1_epi64(up.into())),
            )
        }
    }

    #[inline(always)]
    unsafe fn stream(self, to: *mut Self) {
        // SAFETY: the caller vouches for the instruction and the address.
        unsafe { _mm512_stream_si512(to, self) }
    }

    #[inline(always)]
    unsafe fn finish_streaming() {
        // SAFETY: the target has SSE.
        unsafe { _mm_sfence() }
    }
}
