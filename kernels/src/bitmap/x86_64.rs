//! SSSE3 and AVX2.

use core::arch::asm;
use core::arch::x86_64::*;
use core::mem::transmute;

use super::decode::Widen;
use super::position::Position;
use super::section::{LINE_CHUNKS, Scan};
use super::squeeze::{BIT_NUMBERS, Squeeze, by_shuffles, selections};
use crate::Word;
use crate::each::Lanes;
use crate::simd::{Avx2, Ssse3};

/// [`Scan::reverse_lanes`].
///
/// # Safety
///
/// The processor has SSSE3.
#[inline(always)]
unsafe fn reverse_lanes<W: Word>(bits: u64) -> u64 {
    // SAFETY: the caller's condition.
    unsafe { _mm_cvtsi128_si64(_mm_set1_epi64x(bits as i64).brev::<W>()) as u64 }
}

impl Scan for Ssse3 {
    #[inline(always)]
    fn nonzero(self, line: [usize; LINE_CHUNKS]) -> u8 {
        // SAFETY: the target has SSE2, and any bytes are vectors.
        unsafe {
            let [a, b, c, d] = transmute::<[usize; LINE_CHUNKS], [__m128i; 4]>(line);
            // Packing saturates, so a chunk shrinks to a byte that is zero only if the chunk was.
            let halves = _mm_packs_epi32(_mm_packs_epi32(a, b), _mm_packs_epi32(c, d));
            !_mm_movemask_epi8(_mm_cmpeq_epi8(_mm_packs_epi16(halves, halves), _mm_setzero_si128())) as u8
        }
    }

    #[inline(always)]
    fn reverse_lanes<W: Word>(self, bits: u64) -> u64 {
        // SAFETY: `self` proves the feature.
        unsafe { reverse_lanes::<W>(bits) }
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
    unsafe fn store_eight<P: Position>(self, indices: &[u8; 8], offset: u8, base: P, to: *mut P) {
        let base = base.low_usize();
        // SAFETY: `self` proves the feature, and the stores cover eight positions.
        unsafe {
            let indices = _mm_add_epi8(_mm_loadl_epi64(indices.as_ptr().cast()), _mm_set1_epi8(offset as i8));
            let shuffles = const { &widening_shuffles::<P>() };
            for (index, shuffle) in shuffles.as_chunks::<16>().0[..size_of::<P>() / 2].iter().enumerate() {
                let wide = _mm_shuffle_epi8(indices, _mm_loadu_si128(shuffle.as_ptr().cast()));
                let positions = match P::WIDTH {
                    16 => _mm_add_epi16(wide, _mm_set1_epi16(base as i16)),
                    32 => _mm_add_epi32(wide, _mm_set1_epi32(base as i32)),
                    _ => _mm_add_epi64(wide, _mm_set1_epi64x(base as i64)),
                };
                _mm_storeu_si128(to.cast::<__m128i>().add(index), positions);
            }
        }
    }
}

impl Scan for Avx2 {
    #[inline(always)]
    fn nonzero(self, line: [usize; LINE_CHUNKS]) -> u8 {
        // SAFETY: `self` proves the feature, and any bytes are vectors.
        unsafe {
            let [low, high] = transmute::<[usize; LINE_CHUNKS], [__m256i; 2]>(line);
            // As for SSSE3, but the pack leaves alternate pairs of chunks in each half of the vector.
            let halves = _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packs_epi32(low, high));
            !_mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpeq_epi32(halves, _mm256_setzero_si256()))) as u8
        }
    }

    #[inline(always)]
    fn nonzero_section(self, line: impl Fn(usize) -> [usize; LINE_CHUNKS]) -> u64 {
        let mut zero_chunks = 0;
        for half in 0..2 {
            let lines = [line(4 * half), line(4 * half + 1), line(4 * half + 2), line(4 * half + 3)];
            // SAFETY: `self` proves the feature, and any bytes are vectors.
            unsafe {
                let [a, b, c, d, e, f, g, h] = transmute::<[[usize; LINE_CHUNKS]; 4], [__m256i; 8]>(lines);
                let low = _mm256_packs_epi32(_mm256_packs_epi32(a, b), _mm256_packs_epi32(c, d));
                let high = _mm256_packs_epi32(_mm256_packs_epi32(e, f), _mm256_packs_epi32(g, h));
                let pairs = _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packs_epi16(low, high));
                let interleave = _mm_setr_epi8(0, 1, 8, 9, 2, 3, 10, 11, 4, 5, 12, 13, 6, 7, 14, 15);
                let bytes = _mm256_shuffle_epi8(pairs, _mm256_broadcastsi128_si256(interleave));
                let is_zero = _mm256_cmpeq_epi8(bytes, _mm256_setzero_si256());
                zero_chunks |= u64::from(_mm256_movemask_epi8(is_zero) as u32) << (32 * half);
            }
        }
        !zero_chunks
    }

    #[inline(always)]
    fn reverse_lanes<W: Word>(self, bits: u64) -> u64 {
        // SAFETY: `self` proves the feature.
        unsafe { reverse_lanes::<W>(bits) }
    }
}

