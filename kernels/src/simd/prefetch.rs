//! Asking for a cache line early. The address need not be valid.

pub const LINE_BYTES: usize = 64;

/// Into the first-level cache. Not on Arm, whose cores notice a stream of stores and stop fetching its lines, which
/// this would undo.
#[inline(always)]
pub fn near<T>(address: *const T) {
    if_target!(x86_vectors {
        use core::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: the target has SSE, and a prefetch takes any address.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(address.cast()) };
    });
}

/// Into the second-level cache.
#[inline(always)]
pub fn far(address: *const u8) {
    if_target!(x86_vectors {
        use core::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        // SAFETY: the target has SSE, and a prefetch takes any address.
        unsafe { _mm_prefetch::<_MM_HINT_T1>(address.cast()) };
    });
    if_target!(neon_vectors {
        // SAFETY: a prefetch takes any address and changes nothing.
        unsafe { core::arch::asm!("prfm pldl2keep, [{}]", in(reg) address, options(readonly, nostack, preserves_flags)) };
    });
}
