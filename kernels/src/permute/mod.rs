//! The bit-reversal permutation.
//!
//! Targets with an operating system use [`tiled`], which may put a buffer on the stack. Microcontrollers and GPU
//! threads use [`unbuffered`].

pub mod api;
mod pairs;
#[cfg(feature = "rayon")]
mod parallel;
#[cfg(any(unix, windows, target_family = "wasm", feature = "rayon"))]
mod tiled;
mod unbuffered;

#[cfg(any(unix, windows, target_family = "wasm", feature = "rayon"))]
use tiled as best;
#[cfg(not(any(unix, windows, target_family = "wasm", feature = "rayon")))]
use unbuffered as best;

#[doc(hidden)]
pub mod internals {
    #[cfg(any(unix, windows, target_family = "wasm", feature = "rayon"))]
    pub use super::tiled::Path;
}
