//! Word-sized primitives: `brev`, `ctz`, `clz`, `popc` and `ffs` for each unsigned width.
//!
//! One file per instruction set supplies them all. It may import `builtin::*` and shadow those that it can beat.
//! `build.rs` picks a microcontroller's file, and `cargo xtask count` checks each choice against `core`.

/// Defines primitives, each from one expression of its argument.
#[cfg(not(any(mcu = "none", target_feature = "zbb")))]
macro_rules! primitives {
    ($(fn $name:ident($x:ident: $word:ty) -> $result:ty = $body:expr;)+) => {$(
        #[inline(always)]
        pub(crate) fn $name($x: $word) -> $result {
            $body
        }
    )+};
}

#[cfg(not(target_arch = "nvptx64"))]
#[cfg_attr(not(mcu = "none"), allow(dead_code, reason = "a microcontroller shadows some"))]
mod builtin;
#[cfg(not(target_arch = "nvptx64"))]
mod fallback;
#[cfg(not(mcu = "none"))]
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
mod table;

#[cfg(all(mcu = "none", not(target_arch = "nvptx64")))]
pub(crate) use builtin::*;
#[cfg(not(mcu = "none"))]
pub(crate) use mcu::*;
#[cfg(target_arch = "nvptx64")]
pub(crate) use nvptx::*;
#[cfg(not(mcu = "none"))]
pub(crate) use opaque::opaque;

/// Whether a register's reversal takes an instruction or two.
pub(crate) const REVERSES_IN_HARDWARE: bool = cfg!(any(
    target_arch = "nvptx64",
    target_arch = "aarch64",
    mcu = "arm_mainline",
    target_feature = "zbkb"
));

#[doc(hidden)]
pub mod internals {
    #[cfg(not(target_arch = "nvptx64"))]
    pub use super::fallback::*;
}
