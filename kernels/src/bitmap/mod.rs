//! The set bits of a bitmap.

pub mod api {}
#[doc(hidden)]
pub mod internals {}
