//! NVIDIA GPUs. Instructions are from the PTX ISA manual.
//!
//! All are `asm!`, for two reasons: LLVM turns the plain spellings back into `core`'s longer code, and
//! Rust-CUDA compiles a kernel that uses `core`'s 64- or 128-bit counts to an empty one.

use core::arch::asm;
use core::hint::assert_unchecked;

use crate::Word;

macro_rules! instruction {
    ($name:ident($input:ty: $input_class:ident) -> ($output:ty: $output_class:ident) = $template:literal) => {
        #[inline(always)]
        pub(crate) fn $name(x: $input) -> $output {
            let result;
            // SAFETY: the instruction only reads and writes these registers.
            unsafe {
                asm!($template, out($output_class) result, in($input_class) x, options(pure, nomem, nostack));
            }
            result
        }
    };
}

instruction!(brev_u32(u32: reg32) -> (u32: reg32) = "brev.b32 {}, {};");
instruction!(brev_u64(u64: reg64) -> (u64: reg64) = "brev.b64 {}, {};");
instruction!(count_ones(u32: reg32) -> (u32: reg32) = "popc.b32 {}, {};");
// Both give `u32::MAX` for zero.
instruction!(top_bit(u32: reg32) -> (u32: reg32) = "bfind.u32 {}, {};");
instruction!(zeros_above_top_bit(u32: reg32) -> (u32: reg32) = "bfind.shiftamt.u32 {}, {};");
// Keeps LLVM from narrowing the arithmetic that follows to 16 bits, which the hardware lacks.
instruction!(opaque(u32: reg32) -> (u32: reg32) = "mov.b32 {}, {};");
instruction!(swap_bytes(u32: reg32) -> (u32: reg32) = "prmt.b32 {}, {}, 0, 0x0123;");
instruction!(swap_halves(u32: reg32) -> (u32: reg32) = "prmt.b32 {}, {}, 0, 0x1032;");

/// Tells the optimiser a count's range, so that it drops the checks that depend on it.
///
/// # Safety
///
/// `count` is at most `limit`.
#[inline(always)]
unsafe fn at_most(count: u32, limit: u32) -> u32 {
    // SAFETY: the caller's promise.
    unsafe { assert_unchecked(count <= limit) };
    count
}

#[inline(always)]
fn below_lowest_one(x: u32) -> u32 {
    !x & x.wrapping_sub(1)
}

/// The primitives of a type that fits one register.
macro_rules! single {
    ($word:ty: $ctz:ident $clz:ident $popc:ident $ffs:ident) => {
        #[inline]
        pub(crate) fn $ctz(x: $word) -> u32 {
            // As short as `brev` then `clz`, with one quarter-rate instruction in place of two.
            let count = count_ones(below_lowest_one(opaque(x.into())) & u32::from(<$word>::MAX));
            // SAFETY: only bits within the width were counted.
            unsafe { at_most(count, <$word>::BITS) }
        }
        #[inline]
        pub(crate) fn $clz(x: $word) -> u32 {
            // SAFETY: the top bit is below the width, or -1 for zero.
            unsafe { at_most((<$word>::BITS - 1).wrapping_sub(top_bit(x.into())), <$word>::BITS) }
        }
        #[inline]
        pub(crate) fn $popc(x: $word) -> u32 {
            // SAFETY: no more bits are set than the type has.
            unsafe { at_most(count_ones(x.into()), <$word>::BITS) }
        }
        #[inline]
        pub(crate) fn $ffs(x: $word) -> u32 {
            // SAFETY: the lowest bit is below the width, or -1 for zero.
            unsafe { at_most(zeros_above_top_bit(brev_u32(x.into())).wrapping_add(1), <$word>::BITS) }
        }
    };
}

single!(u8: ctz_u8 clz_u8 popc_u8 ffs_u8);
single!(u16: ctz_u16 clz_u16 popc_u16 ffs_u16);
single!(u32: ctz_u32 clz_u32 popc_u32 ffs_u32);

