//! AVR: 8-bit registers, shifts by one bit, and a nibble swap. See Microchip's AVR Instruction Set Manual.

use core::arch::asm;

pub(crate) use super::builtin::*;
use super::fallback::*;
use super::opaque;

/// Leaves the reversal of register `$x` split between it and `$part`, to be joined by an `or` into either.
///
/// Rotating the odd bits left and the even bits right puts half of them in place, and the others a nibble swap
/// away. LLVM would not pass the rotated bits through the flags.
#[rustfmt::skip]
macro_rules! reverse_apart {
    ($x:literal, $part:literal) => {
        concat!(
            "mov ", $part, ", ", $x, "\n",
            "andi ", $part, ", 0xaa\n",
            "eor ", $x, ", ", $part, "\n",
            "bst ", $x, ", 0\n",
            "lsr ", $x, "\n",
            "lsl ", $part, "\n",
            "adc ", $x, ", ", $part, "\n",
            "bld ", $x, ", 7\n",
            "mov ", $part, ", ", $x, "\n",
            "andi ", $part, ", 0x66\n",
            "eor ", $x, ", ", $part, "\n",
            "swap ", $part,
        )
    };
}

#[inline(always)]
fn brev_u8_by_rotation(mut x: u8) -> u8 {
    // SAFETY: arithmetic on the named registers and the flags.
    unsafe {
        asm!(
            reverse_apart!("{x}", "{part}"),
            "or {x}, {part}",
            x = inout(reg) x,
            part = out(reg_upper) _,
            options(pure, nomem, nostack),
        );
    }
    x
}

/// LLVM takes longer to put two bytes together than this takes to reverse one.
#[inline(always)]
fn brev_u16_by_rotation(x: u16) -> u16 {
    let reversed;
    // SAFETY: arithmetic on the named registers and the flags.
    unsafe {
        asm!(
            reverse_apart!("{x:l}", "{reversed:h}"),
            "or {reversed:h}, {x:l}",
            reverse_apart!("{x:h}", "{reversed:l}"),
            "or {reversed:l}, {x:h}",
            x = inout(reg_pair) x => _,
            reversed = out(reg_iw) reversed,
            options(pure, nomem, nostack),
        );
    }
    reversed
}

const TABLES: bool = cfg!(feature = "tables");

primitives! {
    fn brev_u8(x: u8) -> u8 = if TABLES { brev_u8_by_table(x) } else { brev_u8_by_rotation(x) };
    fn brev_u16(x: u16) -> u16 = if TABLES { brev_by_halves(x, inlined!(brev_u8)) } else { brev_u16_by_rotation(x) };
    fn brev_u32(x: u32) -> u32 = brev_by_halves(x, inlined!(brev_u16));
    fn brev_u64(x: u64) -> u64 = brev_by_halves(x, inlined!(brev_u32));
    fn brev_u128(x: u128) -> u128 = brev_by_halves(x, inlined!(brev_u64));

    fn ctz_u8(x: u8) -> u32 = if TABLES { ctz_u8_by_table(x) } else { ctz_u8_by_nibbles(opaque(x)) };
    fn ctz_u16(x: u16) -> u32 = ctz_by_halves(x, inlined!(ctz_u8));
    fn ctz_u32(x: u32) -> u32 = ctz_by_halves(x, inlined!(ctz_u16));
    fn ctz_u64(x: u64) -> u32 = ctz_by_halves(x, inlined!(ctz_u32));
    fn ctz_u128(x: u128) -> u32 = ctz_by_halves(x, inlined!(ctz_u64));

    fn clz_u8(x: u8) -> u32 = clz_u8_by_nibbles(opaque(x));
    fn clz_u16(x: u16) -> u32 = clz_by_halves(x, inlined!(clz_u8));
    fn clz_u32(x: u32) -> u32 = clz_by_halves(x, inlined!(clz_u16));
    fn clz_u64(x: u64) -> u32 = clz_by_halves(x, inlined!(clz_u32));
    fn clz_u128(x: u128) -> u32 = clz_by_halves(x, inlined!(clz_u64));
}
