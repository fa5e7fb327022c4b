//! The bit-reversal permutation.

pub mod api {}
#[doc(hidden)]
pub mod internals {}
