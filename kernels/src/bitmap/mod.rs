//! The set bits of a bitmap.

#[cfg(neon_vectors)]
mod aarch64;
pub mod api;
#[cfg(avx512_vectors)]
mod avx512;
mod chunks;
#[cfg(vectors)]
mod decode;
mod generic;
mod iter;
mod position;
#[cfg(vectors)]
mod queue;
mod run;
#[cfg(vectors)]
mod vector;
pub mod view;
#[cfg(x86_vectors)]
mod x86_64;

#[doc(hidden)]
pub mod internals {
    pub use super::run::{count_ones, positions_into};
}
