//! One operation on every element of a slice.

#[cfg(neon_vectors)]
mod aarch64;
pub mod api;
#[cfg(avx512_vectors)]
mod avx512;
#[cfg(avx512_vectors)]
mod avx512vl;
#[cfg(feature = "rayon")]
mod parallel;
#[cfg(any(x86_vectors, neon_vectors))]
mod vector;
#[cfg(x86_vectors)]
mod x86_64;

#[cfg(neon_vectors)]
use aarch64 as native;
#[cfg(x86_vectors)]
use x86_64 as native;

use crate::cpu::Path;
use crate::{Error, Word, shape};

#[doc(hidden)]
pub mod internals {
    #[cfg(feature = "rayon")]
    pub use super::parallel::TASK_BYTES;
    pub use super::{Brev, Ctz, Op, STREAM_BYTES, in_place, into};
    pub use crate::cpu::Path;
}

/// A destination this large would only push its source out of the caches, so it is written past them.
pub const STREAM_BYTES: u32 = 16 << 20;

/// What is done to each element.
pub trait Op {
    /// Whether this is [`Brev`] rather than [`Ctz`].
    const REVERSES: bool;

    /// The result for one element.
    #[inline]
    fn apply<T: Word>(x: T) -> T {
        if Self::REVERSES { x.brev() } else { T::from_count(x.ctz()) }
    }
}

/// Reverses the bits.
pub enum Brev {}

impl Op for Brev {
    const REVERSES: bool = true;
}

/// Counts the trailing zeros.
pub enum Ctz {}

impl Op for Ctz {
    const REVERSES: bool = false;
}

/// Applies `O` to every element, on `path`.
#[inline]
#[cfg_attr(not(any(x86_vectors, neon_vectors)), expect(unused_variables))]
pub fn in_place<O: Op, T: Word>(path: Path, data: &mut [T]) {
    #[cfg(any(x86_vectors, neon_vectors))]
    if vector::try_in_place::<O, T>(path, data) {
        return;
    }
    for x in data {
        *x = O::apply(*x);
    }
}

/// Writes the result of `O` for every element of `source` to `destination`, on `path`.
#[inline]
pub fn into<O: Op, T: Word>(path: Path, source: &[T], destination: &mut [T]) -> Result<(), Error> {
    shape::same_len(source.len(), destination.len())?;
    part_into::<O, T>(path, source, destination, size_of_val(source));
    Ok(())
}

/// [`into`] for equally long parts of buffers of `whole_bytes` each.
#[inline]
#[cfg_attr(not(any(x86_vectors, neon_vectors)), expect(unused_variables))]
fn part_into<O: Op, T: Word>(path: Path, source: &[T], destination: &mut [T], whole_bytes: usize) {
    #[cfg(any(x86_vectors, neon_vectors))]
    if vector::try_into::<O, T>(path, source, destination, whole_bytes >= STREAM_BYTES as usize) {
        return;
    }
    for (to, &x) in destination.iter_mut().zip(source) {
        *to = O::apply(x);
    }
}
