//! A rearrangement of an index's bits that undoes itself.

use core::mem::MaybeUninit;

use crate::arch::COUNTS_IN_HARDWARE;
use crate::word::Primitive;

/// Hides a value that a loop depends on. The loops here are short, and unrolling them would take more flash than the swaps do.
#[inline(always)]
pub fn rolled(counter: usize) -> usize {
    #[cfg(mcu)]
    let counter = crate::arch::opaque(counter);
    counter
}

/// `position` moved by `step` for each bit of a digit. `radix` is a power of two.
#[inline(always)]
pub fn past_digit(mut position: isize, step: isize, mut radix: usize) -> isize {
    if COUNTS_IN_HARDWARE {
        return position + step * radix.ctz() as isize;
    }
    // Radices are small, so this is as fast as a look-up and needs no table.
    position -= step;
    loop {
        (radix, position) = (radix / 2, rolled((position + step) as usize) as isize);
        if radix == 0 {
            return position;
        }
    }
}

/// Trades bits of an index in pairs, which gives its partner.
///
/// Adding one to an index flips its bits up to some bit `k`. Entry `k` has the bits that this flips in the partner.
/// There is an entry for each bit of an index.
pub struct Exchange {
    flips: [MaybeUninit<usize>; usize::BITS as usize],
}

impl Exchange {
    /// One for indices of no bits.
    #[inline(always)]
    pub fn new() -> Self {
        Self { flips: [MaybeUninit::uninit(); usize::BITS as usize] }
    }

    /// Becomes the exchange that lays the digits out from bit `start` in the direction of `step`, the lowest digit
    /// first and each with its highest bit first. Upwards from 0 that reverses the bits within each digit, and downwards
    /// from the top it reverses the digits.
    ///
    /// # Safety
    ///
    /// The radices are powers of two. `step` is 1 or -1, and every bit lands within a `usize`.
    #[cfg_attr(not(any(unoptimised, debug_assertions)), inline(always))]
    pub unsafe fn lay_out(&mut self, radices: &[usize], mut start: isize, step: isize) {
        let (mut entry, mut flips) = (self.flips.as_mut_ptr(), 0);
        for &radix in radices.iter().rev() {
            let end = past_digit(start, step, radix);
            let mut position = end;
            while position != start {
                position = rolled((position - step) as usize) as isize;
                // SAFETY: each entry is for another bit of a `usize`.
                unsafe {
                    core::hint::assert_unchecked((position as usize) < usize::BITS as usize);
                    flips |= 1 << position;
                    (*entry).write(flips);
                    entry = entry.add(1);
                }
            }
            start = end;
        }
    }

    /// The partner of index `1 << bit`.
    ///
    /// # Safety
    ///
    /// An index has that bit.
    #[inline(always)]
    pub unsafe fn partner_of_bit(&self, bit: usize) -> usize {
        // SAFETY: each bit of an index has an entry.
        unsafe {
            let entry = self.flips.as_ptr().cast::<usize>().add(bit);
            if bit == 0 { *entry } else { *entry ^ *entry.sub(1) }
        }
    }

    /// The bits in which the partners of `index - 1` and `index` differ.
    ///
    /// # Safety
    ///
    /// `index` is not 0, and at least its lowest `clear_bits` bits are clear.
    #[inline(always)]
    pub unsafe fn flips_on_reaching(&self, index: usize, clear_bits: usize) -> usize {
        let flips = self.flips.as_ptr().cast::<usize>();
        // SAFETY: each bit of an index has an entry.
        unsafe {
            if COUNTS_IN_HARDWARE {
                return *flips.add(index.ctz() as usize);
            }
            let (mut entry, mut rest) = (flips.add(clear_bits), index >> clear_bits);
            while rest % 2 == 0 {
                (entry, rest) = (entry.add(1), rolled(rest / 2));
            }
            *entry
        }
    }
}
