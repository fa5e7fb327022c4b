//! The set and clear bits of a bitmap.
//!
//! One scanner serves both values and both bit orders: `chunks` reads the words so that it always looks for ones.

#[cfg(neon_vectors)]
mod aarch64;
pub mod api;
#[cfg(avx512_vectors)]
mod avx512;
mod chunks;
#[cfg(vectors)]
mod decode;
mod iter;
mod order;
mod position;
mod run;
mod scanner;
mod search;
#[cfg(vectors)]
mod section;
#[cfg(vectors)]
mod vector;
pub mod view;
#[cfg(x86_vectors)]
mod x86_64;

#[doc(hidden)]
pub mod internals {
    pub use super::iter::{fill, nth};
    pub use super::run::{count_ones, positions_into};
}
