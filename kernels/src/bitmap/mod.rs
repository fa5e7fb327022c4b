//! The set bits of a bitmap.

mod chunks;
mod generic;
mod iter;
mod position;
mod view;

pub mod api {
    pub use super::iter::{Ones, Runs};
    pub use super::position::Position;
    pub use super::view::Bitmap;
}
#[doc(hidden)]
pub mod internals {}
