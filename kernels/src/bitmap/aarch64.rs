//! NEON.

use core::arch::aarch64::*;
use core::arch::asm;
use core::mem::transmute;

use super::decode::Widen;
use super::position::Position;
use super::section::{LINE_CHUNKS, Scan};
use super::squeeze::Squeeze;
use crate::Word;
use crate::each::Lanes;
use crate::simd::Neon;

impl Scan for Neon {
    #[inline(always)]
    fn nonzero(self, line: [usize; LINE_CHUNKS]) -> u8 {
        // SAFETY: the target has NEON, and any bytes are vectors.
        unsafe {
            let [a, b, c, d] = transmute::<[usize; LINE_CHUNKS], [uint8x16_t; 4]>(line);
            // Three pairwise maxima shrink a chunk to its largest byte.
            let halves = vpmaxq_u8(vpmaxq_u8(a, b), vpmaxq_u8(c, d));
            let bytes = vget_low_u8(vpmaxq_u8(halves, halves));
            vaddv_u8(vand_u8(vtst_u8(bytes, bytes), vcreate_u8(0x8040_2010_0804_0201)))
        }
    }

    #[inline(always)]
    fn reverse_lanes<W: Word>(self, bits: u64) -> u64 {
        // SAFETY: the target has NEON.
        unsafe {
            let vector = vreinterpretq_u8_u64(vdupq_n_u64(bits));
            vgetq_lane_u64::<0>(vreinterpretq_u64_u8(vector.brev::<W>()))
        }
    }
}

impl Widen for Neon {
    #[inline(always)]
    unsafe fn store_eight<P: Position>(self, indices: &[u8; 8], offset: u8, base: P, to: *mut P) {
        let base = base.low_usize();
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
                    let base = vdupq_n_u64(base as u64);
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

impl Squeeze for Neon {
    #[inline(always)]
    unsafe fn shuffle<const BYTES: usize>(self, offsets: &[u8; BYTES], from: *const u8, to: *mut u8) {
        macro_rules! shuffle {
            ($($line:literal),+) => {
                asm!($($line,)+ offsets = in(reg) offsets, from = in(reg) from, to = in(reg) to, a = out(vreg) _,
                    b = out(vreg) _, options(nostack, preserves_flags))
            };
        }
        // SAFETY: the target has NEON, and the caller vouches for the bytes.
        unsafe {
            if BYTES == 8 {
                shuffle!(
                    "ldr {a:d}, [{from}]",
                    "ldr {b:d}, [{offsets}]",
                    "tbl {a:v}.8b, {{{a:v}.16b}}, {b:v}.8b",
                    "str {a:d}, [{to}]"
                );
            } else {
                shuffle!(
                    "ldr {a:q}, [{from}]",
                    "ldr {b:q}, [{offsets}]",
                    "tbl {a:v}.16b, {{{a:v}.16b}}, {b:v}.16b",
                    "str {a:q}, [{to}]"
                );
            }
        }
    }
}
