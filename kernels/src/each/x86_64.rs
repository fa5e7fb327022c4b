//! SSSE3 and AVX2, which look nibbles up with `pshufb`.

use core::arch::x86_64::*;

use super::vector::{Lanes, Vectors, byte_reversal};
use crate::Word;
use crate::simd::{Avx2, Ssse3};

// SAFETY: the lanes use no more than SSSE3.
unsafe impl Vectors for Ssse3 {
    type Widest = __m128i;
    type Narrow = Self;
}

// SAFETY: the lanes use no more than AVX2, which includes SSSE3.
unsafe impl Vectors for Avx2 {
    type Widest = __m256i;
    type Narrow = Ssse3;
}

const REVERSED_NIBBLES: [u8; 16] = [0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15];

/// The trailing zeros of each nibble plus `skipped`, and `at_zero` for zero.
const fn nibble_ctz(skipped: u8, at_zero: u8) -> [u8; 16] {
    let mut counts = [at_zero; 16];
    let mut nibble = 1;
    while nibble < counts.len() {
        counts[nibble] = skipped + crate::soft::ctz_usize(nibble) as u8;
        nibble += 1;
    }
    counts
}

/// The exponent field of the float 1.0.
const EXPONENT_BIAS: u32 = 127;

/// Implements [`Lanes`] with the intrinsics that the calling module has imported under short names.
macro_rules! impl_vector {
    ($vector:ty) => {
        use super::*;

        /// `pattern`, repeated to fill a vector.
        #[inline(always)]
        fn splat<P: Copy>(pattern: P) -> $vector {
            const { assert!(size_of::<P>() <= 16) };
            // SAFETY: the patterns are integers or arrays of them, and 32 of any fill a vector.
            unsafe { core::mem::transmute_copy(&[pattern; 32]) }
        }

        /// Each byte's low nibble looked up in `low`, and its high nibble in `high`.
        ///
        /// # Safety
        ///
        /// The processor has the instructions.
        #[inline(always)]
        unsafe fn look_up(x: $vector, low: $vector, high: $vector) -> ($vector, $vector) {
            let nibble = splat(0x0f_u8);
            // SAFETY: the caller vouches for the instructions.
            unsafe { (shuffle(low, and(x, nibble)), shuffle(high, and(shr_16::<4>(x), nibble))) }
        }

        /// The trailing zeros of each byte, and `AT_ZERO` for zero.
        ///
        /// # Safety
        ///
        /// The processor has the instructions.
        #[inline(always)]
        unsafe fn ctz_8<const AT_ZERO: u8>(x: $vector) -> $vector {
            let (low, high) = const { (nibble_ctz(0, AT_ZERO), nibble_ctz(4, AT_ZERO)) };
            // SAFETY: the caller vouches for the instructions.
            unsafe {
                let (low, high) = look_up(x, splat(low), splat(high));
                min_u8(low, high)
            }
        }

        /// Each 32-bit lane's exponent as a float in its low byte, and its sign in the next; 0 for zero.
        ///
        /// # Safety
        ///
        /// The processor has the instructions.
        #[inline(always)]
        unsafe fn exponent(powers: $vector) -> $vector {
            // SAFETY: the caller vouches for the instructions.
            unsafe { shr_32::<23>(float_bits(to_float(powers))) }
        }

        /// # Safety
        ///
        /// The processor has the instructions.
        #[inline(always)]
        unsafe fn ctz_64(x: $vector) -> $vector {
            // SAFETY: the caller vouches for the instructions.
            unsafe {
                // Each half becomes minus 2 to the power of its share of the count: 0 if the share is 32.
                let powers = or(x, sub_64(splat(0_u64), x));
                // A share of `n` becomes `32 + n`, and zero stays: both are their share away from 32.
                let shares = saturating_sub_u8(exponent(powers), splat(0xff00 | (EXPONENT_BIAS - 32)));
                sum_distances(shares, splat(32_u32))
            }
        }

        impl Lanes for $vector {
            #[inline(always)]
            unsafe fn brev<T: Word>(self) -> Self {
                // SAFETY: the caller vouches for the instructions.
                unsafe {
                    let nibbles = splat(REVERSED_NIBBLES);
                    // Bytes first: done last, the compiler would shuffle each operand of the `or`.
                    let bytes = shuffle(self, splat(const { byte_reversal::<T>() }));
                    let (high, low) = look_up(bytes, shl_16::<4>(nibbles), nibbles);
                    or(high, low)
                }
            }

            #[inline(always)]
            unsafe fn ctz<T: Word>(self) -> Self {
                // SAFETY: the caller vouches for the instructions.
                unsafe {
                    match T::WIDTH {
                        8 => ctz_8::<8>(self),
                        16 => {
                            let bytes = add_32(ctz_8::<16>(self), splat([0_u8, 8]));
                            min_u8(bytes, shr_16::<8>(bytes))
                        }
                        32 => {
                            let lowest_bit = and(self, sub_32(splat(0_u32), self));
                            // The minimum clears the sign, and mends zero, which wraps.
                            min_u8(sub_32(exponent(lowest_bit), splat(EXPONENT_BIAS)), splat(32_u32))
                        }
                        64 => ctz_64(self),
                        _ => {
                            let halves = ctz_64(self);
                            let low_is_zero = equal_32(halves, splat(64_u32));
                            and(add_32(halves, and(shr_bytes::<8>(halves), low_is_zero)), splat(0xff_u128))
                        }
                    }
                }
            }

            #[inline(always)]
            unsafe fn brev_whole(self) -> Self {
                // SAFETY: the caller vouches for the instructions.
                unsafe { swap_halves(self.brev::<u128>()) }
            }

            #[inline(always)]
            unsafe fn join(self, down: u32, other: Self, up: u32) -> Self {
                // SAFETY: the caller vouches for the instructions.
                unsafe {
                    or(
                        shr_64(self, _mm_cvtsi32_si128(down as i32)),
                        shl_64(other, _mm_cvtsi32_si128(up as i32)),
                    )
                }
            }

            #[inline(always)]
            unsafe fn stream(self, to: *mut Self) {
                // SAFETY: the caller vouches for the instruction and the address.
                unsafe { stream(to, self) }
            }

            #[inline(always)]
            unsafe fn finish_streaming() {
                // SAFETY: the target has SSE.
                unsafe { _mm_sfence() }
            }
        }
    };
}

