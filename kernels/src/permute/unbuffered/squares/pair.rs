//! The swaps between a square and its mirror image.

use core::marker::PhantomData;

use crate::arch::opaque;
use crate::permute::unbuffered::lanes::swap_as;

/// A square and its mirror image, which may be itself. Their elements are `T`, moved in lanes of type `L`.
///
/// Row `r`, column `c` of one changes places with row `c`, column `r` of the other, where `r` and `c` each have
/// their two bits exchanged.
pub struct Pair<T, L> {
    ours: *mut u8,
    mirror: *mut u8,
    pitch: usize,
    types: PhantomData<(T, L)>,
}

impl<T, L> Pair<T, L> {
    /// # Safety
    ///
    /// From each pointer, four rows of four `T` lie `pitch` bytes apart, for this value alone to use. They are
    /// aligned for `L`, and a `T` is whole lanes. The squares are the same or do not overlap.
    #[cfg_attr(not(any(unoptimised, debug_assertions)), inline(always))]
    pub unsafe fn new(ours: *mut u8, mirror: *mut u8, pitch: usize) -> Self {
        Self { ours: opaque(ours), mirror: opaque(mirror), pitch, types: PhantomData }
    }

    #[cfg_attr(not(any(unoptimised, debug_assertions)), inline(always))]
    fn below(&self, row: *mut u8) -> *mut u8 {
        opaque(row.wrapping_add(self.pitch))
    }

    /// # Safety
    ///
    /// These are two different elements of the squares.
    #[cfg_attr(not(any(unoptimised, debug_assertions)), inline(always))]
    unsafe fn swap(a: *mut u8, column_a: usize, b: *mut u8, column_b: usize) {
        // SAFETY: the caller's promise, and that of `new`.
        unsafe { swap_as::<T, L>(a.add(column_a * size_of::<T>()), b.add(column_b * size_of::<T>())) }
    }

    /// The six swaps that take an element of `ours` to a later row. They are all that a square needs by itself.
    #[cfg_attr(not(any(unoptimised, debug_assertions)), inline(always))]
    pub fn swap_triangle(&self) {
        // SAFETY: each swap is between different rows.
        unsafe {
            let (ours_0, mirror_1) = (self.ours, self.below(self.mirror));
            Self::swap(ours_0, 2, mirror_1, 0);
            let mirror_2 = self.below(mirror_1);
            Self::swap(ours_0, 1, mirror_2, 0);
            let mirror_3 = self.below(mirror_2);
            Self::swap(ours_0, 3, mirror_3, 0);
            let ours_1 = self.below(ours_0);
            Self::swap(ours_1, 1, mirror_2, 2);
            Self::swap(ours_1, 3, mirror_3, 2);
            Self::swap(self.below(ours_1), 3, mirror_3, 1);
        }
    }

    /// The four swaps that keep an element in its row.
    ///
    /// # Safety
    ///
    /// The squares are different.
    #[cfg_attr(not(any(unoptimised, debug_assertions)), inline(always))]
    pub unsafe fn swap_diagonal(&self) {
        // SAFETY: each swap is between the two squares.
        unsafe {
            let (ours, mirror) = (self.ours, self.mirror);
            Self::swap(ours, 0, mirror, 0);
            let (ours, mirror) = (self.below(ours), self.below(mirror));
            Self::swap(ours, 2, mirror, 2);
            let (ours, mirror) = (self.below(ours), self.below(mirror));
            Self::swap(ours, 1, mirror, 1);
            Self::swap(self.below(ours), 3, self.below(mirror), 3);
        }
    }

    /// All sixteen swaps.
    ///
    /// # Safety
    ///
    /// The squares are different.
    #[cfg(target_arch = "arm")]
    #[cfg_attr(not(any(unoptimised, debug_assertions)), inline(always))]
    pub unsafe fn swap_all(&self) {
        let mirror_1 = self.below(self.mirror);
        let mirror_2 = self.below(mirror_1);
        let mirror_3 = self.below(mirror_2);
        let swap_row = {
            #[inline(always)]
            |ours: *mut u8, column: usize| {
                // SAFETY: each swap is between the two squares.
                unsafe {
                    Self::swap(ours, 0, self.mirror, column);
                    Self::swap(ours, 1, mirror_2, column);
                    Self::swap(ours, 2, mirror_1, column);
                    Self::swap(ours, 3, mirror_3, column);
                }
                self.below(ours)
            }
        };
        let ours_1 = swap_row(self.ours, 0);
        let ours_2 = swap_row(ours_1, 2);
        let ours_3 = swap_row(ours_2, 1);
        swap_row(ours_3, 3);
    }
}
