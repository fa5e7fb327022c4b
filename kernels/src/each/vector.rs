//! The loop that all vector units share.

use core::marker::PhantomData;

use super::Op;
use crate::Word;

/// Vectors per step of the main loop.
const UNROLL: usize = 4;

/// A vector register. Every method is unsafe because the processor must have the instructions.
pub(super) trait Vector: Copy {
    /// Reverses the bits of each lane of type `T`.
    unsafe fn brev<T: Word>(self) -> Self;

    /// Counts the trailing zeros of each lane of type `T`.
    unsafe fn ctz<T: Word>(self) -> Self;

    /// Writes to an aligned address, past the caches where the processor needs telling.
    #[inline(always)]
    unsafe fn stream(self, to: *mut Self) {
        // SAFETY: the caller vouches for `to`.
        unsafe { to.write(self) }
    }

    /// Orders all earlier [`stream`](Self::stream)s before any later access.
    #[inline(always)]
    unsafe fn finish_streaming() {}
}

/// A source and a destination of `bytes` bytes each, which are the same or do not overlap.
pub(super) struct Job<'a, T> {
    source: *const T,
    destination: *mut T,
    bytes: usize,
    streams: bool,
    borrow: PhantomData<&'a mut [T]>,
}

impl<'a, T: Word> Job<'a, T> {
    #[inline]
    pub(super) fn in_place(data: &'a mut [T]) -> Self {
        let (bytes, start) = (size_of_val(data), data.as_mut_ptr());
        Self { source: start, destination: start, bytes, streams: false, borrow: PhantomData }
    }

    #[inline]
    pub(super) fn into(source: &'a [T], destination: &'a mut [T], streams: bool) -> Self {
        let bytes = size_of_val(source).min(size_of_val(destination));
        Self {
            source: source.as_ptr(),
            destination: destination.as_mut_ptr(),
            bytes,
            streams,
            borrow: PhantomData,
        }
    }

    /// Whether there is at least one `V` of work.
    #[inline]
    pub(super) fn fills<V>(&self) -> bool {
        self.bytes >= size_of::<V>()
    }

    /// # Safety
    ///
    /// The job [`fills`](Self::fills) a `V`, and the processor has `V`'s instructions.
    #[inline(always)]
    pub(super) unsafe fn run<O: Op, V: Vector>(self) {
        // Otherwise a vector boundary could split an element.
        const { assert!(align_of::<T>() == size_of::<T>()) };
        let size = size_of::<V>();
        let last_at = self.bytes - size;
        // Aligned stores matter more than aligned loads.
        let mut at = self.destination.addr().wrapping_neg() % size;

        // SAFETY: every access is of one `V` at an offset of at most `last_at`. The loops' stores are aligned.
        unsafe {
            // Two unaligned vectors cover the ends. They overlap the others, so in place they are read first.
            let [first] = self.results::<O, V, 1>(0);
            let [last] = self.results::<O, V, 1>(last_at);
            if self.streams {
                while at + UNROLL * size <= self.bytes {
                    for result in self.results::<O, V, UNROLL>(at) {
                        result.stream(self.target(at));
                        at += size;
                    }
                }
                V::finish_streaming();
            }
            while at + UNROLL * size <= self.bytes {
                self.target::<[V; UNROLL]>(at).write(self.results::<O, V, UNROLL>(at));
                at += UNROLL * size;
            }
            while at < last_at {
                self.target::<[V; 1]>(at).write(self.results::<O, V, 1>(at));
                at += size;
            }
            self.target::<V>(0).write_unaligned(first);
            self.target::<V>(last_at).write_unaligned(last);
        }
    }

    /// The results for `N` vectors from byte `at`, which lie within the source.
    #[inline(always)]
    unsafe fn results<O: Op, V: Vector, const N: usize>(&self, at: usize) -> [V; N] {
        // SAFETY: the caller vouches for the range and the instructions.
        unsafe {
            let mut vectors = self.source.byte_add(at).cast::<[V; N]>().read_unaligned();
            for vector in &mut vectors {
                *vector = if O::REVERSES { vector.brev::<T>() } else { vector.ctz::<T>() };
            }
            vectors
        }
    }

    #[inline(always)]
    fn target<V>(&self, at: usize) -> *mut V {
        self.destination.wrapping_byte_add(at).cast()
    }
}

/// The byte shuffle that reverses the bytes of each `T` in 16.
pub(super) const fn byte_reversal<T>() -> [u8; 16] {
    let mut indices = [0; 16];
    let mut index = 0;
    while index < indices.len() {
        indices[index] = (index ^ (size_of::<T>() - 1)) as u8;
        index += 1;
    }
    indices
}
