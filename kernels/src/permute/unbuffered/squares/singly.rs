//! Takes the squares one at a time, which needs least code.

use super::pair::Pair;
use crate::arch::opaque;
use crate::permute::unbuffered::order::next_mirror;
use crate::word::Primitive;

/// # Safety
///
/// `first` has four rows of `pitch` bytes, each a power of two of `T` and at least four. They are aligned for `L`,
/// and a `T` is whole lanes.
#[inline(never)]
pub unsafe fn permute<T, L>(first: *mut u8, pitch: usize) {
    let width = 4 * size_of::<T>();
    let offset_bits = pitch.ctz() + width.ilog2();
    // The byte offsets of a square and of its mirror image.
    let (mut i, mut j) = (0, 0);
    loop {
        // SAFETY: both are multiples of `width` below `pitch`.
        unsafe {
            Pair::<T, L>::new(first.add(i), first.add(j), pitch).swap_triangle();
            if i < j {
                // Arm has so few registers that it is cheaper to find the rows again than to keep them.
                let first = if cfg!(target_arch = "arm") { opaque(first) } else { first };
                Pair::<T, L>::new(first.add(i), first.add(j), pitch).swap_diagonal();
            }
        }
        i = opaque(i + width);
        if i == pitch {
            return;
        }
        j = next_mirror(i, j, offset_bits, pitch / 2);
    }
}
