//! MSP430: 16-bit registers, shifts by one bit, and a byte swap.

pub(crate) use super::builtin::*;
use super::fallback::*;

#[cfg(feature = "tables")]
primitives! {
    fn brev_u8(x: u8) -> u8 = brev_u8_by_table(x);
    fn brev_u16(x: u16) -> u16 = brev_by_halves(x, inlined!(brev_u8));
    fn brev_u32(x: u32) -> u32 = brev_by_halves(x, inlined!(brev_u16));
    fn brev_u64(x: u64) -> u64 = brev_by_halves(x, inlined!(brev_u32));
    fn brev_u128(x: u128) -> u128 = brev_by_halves(x, inlined!(brev_u64));

    fn ctz_u8(x: u8) -> u32 = ctz_u8_by_table(x);
}

#[cfg(not(feature = "tables"))]
primitives! {
    fn brev_u8(x: u8) -> u8 = brev_u8_by_nibbles(x);
    fn ctz_u8(x: u8) -> u32 = ctz_u8_by_nibbles(x);
}

primitives! {
    fn ctz_u16(x: u16) -> u32 = ctz_by_halves(x, inlined!(ctz_u8));
    fn ctz_u32(x: u32) -> u32 = ctz_by_halves(x, inlined!(ctz_u16));
    fn ctz_u64(x: u64) -> u32 = ctz_by_halves(x, inlined!(ctz_u32));
    fn ctz_u128(x: u128) -> u32 = ctz_by_halves(x, inlined!(ctz_u64));

    fn clz_u8(x: u8) -> u32 = clz_u8_by_nibbles(x);
    fn clz_u16(x: u16) -> u32 = clz_by_halves(x, inlined!(clz_u8));
    fn clz_u32(x: u32) -> u32 = clz_by_halves(x, inlined!(clz_u16));
    fn clz_u64(x: u64) -> u32 = clz_by_halves(x, inlined!(clz_u32));
    fn clz_u128(x: u128) -> u32 = clz_by_halves(x, inlined!(clz_u64));
}
