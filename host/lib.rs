//! Launches `bitrev`'s GPU kernels through [cust](https://docs.rs/cust).
//!
//! The kernels are written in Rust and shipped as PTX for sm_75 and later, so this crate builds with stable
//! Rust. A program that uses `Kernels` needs a CUDA toolkit to link and an NVIDIA driver to start.
//!
//! # Features
//!
//! - `cust` (default): `Kernels`. Without it the crate gives only [`PTX`], and needs no CUDA at all.
//! - `rust-cuda`: builds the kernels with Rust-CUDA in place of the shipped PTX. Works only in a checkout.

/// Wraps the body of a doc example in its set-up.
#[cfg(feature = "cust")]
macro_rules! example {
    ($($line:literal)+) => {
        concat!(
            "\n# Example\n\n```\n",
            "# use bitrev_driver as _;\n",
            "# use bitrev_cuda::{Kernels, cust::{self, prelude::*}};\n",
            "# let _context = cust::quick_init()?;\n",
            "# let (kernels, stream) = (Kernels::load()?, Stream::new(StreamFlags::DEFAULT, None)?);\n",
            $($line, "\n",)+
            "# Ok::<(), Box<dyn std::error::Error>>(())\n```"
        )
    };
}

#[cfg(feature = "cust")]
mod bitmap;
#[cfg(feature = "cust")]
mod driver;
#[cfg(feature = "cust")]
mod each;
#[cfg(feature = "cust")]
mod error;
#[cfg(feature = "cust")]
mod geometry;
#[cfg(feature = "cust")]
mod kernels;
#[cfg(feature = "cust")]
mod permute;
#[cfg(feature = "cust")]
mod span;

#[cfg(feature = "cust")]
pub use cust;

#[cfg(feature = "cust")]
pub use crate::{bitmap::Position, error::Error, kernels::Kernels};

/// Not API: lets this project's command launch the private kernels, from any module.
#[cfg(feature = "cust")]
#[doc(hidden)]
pub mod internals {
    pub use crate::driver::{Function, Module};
    pub use crate::error::driver_error;
    pub use crate::kernels::{from_module, module};
}

/// The GPU module as text, for cudarc and C++ programs.
///
/// Its stable entry points are `bitrev_brev_each_TYPE` and `bitrev_ctz_each_TYPE`, where `TYPE` is `u8`,
/// `u16`, `u32`, `u64` or `u128`. Each has this signature:
///
/// ```c
/// void kernel(const TYPE *source, TYPE *destination, uint64_t len);
/// ```
///
/// The buffers are aligned to `TYPE`, and are either the same or do not overlap. Any grid and block shape
/// gives the right result; `Kernels` uses 256 threads and one block per 16 KiB. All other entry points are
/// private.
///
/// ```
/// assert!(bitrev_cuda::PTX.contains(".entry bitrev_brev_each_u32("));
/// ```
pub const PTX: &str = include_str!(env!("BITREV_PTX"));

/// Compiles and runs the code in the manual.
#[cfg(all(doctest, feature = "cust"))]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/host.md")]
#[doc = include_str!("../docs/kernels.md")]
struct Manual;
