//! AVX-512, which compresses a word's bit indices in one instruction, and stores exactly as many as there are.

#![expect(clippy::incompatible_msrv, reason = "built only by compilers that have these intrinsics")]

use core::arch::x86_64::*;
use core::array;
use core::mem::transmute;

use super::position::Position;
use super::queue::{Batch, Decode, Section, prefetch_output};
use super::run::Bitmaps;
use super::vector::Scan;
use super::view::Bitmap;
use crate::Word;
use crate::simd::{Avx2, Avx512, Avx512Vl};

/// With its own features enabled, the compiler would use 512-bit vectors.
impl Bitmaps for Avx512Vl {
    #[inline]
    fn count_ones<W: Word>(self, bitmap: Bitmap<'_, W>) -> usize {
        Avx2::from(self).count_ones(bitmap)
    }

    #[inline]
    fn positions_into<W: Word, P: Position>(self, bitmap: Bitmap<'_, W>, output: &mut [P]) -> Option<usize> {
        Avx2::from(self).positions_into(bitmap, output)
    }
}

impl Scan for Avx512 {
    #[inline(always)]
    fn nonzero_words(self, section: &Section) -> u64 {
        // SAFETY: `self` proves the features, and a section is aligned vectors.
        unsafe {
            let [a, b, c, d, e, f, g, h] = *transmute::<&Section, &[__m512i; 8]>(section);
            // Packing saturates, so a word shrinks to a byte that is zero only if the word was.
            let low = _mm512_packs_epi32(_mm512_packs_epi32(a, b), _mm512_packs_epi32(c, d));
            let high = _mm512_packs_epi32(_mm512_packs_epi32(e, f), _mm512_packs_epi32(g, h));
            // It leaves every fourth pair of words in each quarter of the vector.
            let order =
                transmute::<[u16; 32], __m512i>(array::from_fn(|pair| (pair % 4 * 8 + pair / 4) as u16));
            let bytes = _mm512_permutexvar_epi16(order, _mm512_packs_epi16(low, high));
            _mm512_test_epi8_mask(bytes, bytes)
        }
    }
}

// SAFETY: the masks store exactly the positions.
unsafe impl Decode for Avx512 {
    const OVERSHOOT: usize = 0;

    #[inline(always)]
    unsafe fn decode<P: Position>(self, batch: Batch<'_>, mut to: *mut P) -> *mut P {
        let lanes = size_of::<__m512i>() / size_of::<P>();
        // Storing as many vectors for every word as nearly any needs keeps the inner loop predictable.
        let usual_ones = (batch.density / 16 + 8).min(64);
        // SAFETY: `self` proves the features. Only the lanes that hold positions are stored.
        unsafe {
            let bit_indices =
                _mm512_loadu_si512(array::from_fn::<u8, 64, _>(|index| index as u8).as_ptr().cast());
            for (&word, base) in batch.entries() {
                let ones = word.count_ones() as usize;
                let mut indices = _mm512_mask_compress_epi8(bit_indices, word, bit_indices);
                let mut filled = _bzhi_u64(u64::MAX, ones as u32);
                let mut done = 0;
                loop {
                    // Masked stores to lines that are not cached run at less than half the speed.
                    prefetch_output(to.wrapping_add(done), 1);
                    indices = store_lowest(indices, base, filled, to.wrapping_add(done));
                    filled >>= lanes;
                    done += lanes;
                    if done >= ones.max(usual_ones) {
                        break;
                    }
                }
                to = to.add(ones);
            }
        }
        to
    }
}

/// Adds `base` to the lowest vector's worth of `indices`, and stores the lanes in `filled`. Gives the other indices.
#[inline(always)]
unsafe fn store_lowest<P: Position>(indices: __m512i, base: usize, filled: u64, to: *mut P) -> __m512i {
    // SAFETY: the caller vouches for the features, and for the memory of the lanes in `filled`.
    unsafe {
        match P::WIDTH {
            16 => {
                let wide = _mm512_cvtepu8_epi16(_mm512_castsi512_si256(indices));
                _mm512_mask_storeu_epi16(
                    to.cast(),
                    filled as _,
                    _mm512_add_epi16(wide, _mm512_set1_epi16(base as _)),
                );
                _mm512_alignr_epi64::<4>(indices, indices)
            }
            32 => {
                let wide = _mm512_cvtepu8_epi32(_mm512_castsi512_si128(indices));
                _mm512_mask_storeu_epi32(
                    to.cast(),
                    filled as _,
                    _mm512_add_epi32(wide, _mm512_set1_epi32(base as _)),
                );
                _mm512_alignr_epi64::<2>(indices, indices)
            }
            _ => {
                let wide = _mm512_cvtepu8_epi64(_mm512_castsi512_si128(indices));
                let base = _mm512_set1_epi64(base as isize as _);
                _mm512_mask_storeu_epi64(to.cast(), filled as _, _mm512_add_epi64(wide, base));
                _mm512_alignr_epi64::<1>(indices, indices)
            }
        }
    }
}
