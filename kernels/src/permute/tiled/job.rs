//! A permutation with its element type erased.

use core::marker::PhantomData;
use core::ops::Range;

use super::plan::Shape;
#[cfg(feature = "rayon")]
use super::tuning::CACHED_BYTES;

/// Permutations of `2^bits` elements of `size` bytes, one after another in memory.
///
/// The constructors borrow the slices, and their conditions make every address of the job valid.
#[derive(Clone, Copy)]
pub(in crate::permute) struct Job<'a> {
    /// Equals `destination` if the job is in place, and is otherwise only read.
    pub(super) source: *mut u8,
    pub(super) destination: *mut u8,
    /// Not zero.
    pub(in crate::permute) size: usize,
    pub(super) bits: u32,
    /// The bytes of all the permutations together.
    pub(super) total_bytes: usize,
    /// The same, before any division among threads.
    pub(super) whole_bytes: usize,
    pub(super) share: Share,
    borrow: PhantomData<&'a mut ()>,
}

impl<'a> Job<'a> {
    /// Permutes each run of `2^bits` rows of `width` elements.
    ///
    /// # Safety
    ///
    /// `data` is not zero-sized, and `width * 2^bits` divides its length.
    #[inline]
    pub(in crate::permute) unsafe fn in_place<T>(data: &'a mut [T], width: usize, bits: u32) -> Self {
        debug_assert!(size_of_val(data) != 0 && data.len().is_multiple_of(width << bits));
        let (size, total_bytes) = (width * size_of::<T>(), size_of_val(data));
        let destination = data.as_mut_ptr().cast();
        Self {
            source: destination,
            destination,
            size,
            bits,
            total_bytes,
            whole_bytes: total_bytes,
            share: Share::ALL,
            borrow: PhantomData,
        }
    }

    /// The same, from `source` to `destination`.
    ///
    /// # Safety
    ///
    /// The same, and the lengths are equal.
    #[inline]
    pub(in crate::permute) unsafe fn copy<T: Copy>(
        source: &'a [T],
        destination: &'a mut [T],
        width: usize,
        bits: u32,
    ) -> Self {
        debug_assert!(source.len() == destination.len());
        // SAFETY: the caller's conditions.
        Self {
            source: source.as_ptr().cast_mut().cast(),
            ..unsafe { Self::in_place(destination, width, bits) }
        }
    }

    /// One of `2^share.bits` parts of this job.
    #[cfg(feature = "rayon")]
    pub(in crate::permute) fn only(self, share: Share) -> Self {
        let permutations = self.total_bytes / self.bytes();
        // Whole permutations are dealt out if there are many. Otherwise each is divided.
        if permutations >> share.bits < 4 && self.bytes() > CACHED_BYTES {
            return Self { share, ..self };
        }
        let boundary =
            |index: u32| ((permutations as u64 * u64::from(index)) >> share.bits) as usize * self.bytes();
        let (start, end) = (boundary(share.index), boundary(share.index + 1));
        let (source, destination) = (self.source.wrapping_add(start), self.destination.wrapping_add(start));
        Self { source, destination, total_bytes: end - start, ..self }
    }

    #[inline]
    pub(super) fn is_in_place(&self) -> bool {
        self.source == self.destination
    }

    /// The bytes of one permutation.
    #[inline]
    pub(super) fn bytes(&self) -> usize {
        self.size << self.bits
    }

    #[inline]
    pub(super) fn shape(&self) -> Shape {
        let Self { size, bits, whole_bytes, .. } = *self;
        let (in_place, address) = (self.is_in_place(), self.destination.addr());
        Shape { size, bits, whole_bytes, in_place, address, share_bits: self.share.bits }
    }
}

/// One of `2^bits` parts of a job. No two parts write the same element, or read one that another writes.
#[derive(Clone, Copy)]
pub(in crate::permute) struct Share {
    pub index: u32,
    pub bits: u32,
}

impl Share {
    const ALL: Self = Self { index: 0, bits: 0 };

    /// This part of `2^step_bits` steps.
    #[inline]
    pub(super) fn of(self, step_bits: u32) -> Range<usize> {
        let boundary = |index: u32| match step_bits.checked_sub(self.bits) {
            Some(spare) => (index as usize) << spare,
            None => index as usize >> (self.bits - step_bits),
        };
        boundary(self.index)..boundary(self.index + 1)
    }
}
