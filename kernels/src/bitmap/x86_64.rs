//! SSSE3 and AVX2.

use core::arch::x86_64::*;
use core::mem::transmute;

use super::decode::Widen;
use super::position::Position;
use super::queue::Section;
use super::vector::Scan;
use crate::simd::{Avx2, Ssse3};

impl Scan for Ssse3 {
    #[inline(always)]
    fn nonzero_words(self, section: &Section) -> u64 {
        let mut zero_words = 0;
        // SAFETY: the target has SSE2, and a section is aligned vectors.
        unsafe {
            for (index, [a, b, c, d, e, f, g, h]) in
                transmute::<&Section, &[[__m128i; 8]; 4]>(section).iter().copied().enumerate()
            {
                // Packing saturates, so a word shrinks to a byte that is zero only if the word was.
                let low = _mm_packs_epi32(_mm_packs_epi32(a, b), _mm_packs_epi32(c, d));
                let high = _mm_packs_epi32(_mm_packs_epi32(e, f), _mm_packs_epi32(g, h));
                let is_zero = _mm_cmpeq_epi8(_mm_packs_epi16(low, high), _mm_setzero_si128());
                zero_words |= (_mm_movemask_epi8(is_zero) as u64) << (16 * index);
            }
        }
        !zero_words
    }
}

/// Byte shuffles, 16 entries each, that zero-extend eight bytes to eight `P`.
const fn widening_shuffles<P>() -> [u8; 64] {
    // `pshufb` gives zero for this index.
    let mut shuffles = [0x80; 64];
    let mut byte = 0;
    while byte < 8 {
        shuffles[byte * size_of::<P>()] = byte as u8;
        byte += 1;
    }
    shuffles
}

impl Widen for Ssse3 {
    #[inline(always)]
    unsafe fn store_eight<P: Position>(self, indices: &[u8; 8], offset: u8, base: usize, to: *mut P) {
        // SAFETY: `self` proves the feature, and the stores cover eight positions.
        unsafe {
            let indices = _mm_add_epi8(_mm_loadl_epi64(indices.as_ptr().cast()), _mm_set1_epi8(offset as i8));
            let shuffles = const { &widening_shuffles::<P>() };
            for (index, shuffle) in shuffles.as_chunks::<16>().0[..size_of::<P>() / 2].iter().enumerate() {
                let wide = _mm_shuffle_epi8(indices, _mm_loadu_si128(shuffle.as_ptr().cast()));
                let positions = match P::WIDTH {
                    16 => _mm_add_epi16(wide, _mm_set1_epi16(base as i16)),
                    32 => _mm_add_epi32(wide, _mm_set1_epi32(base as i32)),
                    _ => _mm_add_epi64(wide, _mm_set1_epi64x(base as isize as i64)),
                };
                _mm_storeu_si128(to.cast::<__m128i>().add(index), positions);
            }
        }
    }
}

impl Scan for Avx2 {
    #[inline(always)]
    fn nonzero_words(self, section: &Section) -> u64 {
        let mut zero_words = 0;
        // SAFETY: `self` proves the feature, and a section is aligned vectors.
        unsafe {
            for (index, [a, b, c, d, e, f, g, h]) in
                transmute::<&Section, &[[__m256i; 8]; 2]>(section).iter().copied().enumerate()
            {
                // As for SSSE3, but the packs leave alternate pairs of words in each half of the vector.
                let low = _mm256_packs_epi32(_mm256_packs_epi32(a, b), _mm256_packs_epi32(c, d));
                let high = _mm256_packs_epi32(_mm256_packs_epi32(e, f), _mm256_packs_epi32(g, h));
                let pairs = _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packs_epi16(low, high));
                let interleave = _mm_setr_epi8(0, 1, 8, 9, 2, 3, 10, 11, 4, 5, 12, 13, 6, 7, 14, 15);
                let bytes = _mm256_shuffle_epi8(pairs, _mm256_broadcastsi128_si256(interleave));
                let is_zero = _mm256_cmpeq_epi8(bytes, _mm256_setzero_si256());
                zero_words |= u64::from(_mm256_movemask_epi8(is_zero) as u32) << (32 * index);
            }
        }
        !zero_words
    }
}

impl Widen for Avx2 {
    #[inline(always)]
    unsafe fn store_eight<P: Position>(self, indices: &[u8; 8], offset: u8, base: usize, to: *mut P) {
        // SAFETY: `self` proves the feature, and the stores cover eight positions.
        unsafe {
            let indices = _mm_add_epi8(_mm_loadl_epi64(indices.as_ptr().cast()), _mm_set1_epi8(offset as i8));
            match P::WIDTH {
                16 => _mm_storeu_si128(
                    to.cast(),
                    _mm_add_epi16(_mm_cvtepu8_epi16(indices), _mm_set1_epi16(base as i16)),
                ),
                32 => {
                    let base = _mm256_set1_epi32(base as i32);
                    _mm256_storeu_si256(to.cast(), _mm256_add_epi32(_mm256_cvtepu8_epi32(indices), base));
                }
                _ => {
                    let base = _mm256_set1_epi64x(base as isize as i64);
                    for (half, to) in [(indices, to), (_mm_srli_epi64::<32>(indices), to.add(4))] {
                        _mm256_storeu_si256(to.cast(), _mm256_add_epi64(_mm256_cvtepu8_epi64(half), base));
                    }
                }
            }
        }
    }
}
