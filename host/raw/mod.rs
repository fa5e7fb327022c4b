//! The launcher on device addresses and a stream handle, for any CUDA program: one that uses cudarc, the CUDA
//! runtime or its own bindings.
//!
//! Without the feature `cust` it needs no toolkit to build and no driver to start: [`Kernels::load`] opens the
//! driver, and says so if there is none.

mod bitmap;
mod context;
mod driver;
mod each;
mod handles;
pub(crate) mod kernels;
pub(crate) mod module;
mod permute;
mod span;
mod tiling;

pub use bitmap::Position;
pub use handles::{Slice, Stream};
pub use kernels::Kernels;