/// A 64-bit count: select the half that decides, count once, and adjust under the same predicate. From Rust's
/// `if`, the adjustment takes one more instruction.
macro_rules! count_in_half {
    ($name:ident, first $first:ident: $($line:literal)+) => {
        #[inline]
        pub(crate) fn $name(x: u64) -> u32 {
            let count;
            // SAFETY: the instructions only use these registers, and count at most 64.
            unsafe {
                asm!(
                    "{{ .reg .pred second; .reg .b32 low, high, half, spare;",
                    "mov.b64 {{low, high}}, {x};",
                    concat!("setp.eq.u32 second, ", stringify!($first), ", 0;"),
                    $($line,)+
                    "}}",
                    x = in(reg64) x,
                    count = out(reg32) count,
                    options(pure, nomem, nostack),
                );
                at_most(count, u64::BITS)
            }
        }
    };
}

count_in_half!(ctz_u64, first low:
    "selp.b32 half, high, low, second;"
    "sub.u32 spare, half, 1;"
    "not.b32 half, half;"
    "and.b32 half, half, spare;"
    "popc.b32 {count}, half;"
    "@second add.u32 {count}, {count}, 32;"
);
count_in_half!(clz_u64, first high:
    "selp.b32 half, low, high, second;"
    "bfind.u32 half, half;"
    "selp.b32 spare, 63, 31, second;"
    "sub.u32 {count}, spare, half;"
);
// For zero, `bfind` gives -1, which the `or` keeps and the `add` turns into 0.
count_in_half!(ffs_u64, first low:
    "selp.b32 half, high, low, second;"
    "brev.b32 half, half;"
    "bfind.shiftamt.u32 half, half;"
    "@second or.b32 half, half, 32;"
    "add.u32 {count}, half, 1;"
);

#[inline]
pub(crate) fn popc_u64(x: u64) -> u32 {
    popc_u32(x as u32) + popc_u32((x >> 32) as u32)
}

/// The first of two halves that is not zero, and how many bits that skips.
#[inline(always)]
fn deciding_half(first: u64, second: u64) -> (u64, u32) {
    if first == 0 { (second, u64::BITS) } else { (first, 0) }
}

#[inline]
pub(crate) fn ctz_u128(x: u128) -> u32 {
    let (half, skipped) = deciding_half(x as u64, (x >> 64) as u64);
    ctz_u64(half) + skipped
}

#[inline]
pub(crate) fn clz_u128(x: u128) -> u32 {
    let (half, skipped) = deciding_half((x >> 64) as u64, x as u64);
    clz_u64(half) + skipped
}

#[inline]
pub(crate) fn popc_u128(x: u128) -> u32 {
    popc_u64(x as u64) + popc_u64((x >> 64) as u64)
}

#[inline]
pub(crate) fn ffs_u128(x: u128) -> u32 {
    let count = ctz_u128(x);
    if count == u128::BITS { 0 } else { count + 1 }
}

#[inline]
pub(crate) fn brev_u8(x: u8) -> u8 {
    (brev_u32(x.into()) >> 24) as u8
}

#[inline]
pub(crate) fn brev_u16(x: u16) -> u16 {
    (brev_u32(x.into()) >> 16) as u16
}

#[inline]
pub(crate) fn brev_u128(x: u128) -> u128 {
    (u128::from(brev_u64(x as u64)) << 64) | u128::from(brev_u64((x >> 64) as u64))
}

/// Reverses each of the 8- or 16-bit lanes of `x`.
#[inline(always)]
pub(crate) fn brev_packed<T: Word>(x: u32) -> u32 {
    if T::WIDTH == 8 { swap_bytes(brev_u32(x)) } else { swap_halves(brev_u32(x)) }
}

/// Counts the trailing zeros of each of the 8- or 16-bit lanes of `x`.
#[inline(always)]
pub(crate) fn ctz_packed<T: Word>(x: u32) -> u32 {
    if T::WIDTH == 16 {
        return count_ones(below_lowest_one(x) & 0xffff)
            | (count_ones(below_lowest_one(x >> 16) & 0xffff) << 16);
    }
    // Four `popc` would run at quarter rate. Setting the top bits keeps a borrow inside its byte.
    let below = !x & ((x | 0x8080_8080).wrapping_sub(0x0101_0101) ^ 0x8080_8080);
    let pairs = below - ((below >> 1) & 0x5555_5555);
    let nibbles = (pairs & 0x3333_3333) + ((pairs >> 2) & 0x3333_3333);
    (nibbles + (nibbles >> 4)) & 0x0f0f_0f0f
}
