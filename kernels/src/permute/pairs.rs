//! Which indices the permutation exchanges, and how.

use core::iter::FusedIterator;
use core::{mem, ptr};

use crate::word::Primitive;

/// Where the permutation of `2^bits` items moves item `index`. `bits` is at most `usize::BITS`.
#[inline]
pub(crate) fn mirror(index: usize, bits: u32) -> usize {
    index.brev().shift_down(usize::BITS - bits)
}

/// Swaps two elements. Unoptimised, `mem::swap` would put a whole one on the stack.
#[inline(always)]
pub(super) fn swap<T>(a: &mut T, b: &mut T) {
    if const { size_of::<T>() <= 64 || cfg!(target_arch = "nvptx64") } {
        mem::swap(a, b);
    } else {
        // SAFETY: two exclusive references are apart.
        unsafe { ptr::swap_nonoverlapping(a, b, 1) }
    }
}

/// The index pairs `(i, j)` that the permutation exchanges, with `i < j` and `i` ascending.
///
/// Made by [`swap_pairs`](crate::swap_pairs).
#[derive(Clone, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use = "iterators are lazy"]
pub struct SwapPairs {
    index: usize,
    remaining: usize,
    bits: u32,
}

impl SwapPairs {
    /// The pairs among `2^bits` items. `bits` is below `usize::BITS`.
    #[inline]
    pub(crate) fn new(bits: u32) -> Self {
        let palindromes = 1_usize << bits.div_ceil(2);
        Self { index: 0, remaining: ((1 << bits) - palindromes) / 2, bits }
    }
}

impl Iterator for SwapPairs {
    type Item = (usize, usize);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.remaining = self.remaining.checked_sub(1)?;
        loop {
            self.index += 1;
            let partner = mirror(self.index, self.bits);
            if self.index < partner {
                return Some((self.index, partner));
            }
        }
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.remaining, Some(self.remaining))
    }
}

impl ExactSizeIterator for SwapPairs {}

impl FusedIterator for SwapPairs {}
