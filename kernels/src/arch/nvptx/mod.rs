//! NVIDIA GPUs.
//!
//! Plain Rust is the rule, since the optimiser sees through it: constants fold, and two reversals cancel. Wide counts
//! are built from 32-bit ones, because Rust-CUDA compiles a kernel that uses `core`'s to an empty one.

mod ptx;

use core::intrinsics::is_val_statically_known as is_known;

use super::halves::*;
use crate::Word;

/// One count in two spellings. LLVM turns the plain one into `core`'s longer code, so that is taken only where it
/// folds. Rust-CUDA knows no value at this point, not even 0, and its older LLVM leaves the plain one as it is.
#[inline(always)]
fn folded_or(plain: u32, in_ptx: u32) -> u32 {
    if is_known(plain) || !is_known(0) { plain } else { in_ptx }
}

/// `popc` of this is as short as `brev` then `clz`, with one quarter-rate instruction in place of two.
#[inline(always)]
fn below_lowest_one(x: u32) -> u32 {
    !x & x.wrapping_sub(1)
}

#[inline(always)]
fn ffs_by_ctz(is_zero: bool, ctz: u32) -> u32 {
    if is_zero { 0 } else { ctz + 1 }
}

/// The first of two halves that is not zero, and how many bits that skips.
#[inline(always)]
fn deciding_half<T: Word + Default + PartialEq>((first, second): (T, T)) -> (T, u32) {
    if first == T::default() { (second, T::WIDTH) } else { (first, 0) }
}

#[inline(always)]
fn ctz_in_half<T: Halves<Half: Word>>(x: T, ctz: impl Fn(T::Half) -> u32) -> u32 {
    let (half, skipped) = deciding_half(x.split());
    ctz(half) + skipped
}

#[inline(always)]
fn clz_in_half<T: Halves<Half: Word>>(x: T, clz: impl Fn(T::Half) -> u32) -> u32 {
    let (low, high) = x.split();
    let (half, skipped) = deciding_half((high, low));
    clz(half) + skipped
}

#[inline(always)]
fn popc_below_in_halves<T: Halves>(x: T, position: u32, popc_below: impl Fn(T::Half, u32) -> u32) -> u32 {
    let (low, high) = x.split();
    popc_below(low, position) + popc_below(high, position.saturating_sub(T::HALF_BITS))
}

#[inline(always)]
fn nth_one_in_half<T: Halves<Half: Word>>(x: T, n: u32, nth_one: impl Fn(T::Half, u32) -> u32) -> u32 {
    let (low, high) = x.split();
    let passed = crate::popc(low);
    let (half, n, skipped) = if n < passed { (low, n, 0) } else { (high, n - passed, T::HALF_BITS) };
    nth_one(half, n) + skipped
}

/// Finds the highest position under which `x`, of `BITS` bits, has no more than `n` ones.
#[inline(always)]
fn nth_one_by_bisection<const BITS: u32>(x: u32, n: u32) -> u32 {
    // The bits from the position on, which a shift to the left drops.
    let mut dropped = 32;
    let mut refine = |step: u32| {
        if step < BITS {
            let fewer = dropped - step;
            dropped = if (x << fewer).count_ones() <= n { fewer } else { dropped };
        }
    };
    refine(16);
    refine(8);
    refine(4);
    refine(2);
    refine(1);
    if x.count_ones() <= n { BITS } else { 32 - dropped }
}

