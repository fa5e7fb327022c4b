//! SSSE3 and AVX2, and the choice among x86's vector units.

use core::arch::x86_64::*;

use super::api::{Bitmap, Position};
use super::generic;
use super::vector::{self, LINE_WORDS, Line, Unit};
use crate::cpu::{Avx2, Path, Ssse3};

#[inline]
pub(super) fn count_ones(path: Path, bitmap: Bitmap<'_>) -> usize {
    // SAFETY: a path proves its features.
    unsafe {
        match path {
            Path::Generic => generic::count_ones(bitmap),
            Path::Ssse3(_) => count_ones_ssse3(bitmap),
            Path::Avx2(_) => count_ones_avx2(bitmap),
            #[cfg(avx512_vectors)]
            Path::Avx512(_) => super::avx512::count_ones(bitmap),
        }
    }
}

#[inline]
pub(super) fn positions_into<P: Position>(path: Path, bitmap: Bitmap<'_>, output: &mut [P]) -> Option<usize> {
    // SAFETY: a path proves its features.
    unsafe {
        match path {
            Path::Generic => generic::positions_into(bitmap, output),
            Path::Ssse3(unit) => positions_into_ssse3(unit, bitmap, output),
            Path::Avx2(unit) => positions_into_avx2(unit, bitmap, output),
            #[cfg(avx512_vectors)]
            Path::Avx512(unit) => super::avx512::positions_into(unit, bitmap, output),
        }
    }
}

#[target_feature(enable = "ssse3")]
fn count_ones_ssse3(bitmap: Bitmap<'_>) -> usize {
    vector::count_ones(bitmap)
}

#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
fn count_ones_avx2(bitmap: Bitmap<'_>) -> usize {
    vector::count_ones(bitmap)
}

#[target_feature(enable = "ssse3")]
fn positions_into_ssse3<P: Position>(unit: Ssse3, bitmap: Bitmap<'_>, output: &mut [P]) -> Option<usize> {
    vector::positions_into(unit, bitmap, output)
}

#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
fn positions_into_avx2<P: Position>(unit: Avx2, bitmap: Bitmap<'_>, output: &mut [P]) -> Option<usize> {
    vector::positions_into(unit, bitmap, output)
}

impl Unit for Ssse3 {}

/// For each mask of the zero words among four, the 32-bit lanes of the other words.
static NONZERO_LANES: [[u32; 8]; 16] = {
    let mut table = [[0; 8]; 16];
    let mut zeros = 0;
    while zeros < table.len() {
        let (mut lane, mut slot) = (0, 0);
        while lane < 8 {
            if zeros & (1 << (lane / 2)) == 0 {
                table[zeros][slot] = lane;
                slot += 1;
            }
            lane += 1;
        }
        zeros += 1;
    }
    table
};

impl Unit for Avx2 {
    #[inline(always)]
    fn pack(
        self,
        line: &Line,
        base: u64,
        words: &mut [u64; LINE_WORDS],
        bases: &mut [u64; LINE_WORDS],
    ) -> usize {
        let mut len = 0;
        // SAFETY: `self` proves the features. The second half is stored from word 4 at the latest.
        unsafe {
            let mut half_bases =
                _mm256_add_epi64(_mm256_set1_epi64x(base as i64), _mm256_setr_epi64x(0, 64, 128, 192));
            for half in line.0.as_chunks::<4>().0 {
                let half = _mm256_loadu_si256(half.as_ptr().cast());
                let is_zero = _mm256_cmpeq_epi64(half, _mm256_setzero_si256());
                let zeros = _mm256_movemask_pd(_mm256_castsi256_pd(is_zero)) as usize;
                let lanes = _mm256_loadu_si256(NONZERO_LANES[zeros].as_ptr().cast());
                _mm256_storeu_si256(
                    words.as_mut_ptr().add(len).cast(),
                    _mm256_permutevar8x32_epi32(half, lanes),
                );
                _mm256_storeu_si256(
                    bases.as_mut_ptr().add(len).cast(),
                    _mm256_permutevar8x32_epi32(half_bases, lanes),
                );
                len += 4 - zeros.count_ones() as usize;
                half_bases = _mm256_add_epi64(half_bases, _mm256_set1_epi64x(256));
            }
        }
        len
    }
}
