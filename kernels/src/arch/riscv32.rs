//! 32-bit RISC-V. `core` uses the instructions of Zbb (counts, `rev8`) and Zbkb (`brev8`, `rev8`) where the build
//! enables them.

pub(crate) use super::builtin::*;
#[cfg(not(target_feature = "zbb"))]
use super::fallback::*;

#[cfg(all(feature = "tables", not(any(target_feature = "zbb", target_feature = "zbkb"))))]
primitives! {
    fn brev_u8(x: u8) -> u8 = brev_u8_by_table(x);
    fn brev_u16(x: u16) -> u16 = brev_by_halves(x, inlined!(brev_u8));
    fn brev_u32(x: u32) -> u32 = brev_by_halves(x, inlined!(brev_u16));
}

#[cfg(not(any(feature = "tables", target_feature = "zbb", target_feature = "zbkb")))]
primitives! {
    fn brev_u8(x: u8) -> u8 = brev_u8_by_nibbles(x);
    fn brev_u32(x: u32) -> u32 = brev_u32_by_exchanges(x);
}

#[cfg(not(any(target_feature = "zbb", target_feature = "zbkb")))]
primitives! {
    fn brev_u64(x: u64) -> u64 = brev_by_halves(x, inlined!(brev_u32));
    // Four words share the masks, which leaves the table nothing to gain.
    fn brev_u128(x: u128) -> u128 = brev_by_halves(x, #[inline(always)] |half| brev_by_halves(half, inlined!(brev_u32_by_exchanges)));
}

#[cfg(not(target_feature = "zbb"))]
primitives! {
    fn ctz_u8(x: u8) -> u32 = ctz_u8_by_nibbles(x);
    fn ctz_u16(x: u16) -> u32 = ctz_by_halves(x, inlined!(ctz_u8));
    fn ctz_u32(x: u32) -> u32 =
        if cfg!(target_feature = "m") { ctz_u32_by_multiplying(x) } else { ctz_u32_by_shifting(x) };
    fn ctz_u64(x: u64) -> u32 = ctz_by_halves(x, inlined!(ctz_u32));
    fn ctz_u128(x: u128) -> u32 = ctz_by_halves(x, inlined!(ctz_u64));

    fn clz_u8(x: u8) -> u32 = clz_u8_by_nibbles(x);
    fn clz_u16(x: u16) -> u32 = clz_by_bisection::<16>(x.into());
    fn clz_u32(x: u32) -> u32 = clz_by_bisection::<32>(x);
    fn clz_u64(x: u64) -> u32 = clz_by_halves(x, inlined!(clz_u32));
    fn clz_u128(x: u128) -> u32 = clz_by_halves(x, inlined!(clz_u64));
}
