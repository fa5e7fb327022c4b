//! Armv6-M and Armv8-M Baseline (Cortex-M0, M0+, M1, M23): a multiplier and `rev`, but no `rbit` or `clz`.

pub(crate) use super::builtin::*;
use super::fallback::*;

#[cfg(feature = "tables")]
primitives! {
    fn brev_u8(x: u8) -> u8 = brev_u8_by_table(x);
    fn brev_u16(x: u16) -> u16 = brev_by_halves(x, inlined!(brev_u8));
    fn brev_u32(x: u32) -> u32 = brev_by_halves(x, inlined!(brev_u16));
}

#[cfg(not(feature = "tables"))]
primitives! {
    fn brev_u8(x: u8) -> u8 = brev_u8_by_nibbles(x);
}

primitives! {
    fn ctz_u8(x: u8) -> u32 = ctz_u8_by_nibbles(x);
    fn ctz_u16(x: u16) -> u32 = if x == 0 { 16 } else { ctz_u32(x.into()) };
    fn ctz_u32(x: u32) -> u32 = ctz_u32_by_multiplying(x);
    fn ctz_u64(x: u64) -> u32 = ctz_by_halves(x, inlined!(ctz_u32));
    fn ctz_u128(x: u128) -> u32 = ctz_by_halves(x, inlined!(ctz_u64));

    fn clz_u8(x: u8) -> u32 = clz_u8_by_nibbles(x);
    fn clz_u16(x: u16) -> u32 = clz_by_bisection::<16>(x.into());
    fn clz_u32(x: u32) -> u32 = clz_by_bisection::<32>(x);
    fn clz_u64(x: u64) -> u32 = clz_by_halves(x, inlined!(clz_u32));
    fn clz_u128(x: u128) -> u32 = clz_by_halves(x, inlined!(clz_u64));
}
