//! `popc_below` and `nth_one` on CPUs. Both work on one register, and take a wider integer by halves.

use super::fallback::*;
use super::select::*;

const REGISTER_BITS: u32 = if cfg!(target_arch = "avr") { 8 } else { usize::BITS };

macro_rules! masked_count {
    ($word:ty: $x:ident, $position:ident) => {
        crate::popc(if $position < <$word>::BITS { $x & !(<$word>::MAX << $position) } else { $x })
    };
}

macro_rules! popc_below {
    ($($name:ident($word:ty) by $of_half:ident;)+) => {
        primitives! {$(
            fn $name(x: $word, position: u32) -> u32 = if <$word>::BITS > REGISTER_BITS {
                popc_below_by_halves(x, position, inlined!($of_half, 2))
            } else {
                masked_count!($word: x, position)
            };
        )+}
    };
}

primitives! {
    fn popc_below_u8(x: u8, position: u32) -> u32 = masked_count!(u8: x, position);
}

popc_below! {
    popc_below_u16(u16) by popc_below_u8;
    popc_below_u32(u32) by popc_below_u16;
    popc_below_u64(u64) by popc_below_u32;
    popc_below_u128(u128) by popc_below_u64;
}

#[inline(always)]
fn popc_below_by_halves<T: Halves<Half: crate::Word>>(
    x: T,
    position: u32,
    popc_below: impl Fn(T::Half, u32) -> u32,
) -> u32 {
    let (low, high) = x.split();
    match position.checked_sub(T::HALF_BITS) {
        None => popc_below(low, position),
        Some(rest) => add_counts(crate::popc(low), popc_below(high, rest)),
    }
}

/// Such processors have a cache for the table, and lose much by a branch that they mispredict.
const LARGE: bool = REGISTER_BITS == 64 || cfg!(any(target_arch = "x86", target_family = "wasm"));

/// A small processor with an instruction that counts set bits.
const COUNTS: bool = cfg!(all(target_arch = "riscv32", target_feature = "zbb"));

primitives! {
    fn nth_one_u8(x: u8, n: u32) -> u32 = match REGISTER_BITS {
        _ if LARGE => nth_one_u8_by_table(x, n),
        _ if COUNTS => nth_one_by_counting::<8>(x.into(), n),
        _ => nth_one_by_nibbles::<8>(x.into(), n),
    };
    fn nth_one_u16(x: u16, n: u32) -> u32 = match REGISTER_BITS {
        _ if DEPOSITS => nth_one_by_depositing::<16>(x.into(), n),
        _ if LARGE => nth_one_u32_by_sums(x.into(), n).min(16),
        _ if COUNTS => nth_one_by_counting::<16>(x.into(), n),
        _ => nth_one_by_nibbles::<16>(x, n),
    };
    fn nth_one_u32(x: u32, n: u32) -> u32 = match REGISTER_BITS {
        _ if DEPOSITS => nth_one_by_depositing::<32>(x.into(), n),
        _ if LARGE => nth_one_u32_by_sums(x, n),
        _ if COUNTS => nth_one_by_counting::<32>(x, n),
        32 => nth_one_u32_by_clearing(x, n),
        _ => nth_one_by_halves(x, n, inlined!(nth_one_u16, 2)),
    };
    fn nth_one_u64(x: u64, n: u32) -> u32 = match REGISTER_BITS {
        _ if DEPOSITS => nth_one_by_depositing::<64>(x, n),
        64 => nth_one_u64_by_sums(x, n),
        _ => nth_one_by_halves(x, n, inlined!(nth_one_u32, 2)),
    };
    fn nth_one_u128(x: u128, n: u32) -> u32 = nth_one_by_halves(x, n, inlined!(nth_one_u64, 2));
}

const DEPOSITS: bool = cfg!(all(target_arch = "x86_64", target_feature = "bmi2", not(cuda_oxide)));

/// `pdep` moves bit `n` to the place of the set bit that is sought. `x` has `BITS` bits.
#[inline(always)]
fn nth_one_by_depositing<const BITS: u32>(x: u64, n: u32) -> u32 {
    #[cfg(all(target_arch = "x86_64", target_feature = "bmi2", not(cuda_oxide)))]
    // SAFETY: the whole build may use BMI2.
    let x = unsafe { core::arch::x86_64::_pdep_u64(1_u64.unbounded_shl(n), x) };
    let _ = n;
    (x | 1_u64.unbounded_shl(BITS)).trailing_zeros()
}
