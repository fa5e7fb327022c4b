//! The bit-reversal permutation.
//!
//! Targets with an operating system use `tiled`, which may put a buffer on the stack. Microcontrollers and GPU
//! threads use [`unbuffered`].

pub mod api;
mod checked;
mod digits;
mod pairs;
#[cfg(feature = "rayon")]
pub mod parallel;
pub mod small_stack;
mod straight;
pub mod unbuffered;

if_target!(operating_system {
    mod tiled;
});

#[doc(hidden)]
pub mod internals {
    pub use super::unbuffered;
    if_target!(operating_system {
        pub use super::tiled::{class::class, plan, run as tiled, tuning};
    });
}