impl Widen for Avx2 {
    #[inline(always)]
    unsafe fn store_eight<P: Position>(self, indices: &[u8; 8], offset: u8, base: P, to: *mut P) {
        let base = base.low_usize();
        // SAFETY: `self` proves the feature, and the stores cover eight positions.
        unsafe {
            // Added to the base, each offset would get a broadcast of its own.
            let indices = _mm_add_epi8(_mm_loadl_epi64(indices.as_ptr().cast()), _mm_set1_epi8(offset as i8));
            match P::WIDTH {
                16 => _mm_storeu_si128(
                    to.cast(),
                    _mm_add_epi16(_mm_cvtepu8_epi16(indices), _mm_set1_epi16(base as i16)),
                ),
                32 => _mm256_storeu_si256(
                    to.cast(),
                    _mm256_add_epi32(_mm256_cvtepu8_epi32(indices), _mm256_set1_epi32(base as i32)),
                ),
                _ => {
                    for (half, to) in [(indices, to), (_mm_srli_epi64::<32>(indices), to.add(4))] {
                        let positions =
                            _mm256_add_epi64(_mm256_cvtepu8_epi64(half), _mm256_set1_epi64x(base as i64));
                        _mm256_storeu_si256(to.cast(), positions);
                    }
                }
            }
        }
    }
}

/// One instruction for each line: from `[{from}]` by `[{offsets}]` to `[{to}]`, in the registers `{a}` and `{b}`.
macro_rules! shuffle {
    ($class:ident, $offsets:expr, $from:expr, $to:expr, $($line:literal),+) => {
        asm!($($line,)+ offsets = in(reg) $offsets, from = in(reg) $from, to = in(reg) $to, a = out($class) _,
            b = out($class) _, options(nostack, preserves_flags))
    };
}

impl Squeeze for Ssse3 {
    #[inline(always)]
    unsafe fn shuffle<const BYTES: usize>(self, offsets: &[u8; BYTES], from: *const u8, to: *mut u8) {
        // SAFETY: `self` proves the feature, and the caller vouches for the bytes.
        unsafe {
            if BYTES == 8 {
                shuffle!(
                    xmm_reg,
                    offsets,
                    from,
                    to,
                    "movq {a}, [{from}]",
                    "movq {b}, [{offsets}]",
                    "pshufb {a}, {b}",
                    "movq [{to}], {a}"
                );
            } else {
                shuffle!(
                    xmm_reg,
                    offsets,
                    from,
                    to,
                    "movdqu {a}, [{from}]",
                    "movdqu {b}, [{offsets}]",
                    "pshufb {a}, {b}",
                    "movdqu [{to}], {a}"
                );
            }
        }
    }
}

impl Squeeze for Avx2 {
    #[inline(always)]
    fn ones_in(self, byte: u8) -> usize {
        u64::from(byte).count_ones() as usize
    }

    #[inline(always)]
    unsafe fn shuffle<const BYTES: usize>(self, offsets: &[u8; BYTES], from: *const u8, to: *mut u8) {
        // SAFETY: `self` proves the feature, and the caller vouches for the bytes.
        unsafe {
            if BYTES == 8 {
                shuffle!(
                    xmm_reg,
                    offsets,
                    from,
                    to,
                    "vmovq {a}, [{from}]",
                    "vmovq {b}, [{offsets}]",
                    "vpshufb {a}, {a}, {b}",
                    "vmovq [{to}], {a}"
                );
            } else {
                shuffle!(
                    xmm_reg,
                    offsets,
                    from,
                    to,
                    "vmovdqu {a}, [{from}]",
                    "vpshufb {b}, {a}, [{offsets}]",
                    "vmovdqu [{to}], {b}"
                );
            }
        }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    unsafe fn squeeze_eight<T>(self, byte: u8, from: *const T, to: *mut T) {
        const OF_FOUR: &[[u8; 8]; 16] = &selections();
        let (all, low, high) = (usize::from(byte), usize::from(byte % 16), usize::from(byte / 16));
        // SAFETY: `self` proves the feature. Each vector lies within the eight values, and starts no later in the output.
        unsafe {
            match size_of::<T>() {
                4 => shuffle_words(&BIT_NUMBERS[all], from.cast(), to.cast()),
                8 => {
                    shuffle_words(&OF_FOUR[low], from.cast(), to.cast());
                    shuffle_words(&OF_FOUR[high], from.add(4).cast(), to.add(self.ones_in(byte % 16)).cast());
                }
                _ => by_shuffles(self, byte, from, to),
            }
        }
    }
}

/// [`Squeeze::shuffle`] for eight words of four bytes.
///
/// # Safety
///
/// As for that function.
#[inline]
#[target_feature(enable = "avx2")]
unsafe fn shuffle_words(offsets: &[u8; 8], from: *const u32, to: *mut u32) {
    // SAFETY: the caller's conditions.
    unsafe {
        shuffle!(
            ymm_reg,
            offsets,
            from,
            to,
            "vpmovzxbd {a}, qword ptr [{offsets}]",
            "vpermd {b}, {a}, [{from}]",
            "vmovdqu [{to}], {b}"
        );
    }
}
