//! The set and clear bits of a bitmap.
//!
//! One scanner serves both values and both bit orders: `chunks` reads the words so that it always looks for ones.
//! Positions and filtered values come from one walk, which `walk.rs` describes, and differ only in their `sink`.

pub mod api;
mod chunks;
mod few;
mod iter;
mod order;
mod position;
mod run;
mod scanner;
mod search;
mod sink;
mod tuning;
pub mod view;
mod zero_run;

if_target!(vectors {
    mod decode;
    mod ladder;
    mod section;
    mod squeeze;
    mod walk;
});
if_target!(x86_vectors {
    mod avx512;
    mod compress;
    mod x86_64;
});
if_target!(neon_vectors {
    mod aarch64;
});

#[doc(hidden)]
pub mod internals {
    pub use super::iter::{fill, nth};
    pub use super::run::{count_ones, filter_into, positions_into};
}
