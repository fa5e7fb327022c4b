//! Launches `bitrev`'s GPU kernels, from any CUDA program.
//!
//! The kernels are written in Rust and shipped as PTX for sm_75 and later, so this crate builds with stable
//! Rust. `Kernels` takes [cust](https://docs.rs/cust)'s types. [`raw::Kernels`] has the same methods on
//! addresses and a stream handle, for cudarc or any other binding.
//!
//! # Features
//!
//! - `cust` (default): `Kernels`. cust needs a CUDA toolkit to link and an NVIDIA driver to start. Without it
//!   the crate needs neither, and opens the driver at run time.
//! - `rust-cuda`: builds the kernels with Rust-CUDA in place of the shipped PTX. Works only in a checkout.

#![cfg_attr(docsrs, feature(doc_cfg))]

mod batch;
#[cfg(feature = "cust")]
mod cust_kernels;
mod error;
pub mod raw;

#[cfg(feature = "cust")]
pub use cust;

pub use crate::batch::Batch;
#[cfg(feature = "cust")]
pub use crate::cust_kernels::{Kernels, Position};
pub use crate::error::Error;

/// Not API: lets this project's command and tests load other modules, and launch their kernels.
#[doc(hidden)]
pub mod internals {
    pub use crate::error::driver_error;
    pub use crate::raw::module::Module;

    /// The launcher on another build of the product's kernels.
    #[cfg(feature = "cust")]
    pub fn from_module(module: Module) -> Result<crate::Kernels, crate::Error> {
        crate::raw::Kernels::from_module(module).map(crate::Kernels)
    }

    /// The module that `kernels` came from.
    #[cfg(feature = "cust")]
    pub fn module(kernels: &crate::Kernels) -> &Module {
        &kernels.0.module
    }
}

/// The GPU module as text, for programs in other languages.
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
pub const PTX: &str = raw::kernels::PTX;

/// Compiles and runs the code in the manual.
#[cfg(all(doctest, feature = "cust"))]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/host.md")]
#[doc = include_str!("../docs/kernels.md")]
struct Manual;
