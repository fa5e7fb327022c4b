//! Word-sized primitives: `brev`, `ctz`, `clz`, `popc`, `ffs`, `popc_below` and `nth_one` for each unsigned width.
//!
//! One file per instruction set supplies them all. It may import `builtin::*` and shadow those that it can beat.
//! The last two depend only on the width of a register, so all CPUs share them in `rank`.
//! `build.rs` picks a microcontroller's file, and `cargo xtask count` checks each choice against `core`.

/// Defines primitives, each from one expression of its arguments.
macro_rules! primitives {
    ($(fn $name:ident($($argument:ident: $type:ty),+) -> $result:ty = $body:expr;)+) => {$(
        #[inline(always)]
        pub(crate) fn $name($($argument: $type),+) -> $result {
            $body
        }
    )+};
}

/// A function of one argument, or of two, as a closure that is always inlined. Passed by name, it would be called
/// through a shim that a build for size keeps.
#[cfg(not(target_arch = "nvptx64"))]
macro_rules! inlined {
    ($function:ident) => {
        #[inline(always)]
        |x| $function(x)
    };
    ($function:ident, 2) => {
        #[inline(always)]
        |x, n| $function(x, n)
    };
}

#[cfg(not(target_arch = "nvptx64"))]
#[cfg_attr(mcu, allow(dead_code, reason = "a microcontroller shadows some"))]
mod builtin;
#[cfg(not(target_arch = "nvptx64"))]
mod fallback;
mod halves;
#[cfg(mcu)]
#[cfg_attr(mcu = "arm_baseline", path = "arm_baseline.rs")]
#[cfg_attr(mcu = "arm_mainline", path = "arm_mainline.rs")]
#[cfg_attr(mcu = "avr", path = "avr.rs")]
#[cfg_attr(mcu = "msp430", path = "msp430.rs")]
#[cfg_attr(mcu = "riscv32", path = "riscv32.rs")]
mod mcu;
#[cfg(target_arch = "nvptx64")]
mod nvptx;
#[cfg(not(target_arch = "nvptx64"))]
mod opaque;
#[cfg(not(target_arch = "nvptx64"))]
mod rank;
#[cfg(not(target_arch = "nvptx64"))]
mod select;
#[cfg(not(target_arch = "nvptx64"))]
mod table;

#[cfg(all(not(mcu), not(target_arch = "nvptx64")))]
pub(crate) use builtin::*;
#[cfg(mcu)]
pub(crate) use mcu::*;
#[cfg(target_arch = "nvptx64")]
pub(crate) use nvptx::*;
#[cfg(mcu)]
pub(crate) use opaque::opaque;
#[cfg(not(target_arch = "nvptx64"))]
pub(crate) use rank::*;

/// Whether a register's reversal takes an instruction or two.
pub(crate) const REVERSES_IN_HARDWARE: bool =
    cfg!(any(target_arch = "nvptx64", target_arch = "aarch64", arm_rbit, target_feature = "zbkb"));

/// Whether counting a register's trailing zeros takes an instruction or two.
pub(crate) const COUNTS_IN_HARDWARE: bool = cfg!(any(not(mcu), mcu = "arm_mainline", target_feature = "zbb"));

#[doc(hidden)]
pub mod internals {
    #[cfg(not(target_arch = "nvptx64"))]
    pub use super::{fallback::*, select::*};
}
