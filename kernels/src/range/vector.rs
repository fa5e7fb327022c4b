//! The loop that all vector units share.

use super::run::Mirrors;
use crate::each::{Lanes, Vectors};
use crate::simd::{apart, enter};

impl<U: Vectors> Mirrors for U {
    #[inline]
    unsafe fn try_mirror(self, start: *mut u8, offset: usize, len: usize) -> bool {
        let whole_bytes = ((offset + len) / 8).saturating_sub(offset.div_ceil(8));
        // SAFETY: `self` proves the units, the caller vouches for the memory, and each branch checks the length.
        unsafe {
            if whole_bytes >= size_of::<U::Widest>() {
                enter!(U, |start, offset, len| mirror::<U>(start, offset, len));
            } else if whole_bytes >= size_of::<<U::Narrow as Vectors>::Widest>() {
                enter!(U::Narrow, |start, offset, len| mirror::<U::Narrow>(start, offset, len));
            } else {
                return false;
            }
        }
        true
    }
}

/// # Safety
///
/// The processor has the unit. The bytes at `start` hold the range, which covers at least one of its widest vectors.
#[inline(always)]
unsafe fn mirror<U: Vectors>(start: *mut u8, offset: usize, len: usize) {
    let (size, end) = (size_of::<U::Widest>(), offset + len);
    let (low, high) = (offset.div_ceil(8), end / 8);
    macro_rules! result {
        ($at:expr) => {
            apart!(U, result::<U::Widest>(start, offset + end, $at))
        };
    }
    debug_assert!(low + size <= high);
    // SAFETY: whole bytes of the range come from bytes that hold its bits, and so do the part bytes at its ends.
    unsafe {
        // The ends overlap what the loop writes, so they are read first.
        let pair = |byte: usize| u16::from_le_bytes(start.add(byte).cast::<[u8; 2]>().read());
        let for_head = ((pair((end - 1) / 8 - 1) << (end.wrapping_neg() % 8)) >> 8) as u8;
        let for_tail = (pair(offset / 8) >> (offset % 8)) as u8;
        let (first, last) = (result!(low), result!(high - size));

        // Aligned stores, from both ends. What one step writes, the next may need, so that is read ahead of it.
        let mut front = low + start.add(low).addr().wrapping_neg() % size;
        let mut back = high - start.add(high).addr() % size;
        if front < back {
            back -= size;
            let mut ready = [result!(front), result!(back)];
            while front + 2 * size <= back {
                let next = [result!(front + size), result!(back - size)];
                start.add(front).cast::<U::Widest>().write(ready[0]);
                start.add(back).cast::<U::Widest>().write(ready[1]);
                (front, back, ready) = (front + size, back - size, next);
            }
            start.add(front).cast::<U::Widest>().write(ready[0]);
            start.add(back).cast::<U::Widest>().write(ready[1]);
        }

        start.add(low).cast::<U::Widest>().write_unaligned(first);
        start.add(high - size).cast::<U::Widest>().write_unaligned(last);
        if !offset.is_multiple_of(8) {
            let head = &mut *start.add(low - 1);
            *head = (*head & !(u8::MAX << (offset % 8))) | (for_head.reverse_bits() << (offset % 8));
        }
        if !end.is_multiple_of(8) {
            let tail = &mut *start.add(high);
            *tail = (*tail & (u8::MAX << (end % 8))) | (for_tail.reverse_bits() >> (8 - end % 8));
        }
    }
}

/// The vector that belongs at byte `at`, if the range's two ends add up to `sum`.
///
/// # Safety
///
/// As for [`mirror`], and that vector lies within the range.
#[inline(always)]
unsafe fn result<V: Lanes>(start: *const u8, sum: usize, at: usize) -> V {
    debug_assert!(at + size_of::<V>() <= sum / 8);
    // SAFETY: both loads are of bytes that hold bits of the range.
    unsafe {
        let (from, shift) = (start.add(sum / 8 - at - size_of::<V>()), sum as u32 % 8);
        let (own, one_byte_on) = (
            from.cast::<V>().read_unaligned(),
            from.add(usize::from(shift != 0)).cast::<V>().read_unaligned(),
        );
        own.join(shift, one_byte_on, shift.wrapping_neg() % 8).brev_whole()
    }
}
