//! What the paths assume of the caches, and how they ask for a line early.

use crate::simd::prefetch::{self, LINE_BYTES};

/// Data up to this size stays in the first-level cache, so the order of access does not matter.
pub(in crate::permute) const CACHED_BYTES: usize = 32 << 10;
/// Data up to this size is near enough that prefetching costs more than it saves.
pub(super) const NEAR_BYTES: usize = 4 << 20;
/// A destination this large would only push its source out of the caches, so it is written past them.
pub(super) const STREAM_BYTES: usize = 16 << 20;

/// Evaluates an expression with the length of a row, as a constant for the tiles of the usual elements.
macro_rules! with_usual_len {
    ($len:ident => $body:expr) => {
        match $len {
            256 => {
                let $len: usize = 256;
                $body
            }
            512 => {
                let $len: usize = 512;
                $body
            }
            _ => $body,
        }
    };
}
pub(super) use with_usual_len;

/// Starts to fetch the lines of `bytes` bytes from `start`, which need not be valid. `bytes` is not zero.
#[inline(always)]
pub(super) fn prefetch(start: *const u8, bytes: usize) {
    /// The processor's own prefetcher takes over in a longer run.
    const MAX_BYTES: usize = 1024;
    let bytes = bytes.min(MAX_BYTES);
    for line in 0..bytes.div_ceil(LINE_BYTES) {
        prefetch::far(start.wrapping_add(line * LINE_BYTES));
    }
    // An unaligned run reaches into one more.
    prefetch::far(start.wrapping_add(bytes - 1));
}

/// [`prefetch`] for several rows.
#[inline(never)]
pub(super) fn prefetch_rows(first: *const u8, stride: usize, rows: usize, bytes: usize) {
    with_usual_len!(bytes => for row in 0..rows {
        prefetch(first.wrapping_add(row * stride), bytes);
    });
}
