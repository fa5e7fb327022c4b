//! The loop that all vector units share.

use super::op::Op;
use super::run::Each;
use crate::Word;
use crate::simd::{Unit, enter};

/// Vectors per step of the main loop.
const UNROLL: usize = 4;
const PAGE_BYTES: usize = 4096;

/// A vector register. Every method is unsafe because the processor must have the instructions.
pub(crate) trait Lanes: Copy {
    /// Reverses the bits of each lane of type `T`.
    unsafe fn brev<T: Word>(self) -> Self;

    /// Counts the trailing zeros of each lane of type `T`.
    unsafe fn ctz<T: Word>(self) -> Self;

    /// Reverses all bits as one string.
    unsafe fn brev_whole(self) -> Self;

    /// `self >> down | other << up`, in 64-bit lanes.
    unsafe fn join(self, down: u32, other: Self, up: u32) -> Self;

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

/// A unit that has vectors.
///
/// # Safety
///
/// A processor with this unit has the instructions of both types.
pub(crate) unsafe trait Vectors: Unit {
    type Widest: Lanes;
    /// For a job that does not fill the widest.
    type Narrow: Vectors;
}

impl<U: Vectors> Each for U {
    #[inline]
    unsafe fn try_run<O: Op, T: Word>(
        self,
        source: *const T,
        destination: *mut T,
        bytes: usize,
        streams: bool,
    ) -> bool {
        // A store across two pages costs more than a plain loop over this few bytes.
        if bytes <= 128 && destination.addr() % PAGE_BYTES + bytes > PAGE_BYTES {
            return false;
        }
        // SAFETY: `self` proves the units, the caller vouches for the buffers, and each branch checks the length.
        unsafe {
            if bytes >= size_of::<U::Widest>() {
                run_on::<O, T, U>(source, destination, bytes, streams);
            } else if bytes >= size_of::<<U::Narrow as Vectors>::Widest>() {
                run_on::<O, T, U::Narrow>(source, destination, bytes, streams);
            } else {
                return false;
            }
        }
        true
    }
}

/// [`run`] on a unit that the processor has.
///
/// # Safety
///
/// As for that function.
#[inline(always)]
unsafe fn run_on<O: Op, T: Word, U: Vectors>(
    source: *const T,
    destination: *mut T,
    bytes: usize,
    streams: bool,
) {
    // SAFETY: the caller's conditions.
    unsafe {
        enter!(U, |source, destination, bytes, streams| run::<O, T, U::Widest>(
            source,
            destination,
            bytes,
            streams
        ))
    }
}

/// # Safety
///
/// The processor has `V`'s instructions. `source` and `destination` are the same or do not overlap, and each has
/// `bytes` bytes, which is at least one `V`.
#[inline(always)]
unsafe fn run<O: Op, T: Word, V: Lanes>(source: *const T, destination: *mut T, bytes: usize, streams: bool) {
    // Otherwise a vector boundary could split an element.
    const { assert!(align_of::<T>() == size_of::<T>()) };
    let (size, step) = (size_of::<V>(), UNROLL * size_of::<V>());
    debug_assert!(bytes >= size && bytes.is_multiple_of(size_of::<T>()));
    // Aligned stores matter more than aligned loads.
    let head = destination.addr().wrapping_neg() % size;

    // SAFETY: every access ends within `bytes`, and the loops' stores are aligned.
    unsafe {
        // Unaligned vectors cover the ends. They overlap the others, so in place they must be read first.
        let [first] = results::<O, T, V, 1>(source);
        let [last] = results::<O, T, V, 1>(source.byte_add(bytes - size));
        let (mut from, mut to) = (source.byte_add(head), destination.byte_add(head).cast::<V>());
        let (steps, rest) = ((bytes - head) / step, (bytes - head) % step);
        if streams {
            for _ in 0..steps {
                for result in results::<O, T, V, UNROLL>(from) {
                    result.stream(to);
                    to = to.add(1);
                }
                from = from.byte_add(step);
            }
            V::finish_streaming();
        } else {
            for _ in 0..steps {
                to.cast::<[V; UNROLL]>().write(results::<O, T, V, UNROLL>(from));
                (from, to) = (from.byte_add(step), to.add(UNROLL));
            }
        }
        if head == 0 && rest == 0 {
            return;
        }
        for _ in 0..rest / size {
            to.cast::<[V; 1]>().write(results::<O, T, V, 1>(from));
            (from, to) = (from.byte_add(size), to.add(1));
        }
        destination.cast::<V>().write_unaligned(first);
        destination.byte_add(bytes - size).cast::<V>().write_unaligned(last);
    }
}

/// The results for the `N` vectors at `from`.
///
/// # Safety
///
/// They are readable, and the processor has the instructions.
#[inline(always)]
unsafe fn results<O: Op, T: Word, V: Lanes, const N: usize>(from: *const T) -> [V; N] {
    // SAFETY: the caller vouches for the memory and the instructions.
    unsafe {
        let mut vectors = from.cast::<[V; N]>().read_unaligned();
        for vector in &mut vectors {
            *vector = if O::REVERSES { vector.brev::<T>() } else { vector.ctz::<T>() };
        }
        vectors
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
