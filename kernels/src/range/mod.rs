//! Reversing a string of bits that starts and ends anywhere.

pub mod api;
mod run;
mod words;

if_target!(vectors {
    mod short;
    mod vector;
});

#[doc(hidden)]
pub mod internals {
    pub use super::run::brev_range;
}
