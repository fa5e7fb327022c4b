//! NEON, which reverses a byte's bits and counts leading zeros in one instruction each.

use core::arch::aarch64::*;

use super::vector::{Lanes, Vectors, byte_reversal};
use crate::Word;
use crate::simd::Neon;

// SAFETY: the lanes use only NEON.
unsafe impl Vectors for Neon {
    type Widest = uint8x16_t;
    type Narrow = Self;
}

impl Lanes for uint8x16_t {
    #[inline(always)]
    unsafe fn brev<T: Word>(self) -> Self {
        // SAFETY: the target has NEON, and the shuffle has 16 bytes.
        unsafe {
            let bytes = vrbitq_u8(self);
            if T::WIDTH == 8 {
                bytes
            } else {
                vqtbl1q_u8(bytes, vld1q_u8(const { byte_reversal::<T>() }.as_ptr()))
            }
        }
    }

    #[inline(always)]
    unsafe fn brev_whole(self) -> Self {
        // SAFETY: the target has NEON.
        unsafe { self.brev::<u128>() }
    }

    #[inline(always)]
    unsafe fn join(self, down: u32, other: Self, up: u32) -> Self {
        // SAFETY: the target has NEON.
        unsafe {
            let shifted = |x, up: i64| vshlq_u64(vreinterpretq_u64_u8(x), vdupq_n_s64(up));
            vreinterpretq_u8_u64(vorrq_u64(shifted(self, -i64::from(down)), shifted(other, up.into())))
        }
    }

    #[inline(always)]
    unsafe fn ctz<T: Word>(self) -> Self {
        // SAFETY: the target has NEON.
        unsafe {
            match T::WIDTH {
                8 => vclzq_u8(self.brev::<T>()),
                16 => vreinterpretq_u8_u16(vclzq_u16(vreinterpretq_u16_u8(self.brev::<T>()))),
                32 => vreinterpretq_u8_u32(vclzq_u32(vreinterpretq_u32_u8(self.brev::<T>()))),
                64 => {
                    // `clz` has no 64-bit lanes. The high half counts only if the low half is zero.
                    let halves = vreinterpretq_u64_u8(self.ctz::<u32>());
                    let high = vshrq_n_u64::<32>(halves);
                    let low_is_zero = vceqzq_u32(vreinterpretq_u32_u8(self));
                    let sum = vaddq_u64(halves, vandq_u64(high, vreinterpretq_u64_u32(low_is_zero)));
                    vreinterpretq_u8_u64(vandq_u64(sum, vdupq_n_u64(0xff)))
                }
                _ => {
                    let halves = vreinterpretq_u64_u8(self.ctz::<u64>());
                    let low_is_zero = vget_low_u64(vceqzq_u64(vreinterpretq_u64_u8(self)));
                    let sum = vadd_u64(vget_low_u64(halves), vand_u64(vget_high_u64(halves), low_is_zero));
                    vreinterpretq_u8_u64(vcombine_u64(sum, vdup_n_u64(0)))
                }
            }
        }
    }
}
