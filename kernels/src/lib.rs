//! Bit reversal and trailing-zero counts for NVIDIA GPUs, microcontrollers and desktop CPUs, and the two bulk
//! jobs built on them: the FFT/NTT bit-reversal permutation and finding the set bits of a bitmap.
//!
//! ```
//! assert_eq!(bitrev::brev(0xdead_beef_u32), 0xf77d_b57b);
//! assert_eq!(bitrev::ctz(0_u8), 8);
//! assert_eq!(bitrev::brev_low(0b110_usize, 3), 0b011);
//! ```
//!
//! The crate is `no_std` and never allocates. On a GPU every function runs in the calling thread, with no
//! barrier, and [`gpu`] has the arithmetic that a block's threads share. Nothing here promises constant time.
//!
//! On x86-64 the bulk jobs choose among SSSE3, AVX2 and AVX-512 at run time, and on AArch64 they use NEON. Vector
//! code is built only for 64-bit pointers.
//!
//! `--cfg bitrev_level="avx2"` in `RUSTFLAGS` caps that choice and leaves the higher code out of the program, for machines
//! on which AVX-512 lowers the clock. The other values are `"ssse3"` and `"portable"`, which also leaves NEON out. Miri and
//! MemorySanitizer get the portable code by themselves.
//!
//! # Stack
//!
//! These limits hold for elements of any size, in debug builds too.
//!
//! | Functions | Run on a thread of |
//! |---|---|
//! | [`permute`](permute()) and its relatives, and each thread of their `par_` twins | 64 KiB |
//! | [`small_stack`], [`Bitmap`] and [`brev_range`] | 16 KiB |
//!
//! On WebAssembly no call takes more than 4 KiB.
//!
//! # Features
//!
//! None is on by default, and the tuned paths need none.
//!
//! - `defmt`: `defmt::Format` for the public types.
//! - `tables`: spends a few hundred bytes of a microcontroller's flash on speed.
//! - `rayon`: `par_` twins of the bulk functions.

#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![cfg_attr(
    any(target_arch = "nvptx64", target_arch = "avr", target_arch = "msp430"),
    feature(asm_experimental_arch)
)]
#![cfg_attr(target_arch = "nvptx64", feature(core_intrinsics), expect(internal_features))]

#[macro_use]
mod target;
#[macro_use]
mod unroll;

mod arch;
mod bitmap;
mod each;
mod error;
pub mod gpu;
pub mod lanes;
mod permute;
mod range;
mod scalar;
mod shape;
mod shift;
mod simd;
mod slices;
pub mod soft;
pub mod uninit;
mod word;

pub use bitmap::{api::*, view::Bitmap};
pub use each::api::*;
#[cfg(feature = "rayon")]
pub use each::parallel::{par_brev_each, par_brev_each_into, par_ctz_each, par_ctz_each_into};
pub use error::Error;
#[cfg(feature = "rayon")]
pub use permute::parallel::*;
pub use permute::{api::*, small_stack};
pub use range::api::*;
pub use scalar::{brev, brev_low, checked_brev_low, clz, ctz, ffs, nth_one, popc, popc_below};
pub use word::Word;

/// Not API: lets this project's tests reach each level by name, and its host crate share the argument checks.
#[doc(hidden)]
pub mod internals {
    pub use crate::arch::internals as arch;
    pub use crate::bitmap::internals as bitmap;
    pub use crate::each::internals as each;
    pub use crate::permute::internals as permute;
    pub use crate::range::internals as range;
    pub use crate::simd::Level;
    pub mod shape {
        pub use crate::shape::*;
    }
}
