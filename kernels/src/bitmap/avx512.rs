//! AVX-512, which compresses a word's bit indices in one instruction, and stores exactly as many as there are.

#![expect(clippy::incompatible_msrv, reason = "built only by compilers that have these intrinsics")]

use core::arch::x86_64::*;
use core::array;

use super::api::{Bitmap, Position};
use super::vector::{self, Batch, LINE_WORDS, Line, Unit};
use crate::cpu::Avx512;

#[target_feature(enable = "avx512f,avx512vl,avx512vpopcntdq,bmi1,bmi2,popcnt")]
pub(super) fn count_ones(bitmap: Bitmap<'_>) -> usize {
    vector::count_ones(bitmap)
}

#[target_feature(
    enable = "avx512f,avx512bw,avx512vl,avx512vbmi,avx512vbmi2,avx512vpopcntdq,bmi1,bmi2,popcnt"
)]
pub(super) fn positions_into<P: Position>(
    unit: Avx512,
    bitmap: Bitmap<'_>,
    output: &mut [P],
) -> Option<usize> {
    vector::positions_into(unit, bitmap, output)
}

impl Unit for Avx512 {
    const OVERSHOOT: usize = 0;

    #[inline(always)]
    fn pack(
        self,
        line: &Line,
        base: u64,
        words: &mut [u64; LINE_WORDS],
        bases: &mut [u64; LINE_WORDS],
    ) -> usize {
        // SAFETY: `self` proves the features, and each array is one vector.
        unsafe {
            let line = _mm512_load_si512(line.0.as_ptr().cast());
            let offsets = _mm512_setr_epi64(0, 64, 128, 192, 256, 320, 384, 448);
            let all_bases = _mm512_add_epi64(_mm512_set1_epi64(base as i64), offsets);
            let nonzero = _mm512_test_epi64_mask(line, line);
            // Compressing straight to memory is microcoded on Zen 4.
            _mm512_storeu_si512(words.as_mut_ptr().cast(), _mm512_mask_compress_epi64(line, nonzero, line));
            _mm512_storeu_si512(
                bases.as_mut_ptr().cast(),
                _mm512_mask_compress_epi64(all_bases, nonzero, all_bases),
            );
            nonzero.count_ones() as usize
        }
    }

    #[inline(always)]
    unsafe fn decode<P: Position>(self, batch: Batch<'_>, mut to: *mut P) -> *mut P {
        let lanes = size_of::<__m512i>() / size_of::<P>();
        // Storing as many vectors for every word as nearly any needs keeps the inner loop predictable.
        let usual_ones = (batch.density / 16 + 8).min(64);
        // SAFETY: `self` proves the features. Only the lanes that hold positions are stored.
        unsafe {
            let bit_indices =
                _mm512_loadu_si512(array::from_fn::<u8, 64, _>(|index| index as u8).as_ptr().cast());
            for (word, base) in batch.entries() {
                let ones = word.count_ones() as usize;
                let mut indices = _mm512_mask_compress_epi8(bit_indices, word, bit_indices);
                let mut filled = _bzhi_u64(u64::MAX, ones as u32);
                let mut done = 0;
                loop {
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
