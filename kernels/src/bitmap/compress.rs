//! Filters a chunk of values with AVX-512.
//!
//! Each vector is compressed in a register, because straight to memory is very slow on a Zen 4. The moves are `asm!` for
//! the reason that [`squeeze`](super::squeeze) gives.

use core::arch::asm;
use core::arch::x86_64::{_bzhi_u64, _pdep_u64};

use super::decode::prefetch_output;

const VECTOR_BYTES: usize = 64;

/// Whether [`compress`] takes values of this type.
pub(super) const fn compresses<T>() -> bool {
    matches!(size_of::<T>(), 1 | 2 | 4 | 8 | 16)
}

/// Copies those of 64 values whose bits are set. It reads no others, and writes nothing after them.
///
/// # Safety
///
/// `T` [`compresses`], those values are readable, and `to` has room for them.
#[inline]
#[target_feature(enable = "avx512f,avx512bw,avx512vbmi2,bmi2,popcnt")]
pub(super) unsafe fn compress<T>(bits: u64, from: *const T, mut to: *mut T) {
    debug_assert!(compresses::<T>());
    let lanes = VECTOR_BYTES / size_of::<T>();
    for first in (0..size_of::<T>()).map(|vector| vector * lanes) {
        let selected = _bzhi_u64(bits >> first, lanes as u32);
        // The widest lanes have eight bytes, so a larger value takes two bits.
        let loaded = if size_of::<T>() == 16 { _pdep_u64(selected, 0x55) * 3 } else { selected };
        let stored = _bzhi_u64(u64::MAX, loaded.count_ones());
        macro_rules! compress {
            ($move:literal, $compress:literal) => {
                asm!(
                    concat!($move, " {vector}{{{loaded}}}{{z}}, [{from}]"),
                    concat!($compress, " {vector}{{{loaded}}}, {vector}"),
                    concat!($move, " [{to}]{{{stored}}}, {vector}"),
                    from = in(reg) from.wrapping_add(first), to = in(reg) to, loaded = in(kreg) loaded,
                    stored = in(kreg) stored, vector = out(zmm_reg) _, options(nostack, preserves_flags),
                )
            };
        }
        // Masked stores to lines that are not cached run at less than half the speed.
        prefetch_output(to, 1);
        // SAFETY: the masks keep to the selected values, and to their places in the output.
        unsafe {
            match size_of::<T>() {
                1 => compress!("vmovdqu8", "vpcompressb"),
                2 => compress!("vmovdqu16", "vpcompressw"),
                4 => compress!("vmovdqu32", "vpcompressd"),
                _ => compress!("vmovdqu64", "vpcompressq"),
            }
            to = to.add(selected.count_ones() as usize);
        }
    }
}