mod ssse3 {
    use core::arch::x86_64::{
        _mm_add_epi32 as add_32, _mm_and_si128 as and, _mm_bsrli_si128 as shr_bytes,
        _mm_castps_si128 as float_bits, _mm_cmpeq_epi32 as equal_32, _mm_cvtepi32_ps as to_float,
        _mm_min_epu8 as min_u8, _mm_or_si128 as or, _mm_sad_epu8 as sum_distances,
        _mm_shuffle_epi8 as shuffle, _mm_sll_epi64 as shl_64, _mm_slli_epi16 as shl_16,
        _mm_srl_epi64 as shr_64, _mm_srli_epi16 as shr_16, _mm_srli_epi32 as shr_32,
        _mm_stream_si128 as stream, _mm_sub_epi32 as sub_32, _mm_sub_epi64 as sub_64,
        _mm_subs_epu8 as saturating_sub_u8,
    };

    /// The vector is one lane of 128 bits.
    use core::convert::identity as swap_halves;

    impl_vector!(__m128i);
}

mod avx2 {
    use core::arch::x86_64::{
        _mm256_add_epi32 as add_32, _mm256_and_si256 as and, _mm256_bsrli_epi128 as shr_bytes,
        _mm256_castps_si256 as float_bits, _mm256_cmpeq_epi32 as equal_32, _mm256_cvtepi32_ps as to_float,
        _mm256_min_epu8 as min_u8, _mm256_or_si256 as or, _mm256_sad_epu8 as sum_distances,
        _mm256_shuffle_epi8 as shuffle, _mm256_sll_epi64 as shl_64, _mm256_slli_epi16 as shl_16,
        _mm256_srl_epi64 as shr_64, _mm256_srli_epi16 as shr_16, _mm256_srli_epi32 as shr_32,
        _mm256_stream_si256 as stream, _mm256_sub_epi32 as sub_32, _mm256_sub_epi64 as sub_64,
        _mm256_subs_epu8 as saturating_sub_u8,
    };

    #[inline]
    #[target_feature(enable = "avx2")]
    fn swap_halves(x: __m256i) -> __m256i {
        _mm256_permute4x64_epi64::<0b01_00_11_10>(x)
    }

    impl_vector!(__m256i);
}
