//! Armv7-M and Armv8-M Mainline (Cortex-M3, M4, M7, M33): `core` uses `rbit` and `clz`, but counts in every part
//! of a wide word where one would do.

pub(crate) use super::builtin::*;
use super::fallback::*;
use super::opaque;

primitives! {
    fn ctz_u64(x: u64) -> u32 = ctz_by_halves(x, #[inline(always)] |half| ctz_u32(opaque(half)));
    fn ctz_u128(x: u128) -> u32 = ctz_by_halves(x, inlined!(ctz_u64));
}
