//! NEON.

use core::arch::aarch64::*;
use core::mem::transmute;

use super::decode::Widen;
use super::position::Position;
use super::queue::Section;
use super::vector::Scan;
use crate::simd::Neon;

impl Scan for Neon {
    #[inline(always)]
    fn nonzero_words(self, section: &Section) -> u64 {
        // SAFETY: the target has NEON, and a section is aligned vectors.
        unsafe {
            let weights = vreinterpretq_u8_u64(vdupq_n_u64(0x8040_2010_0804_0201));
            let [a, b, c, d] =
                transmute::<&Section, &[[uint8x16_t; 8]; 4]>(section).map(|[a, b, c, d, e, f, g, h]| {
                    // Three pairwise maxima shrink a word to its largest byte.
                    let low = vpmaxq_u8(vpmaxq_u8(a, b), vpmaxq_u8(c, d));
                    let high = vpmaxq_u8(vpmaxq_u8(e, f), vpmaxq_u8(g, h));
                    let bytes = vpmaxq_u8(low, high);
                    vandq_u8(vtstq_u8(bytes, bytes), weights)
                });
            let nibbles = vpaddq_u8(vpaddq_u8(a, b), vpaddq_u8(c, d));
            vgetq_lane_u64::<0>(vreinterpretq_u64_u8(vpaddq_u8(nibbles, nibbles)))
        }
    }
}

impl Widen for Neon {
    #[inline(always)]
    unsafe fn store_eight<P: Position>(self, indices: &[u8; 8], offset: u8, base: usize, to: *mut P) {
        // SAFETY: the target has NEON, and the stores cover eight positions.
        unsafe {
            let indices = vmovl_u8(vadd_u8(vld1_u8(indices.as_ptr()), vdup_n_u8(offset)));
            match P::WIDTH {
                16 => vst1q_u16(to.cast(), vaddq_u16(indices, vdupq_n_u16(base as u16))),
                32 => {
                    let base = vdupq_n_u32(base as u32);
                    vst1q_u32(to.cast(), vaddw_u16(base, vget_low_u16(indices)));
                    vst1q_u32(to.add(4).cast(), vaddw_high_u16(base, indices));
                }
                _ => {
                    let base = vdupq_n_u64(base as isize as u64);
                    for (half, to) in
                        [(vmovl_u16(vget_low_u16(indices)), to), (vmovl_high_u16(indices), to.add(4))]
                    {
                        vst1q_u64(to.cast(), vaddw_u32(base, vget_low_u32(half)));
                        vst1q_u64(to.add(2).cast(), vaddw_high_u32(base, half));
                    }
                }
            }
        }
    }
}
