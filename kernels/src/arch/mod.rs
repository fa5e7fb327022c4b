//! Word-sized primitives: `brev`, `ctz`, `clz`, `popc` and `ffs` for each unsigned width.
//!
//! One file per instruction set supplies them all. It may import `builtin::*` and shadow those that it can beat.

#[cfg(not(target_arch = "nvptx64"))]
mod builtin;
#[cfg(target_arch = "nvptx64")]
mod nvptx;

#[cfg(not(target_arch = "nvptx64"))]
pub(crate) use builtin::*;
#[cfg(target_arch = "nvptx64")]
pub(crate) use nvptx::*;

#[doc(hidden)]
pub mod internals {}
