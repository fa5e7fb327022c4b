//! One operation on every element of a slice.

pub mod api;
#[doc(hidden)]
pub mod internals {}
