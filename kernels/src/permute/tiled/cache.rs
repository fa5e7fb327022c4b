//! What the paths assume of the caches, and how they ask for a line early.

use crate::simd::prefetch::{self, LINE_BYTES};

/// Data up to this size stays in the first-level cache, so the order of access does not matter.
pub(in crate::permute) const CACHED_BYTES: usize = 32 << 10;
/// Data up to this size is near enough that prefetching costs more than it saves.
pub(super) const NEAR_BYTES: usize = 4 << 20;

/// Starts to fetch the lines of `bytes` bytes from `start`, which need not be valid. `bytes` is not zero.
#[inline(always)]
pub(super) fn prefetch(start: *const u8, bytes: usize) {
    for line in 0..bytes.div_ceil(LINE_BYTES) {
        prefetch::far(start.wrapping_add(line * LINE_BYTES));
    }
    // An unaligned run reaches into one more.
    prefetch::far(start.wrapping_add(bytes - 1));
}
