//! The bit-reversal permutation.
//!
//! Targets with an operating system use [`tiled`], which may put a buffer on the stack. Microcontrollers and GPU
//! threads use [`unbuffered`].

pub mod api;
mod pairs;
#[cfg(feature = "rayon")]
mod parallel;
mod unbuffered;

macro_rules! tiled_if {
    ($hosted:meta) => {
        #[cfg($hosted)]
        mod tiled;
        #[cfg($hosted)]
        use tiled as best;
        #[cfg(not($hosted))]
        use unbuffered as best;

        #[doc(hidden)]
        pub mod internals {
            #[cfg($hosted)]
            pub use super::tiled::Path;
        }
    };
}

tiled_if!(any(unix, windows, target_family = "wasm", feature = "rayon"));
