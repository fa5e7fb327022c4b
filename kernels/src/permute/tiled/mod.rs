//! The paths for processors with caches.
//!
//! Split an index into high, middle and low bits, with as many high bits as low ones. The elements that share
//! their middle bits form a square *tile*, whose rows are contiguous in memory. The permutation sends each tile
//! to the one with the mirrored middle bits, *reflected*: element `(row, column)` goes to
//! `(mirror(column), mirror(row))`. A tile is a grid of *blocks*, which are small enough to reflect in registers.
//!
//! Elements move as uninitialised bytes, which keeps padding and pointers intact, and the code depends only on
//! their size, so types of one size share it.

#[cfg(all(neon_vectors, not(miri)))]
mod aarch64;
mod block;
mod bytes;
mod direct;
mod generic;
mod job;
mod path;
mod staged;
mod tiling;
mod tiny;
mod unit;
#[cfg(any(x86_vectors, all(neon_vectors, not(miri))))]
mod vector;
#[cfg(x86_vectors)]
mod x86_64;

#[cfg(feature = "rayon")]
pub(super) use job::{Job, Share};
pub use path::Path;

/// See [`Path::in_place`].
#[inline]
pub(super) unsafe fn in_place<T>(data: &mut [T], bits: u32) {
    // SAFETY: the caller's conditions are those of both functions.
    unsafe {
        if tiny::suits::<T>(bits) { tiny::in_place(data, bits) } else { Path::best().in_place(data, bits) }
    }
}

/// See [`Path::copy`].
#[inline]
pub(super) unsafe fn into<T: Copy>(source: &[T], destination: &mut [T], bits: u32) {
    // SAFETY: the caller's conditions are those of both functions.
    unsafe {
        if tiny::suits::<T>(bits) {
            tiny::into(source, destination, bits);
        } else {
            Path::best().copy(source, destination, bits);
        }
    }
}

/// See [`Path::rows`].
#[inline]
pub(super) unsafe fn rows<T>(data: &mut [T], width: usize, bits: u32) {
    if bits > 1 {
        // SAFETY: the caller's conditions are the same.
        unsafe { Path::best().rows(data, width, bits) }
    }
}

/// See [`Path::chunks`].
#[inline]
pub(super) unsafe fn chunks<T>(data: &mut [T], bits: u32) {
    // SAFETY: the caller's conditions are those of both functions.
    unsafe { if tiny::suits::<T>(bits) { tiny::chunks(data, bits) } else { Path::best().chunks(data, bits) } }
}
