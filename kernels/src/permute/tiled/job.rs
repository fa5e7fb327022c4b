//! A permutation with its element type erased.

use core::marker::PhantomData;
use core::ops::Range;

/// Permutations of `2^bits` elements of `size` bytes, one after another in memory.
///
/// The constructors borrow the slices, and their conditions make every address of the job valid.
#[derive(Clone, Copy)]
pub(in crate::permute) struct Job<'a> {
    /// Equals `destination` if the job is in place.
    pub(super) source: *const u8,
    pub(super) destination: *mut u8,
    /// Not zero.
    pub(in crate::permute) size: usize,
    pub(super) bits: u32,
    /// The bytes of all the permutations together. Only a job in place has several.
    pub(super) total_bytes: usize,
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
        let (size, total_bytes) = (width * size_of::<T>(), size_of_val(data));
        let destination = data.as_mut_ptr().cast();
        Self {
            source: destination,
            destination,
            size,
            bits,
            total_bytes,
            share: Share::ALL,
            borrow: PhantomData,
        }
    }

    /// Writes the permutation of `source` to `destination`.
    ///
    /// # Safety
    ///
    /// Both have `2^bits` elements, which are not zero-sized.
    #[inline]
    pub(in crate::permute) unsafe fn copy<T: Copy>(
        source: &'a [T],
        destination: &'a mut [T],
        bits: u32,
    ) -> Self {
        // SAFETY: the destination is one run of `2^bits` elements.
        Self { source: source.as_ptr().cast(), ..unsafe { Self::in_place(destination, 1, bits) } }
    }

    /// The part of this job that one thread does. Only a job of one permutation, larger than
    /// [`CACHED_BYTES`](super::cache::CACHED_BYTES), can be divided.
    #[cfg(feature = "rayon")]
    pub(in crate::permute) fn only(self, share: Share) -> Self {
        Self { share, ..self }
    }

    /// The same job, with its bits known to the compiler if `L` knows them.
    #[inline(always)]
    pub(super) fn with_length<L: Length>(self) -> Self {
        Self { bits: L::BITS.unwrap_or(self.bits), ..self }
    }

    /// The bytes of one permutation.
    #[inline]
    pub(super) fn bytes(&self) -> usize {
        self.size << self.bits
    }

    /// The first byte of each permutation in the destination.
    #[inline]
    pub(super) fn starts(&self) -> impl Iterator<Item = *mut u8> {
        let (bytes, end) = (self.bytes(), self.destination.wrapping_add(self.total_bytes));
        let mut next = self.destination;
        core::iter::from_fn(move || {
            let start = next;
            next = next.wrapping_add(bytes);
            (start != end).then_some(start)
        })
    }
}

/// What the compiler knows of a job's length.
pub(super) trait Length {
    const BITS: Option<u32>;
}

pub(super) struct AnyLength;

impl Length for AnyLength {
    const BITS: Option<u32> = None;
}

/// The job's bits are `BITS`.
pub(super) struct FixedLength<const BITS: u32>;

impl<const BITS: u32> Length for FixedLength<BITS> {
    const BITS: Option<u32> = Some(BITS);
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
