//! The bit-reversal permutation.

pub mod api;
#[doc(hidden)]
pub mod internals {}
mod pairs;
mod unbuffered;

use unbuffered as best;
