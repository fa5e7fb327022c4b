//! Asking for a cache line early. The address need not be valid.

#[cfg(x86_vectors)]
use core::arch::x86_64::{_MM_HINT_T0, _MM_HINT_T1, _mm_prefetch};

pub const LINE_BYTES: usize = 64;

/// Into the first-level cache. Not on Arm, whose cores notice a stream of stores and stop fetching its lines, which
/// this would undo.
#[inline(always)]
pub fn near<T>(_address: *const T) {
    #[cfg(x86_vectors)]
    // SAFETY: the target has SSE, and a prefetch takes any address.
    unsafe {
        _mm_prefetch::<_MM_HINT_T0>(_address.cast());
    }
}

/// Into the second-level cache.
#[cfg_attr(not(tiles), expect(dead_code))]
#[inline(always)]
pub fn far(_address: *const u8) {
    #[cfg(x86_vectors)]
    // SAFETY: the target has SSE, and a prefetch takes any address.
    unsafe {
        _mm_prefetch::<_MM_HINT_T1>(_address.cast());
    }
    #[cfg(all(neon_vectors, not(miri)))]
    // SAFETY: a prefetch takes any address and changes nothing.
    unsafe {
        core::arch::asm!("prfm pldl2keep, [{}]", in(reg) _address, options(readonly, nostack, preserves_flags));
    }
}
