//! The bit-reversal permutation.
//!
//! Targets with an operating system use `tiled`, which may put a buffer on the stack. Microcontrollers and GPU
//! threads use [`unbuffered`].

pub mod api;
mod checked;
mod pairs;
#[cfg(feature = "rayon")]
pub mod parallel;
pub mod small_stack;
#[cfg(tiles)]
mod tiled;
pub mod unbuffered;

#[doc(hidden)]
pub mod internals {
    #[cfg(tiles)]
    pub use super::tiled::run as tiled;
    pub use super::unbuffered;
}
