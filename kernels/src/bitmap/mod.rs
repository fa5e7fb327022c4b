//! The set bits of a bitmap.

#[cfg(neon_vectors)]
mod aarch64;
#[cfg(avx512_vectors)]
mod avx512;
mod chunks;
#[cfg(any(x86_vectors, neon_vectors))]
mod decode;
mod generic;
mod iter;
mod position;
#[cfg(any(x86_vectors, neon_vectors))]
mod queue;
#[cfg(any(x86_vectors, neon_vectors))]
mod vector;
mod view;
#[cfg(x86_vectors)]
mod x86_64;

#[cfg(neon_vectors)]
use aarch64 as native;
use api::{Bitmap, Position};
#[cfg(x86_vectors)]
use x86_64 as native;

use crate::cpu::Path;
use crate::{Error, Word, shape};

pub mod api {
    pub use super::iter::{Ones, Runs};
    pub use super::position::Position;
    pub use super::view::Bitmap;
}

#[doc(hidden)]
pub mod internals {
    pub use super::{count_ones, positions_into};
    pub use crate::cpu::Path;
}

/// [`Bitmap::count_ones`] on `path`.
#[inline]
#[cfg_attr(not(any(x86_vectors, neon_vectors)), expect(unused_variables))]
pub fn count_ones<W: Word>(path: Path, bitmap: Bitmap<'_, W>) -> usize {
    #[cfg(any(x86_vectors, neon_vectors))]
    return native::count_ones(path, vector::as_bytes(bitmap));
    #[cfg(not(any(x86_vectors, neon_vectors)))]
    generic::count_ones(bitmap)
}

/// [`Bitmap::positions_into`] on `path`.
#[inline]
pub fn positions_into<W: Word, P: Position>(
    path: Path,
    bitmap: Bitmap<'_, W>,
    output: &mut [P],
) -> Result<usize, Error> {
    shape::positions_fit(bitmap.len, P::WIDTH)?;
    #[cfg(any(x86_vectors, neon_vectors))]
    let count = if bitmap.len < vector::MIN_QUEUED_BITS {
        generic::positions_into(bitmap, output)
    } else {
        native::positions_into(path, vector::as_bytes(bitmap), output)
    };
    #[cfg(not(any(x86_vectors, neon_vectors)))]
    let count = generic::positions_into(bitmap, output);
    count.ok_or_else(|| Error::OutputTooShort { needed: count_ones(path, bitmap), capacity: output.len() })
}
