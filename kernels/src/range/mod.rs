//! Reversing a string of bits that starts and ends anywhere.

pub mod api;
mod run;
#[cfg(vectors)]
mod short;
#[cfg(vectors)]
mod vector;
mod words;

#[doc(hidden)]
pub mod internals {
    pub use super::run::brev_range;
}
