//! The operations that are shorter in PTX than LLVM makes them. Instructions are from the PTX ISA manual.

use core::arch::asm;
use core::hint::assert_unchecked;

/// Defines a count of up to `$limit`. The optimiser is told that, so that it drops the checks that depend on it.
macro_rules! count {
    ($name:ident($($input:ident: $type:ty = $class:ident),+) <= $limit:literal: $($line:expr),+) => {
        #[inline(always)]
        pub(super) fn $name($($input: $type),+) -> u32 {
            let count;
            // SAFETY: the instructions only use these registers, and count no more than the limit.
            unsafe {
                asm!("{{", $($line,)+ "}}", $($input = in($class) $input,)+ count = out(reg32) count,
                    options(pure, nomem, nostack));
                assert_unchecked(count <= $limit);
            }
            count
        }
    };
}

count!(popc(x: u32 = reg32) <= 32: "popc.b32 {count}, {x};");
// For zero, `bfind` gives -1.
count!(ffs(x: u32 = reg32) <= 32:
    "brev.b32 {count}, {x};",
    "bfind.shiftamt.u32 {count}, {count};",
    "add.u32 {count}, {count}, 1;"
);
// The funnel shift moves the low bits into an empty register, and unlike Rust's shifts it clamps its count.
count!(popc_below(x: u32 = reg32, position: u32 = reg32) <= 32:
    "shf.r.clamp.b32 {count}, 0, {x}, {position};",
    "popc.b32 {count}, {count};"
);

/// A 64-bit count: select the half that decides, count once, and adjust under the same predicate. From Rust's
/// `if`, the adjustment takes one more instruction.
macro_rules! count_in_half {
    ($name:ident, first $first:ident: $($line:literal)+) => {
        count!($name(x: u64 = reg64) <= 64:
            ".reg .pred second; .reg .b32 low, high, half, spare;",
            "mov.b64 {{low, high}}, {x};",
            concat!("setp.eq.u32 second, ", stringify!($first), ", 0;"),
            $($line),+
        );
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

/// Rust-CUDA cannot compile `core`'s.
#[inline(always)]
pub(super) fn swap_bytes(x: u32) -> u32 {
    let swapped;
    // SAFETY: the instruction only uses these registers.
    unsafe {
        asm!("prmt.b32 {}, {}, 0, 0x0123;", out(reg32) swapped, in(reg32) x, options(pure, nomem, nostack))
    };
    swapped
}

/// Not `pure`, so that two copies are never merged.
#[inline(always)]
pub(super) fn copy(x: u32) -> u32 {
    let copy;
    // SAFETY: the instruction only uses these registers.
    unsafe { asm!("mov.b32 {}, {};", out(reg32) copy, in(reg32) x, options(nomem, nostack)) };
    copy
}

/// `unbounded_shr`. PTX's shifts give 0 for a count past the width, and so for a negative one, which saves all tests.
#[inline(always)]
pub(super) fn shift_down((low, high): (u64, u64), bits: u32) -> (u64, u64) {
    let (kept, carried, moved, top): (u64, u64, u64, u64);
    // SAFETY: the instructions only use these registers.
    unsafe {
        asm!(
            "shr.u64 {}, {low}, {bits};",
            "shl.b64 {}, {high}, {short};",
            "shr.u64 {}, {high}, {beyond};",
            "shr.u64 {}, {high}, {bits};",
            out(reg64) kept,
            out(reg64) carried,
            out(reg64) moved,
            out(reg64) top,
            low = in(reg64) low,
            high = in(reg64) high,
            bits = in(reg32) bits,
            short = in(reg32) 64_u32.wrapping_sub(bits),
            beyond = in(reg32) bits.wrapping_sub(64),
            options(pure, nomem, nostack),
        );
    }
    (kept | carried | moved, top)
}