primitives! {
    fn brev_u8(x: u8) -> u8 = (brev_u32(x.into()) >> 24) as u8;
    fn brev_u16(x: u16) -> u16 = (brev_u32(x.into()) >> 16) as u16;
    fn brev_u32(x: u32) -> u32 = x.reverse_bits();
    fn brev_u64(x: u64) -> u64 = x.reverse_bits();
    fn brev_u128(x: u128) -> u128 = brev_by_halves(x, brev_u64);

    // LLVM's own code is as short for a value that cannot be zero.
    fn ctz_u8(x: u8) -> u32 = below_lowest_one(u32::from(x) | 1 << 8).count_ones();
    fn ctz_u16(x: u16) -> u32 = below_lowest_one(u32::from(x) | 1 << 16).count_ones();
    fn ctz_u32(x: u32) -> u32 = {
        let below = below_lowest_one(x);
        if is_known(x == 0) { below.count_ones() } else { folded_or(below.count_ones(), ptx::popc(below)) }
    };
    fn ctz_u64(x: u64) -> u32 = folded_or(ctz_in_half(x, |half| below_lowest_one(half).count_ones()), ptx::ctz_u64(x));
    fn ctz_u128(x: u128) -> u32 = ctz_in_half(x, ctz_u64);

    fn clz_u8(x: u8) -> u32 = clz_u32(x.into()) - 24;
    fn clz_u16(x: u16) -> u32 = clz_u32(x.into()) - 16;
    fn clz_u32(x: u32) -> u32 = x.leading_zeros();
    fn clz_u64(x: u64) -> u32 = folded_or(clz_in_half(x, clz_u32), ptx::clz_u64(x));
    fn clz_u128(x: u128) -> u32 = clz_in_half(x, clz_u64);

    fn popc_u8(x: u8) -> u32 = popc_u32(x.into());
    fn popc_u16(x: u16) -> u32 = popc_u32(x.into());
    fn popc_u32(x: u32) -> u32 = x.count_ones();
    fn popc_u64(x: u64) -> u32 = popc_u32(x as u32) + popc_u32((x >> 32) as u32);
    fn popc_u128(x: u128) -> u32 = popc_u64(x as u64) + popc_u64((x >> 64) as u64);

    fn ffs_u8(x: u8) -> u32 = ffs_u32(x.into());
    fn ffs_u16(x: u16) -> u32 = ffs_u32(x.into());
    fn ffs_u32(x: u32) -> u32 = folded_or(ffs_by_ctz(x == 0, ctz_u32(x)), ptx::ffs(x));
    fn ffs_u64(x: u64) -> u32 = folded_or(ffs_by_ctz(x == 0, ctz_u64(x)), ptx::ffs_u64(x));
    fn ffs_u128(x: u128) -> u32 = { let count = ctz_u128(x); ffs_by_ctz(count == 128, count) };

    fn popc_below_u8(x: u8, position: u32) -> u32 = popc_below_u32(x.into(), position);
    fn popc_below_u16(x: u16, position: u32) -> u32 = popc_below_u32(x.into(), position);
    fn popc_below_u32(x: u32, position: u32) -> u32 = {
        let plain = (((u64::from(x) << 32) >> position.min(32)) as u32).count_ones();
        if is_known(position) { plain } else { folded_or(plain, ptx::popc_below(x, position)) }
    };
    fn popc_below_u64(x: u64, position: u32) -> u32 = popc_below_in_halves(x, position, popc_below_u32);
    fn popc_below_u128(x: u128, position: u32) -> u32 = popc_below_in_halves(x, position, popc_below_u64);

    fn nth_one_u8(x: u8, n: u32) -> u32 = nth_one_by_bisection::<8>(x.into(), n);
    fn nth_one_u16(x: u16, n: u32) -> u32 = nth_one_by_bisection::<16>(x.into(), n);
    fn nth_one_u32(x: u32, n: u32) -> u32 = nth_one_by_bisection::<32>(x, n);
    fn nth_one_u64(x: u64, n: u32) -> u32 = nth_one_in_half(x, n, nth_one_u32);
    fn nth_one_u128(x: u128, n: u32) -> u32 = nth_one_in_half(x, n, nth_one_u64);
}

/// `x`, but Rust-CUDA forgets what earlier branches have shown about it.
#[inline(always)]
pub(crate) fn anew(x: u32) -> u32 {
    if is_known(0) { x } else { ptx::copy(x) }
}

/// `unbounded_shr`.
#[inline(always)]
pub(crate) fn shift_down_u128(x: u128, bits: u32) -> u128 {
    let (low, high) = ptx::shift_down(x.split(), bits);
    if is_known(bits) || !is_known(0) { crate::shift::by_halves(x, bits) } else { u128::join(low, high) }
}

/// Reverses each of the 8- or 16-bit lanes of `x`.
#[inline(always)]
pub(crate) fn brev_packed<T: Word>(x: u32) -> u32 {
    let halves_reversed = brev_u32(x).rotate_left(16);
    if T::WIDTH == 16 {
        return halves_reversed;
    }
    let plain = ((halves_reversed & 0x00ff_00ff) << 8) | ((halves_reversed >> 8) & 0x00ff_00ff);
    if is_known(plain) { plain } else { ptx::swap_bytes(brev_u32(x)) }
}

/// Counts the trailing zeros of each of the 8- or 16-bit lanes of `x`.
#[inline(always)]
pub(crate) fn ctz_packed<T: Word>(x: u32) -> u32 {
    if T::WIDTH == 16 {
        return popc_u32(below_lowest_one(x) & 0xffff) | (popc_u32(below_lowest_one(x >> 16) & 0xffff) << 16);
    }
    // Four `popc` would run at quarter rate. Setting the top bits keeps a borrow inside its byte.
    let below = !x & ((x | 0x8080_8080).wrapping_sub(0x0101_0101) ^ 0x8080_8080);
    let pairs = below - ((below >> 1) & 0x5555_5555);
    let nibbles = (pairs & 0x3333_3333) + ((pairs >> 2) & 0x3333_3333);
    (nibbles + (nibbles >> 4)) & 0x0f0f_0f0f
}
