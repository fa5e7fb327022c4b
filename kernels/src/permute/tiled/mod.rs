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
mod cache;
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

pub use path::Path;
#[cfg(feature = "rayon")]
pub(super) use {
    cache::CACHED_BYTES,
    job::{Job, Share},
};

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
    // SAFETY: the caller's conditions are those of both functions.
    unsafe {
        if tiny::suits_rows(data, bits) {
            tiny::rows(data, width, bits)
        } else {
            Path::best().rows(data, width, bits)
        }
    }
}

/// See [`Path::chunks`].
#[inline]
pub(super) unsafe fn chunks<T>(data: &mut [T], bits: u32) {
    /// A large batch is fetched in pieces of a chunk, or of about this size if that is more.
    const PIECE_BYTES: usize = 1024;
    /// The processor's own prefetcher follows shorter chunks, and fetching a longer one would stall the work.
    const CHUNK_BYTES: core::ops::RangeInclusive<usize> = 512..=8192;
    /// How far past a piece the fetching starts.
    const LEAD_BYTES: usize = 2048;

    let prefetches =
        bits > 1 && size_of_val(data) > cache::NEAR_BYTES && CHUNK_BYTES.contains(&(size_of::<T>() << bits));
    let piece_len = if prefetches {
        (PIECE_BYTES / size_of::<T>()).max(1).next_multiple_of(1 << bits)
    } else {
        data.len()
    };
    for piece in data.chunks_mut(piece_len) {
        if prefetches {
            cache::prefetch(
                piece.as_ptr_range().end.cast::<u8>().wrapping_add(LEAD_BYTES),
                size_of_val(piece),
            );
        }
        // SAFETY: `2^bits` divides the length of each piece.
        unsafe {
            if tiny::suits::<T>(bits) { tiny::chunks(piece, bits) } else { Path::best().chunks(piece, bits) }
        }
    }
}
