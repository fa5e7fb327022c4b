//! Visits indices with their mirror images. Everything is inlined, so that a constant length folds.

use crate::arch::REVERSES_IN_HARDWARE;
use crate::word::Primitive;

/// The mirror image of a counter `i` within `bits` bits, which are at least one. `j` is that of the count before,
/// and `carry` that of the counter's step.
#[inline(always)]
pub fn next_mirror(i: usize, mut j: usize, bits: u32, mut carry: usize) -> usize {
    if REVERSES_IN_HARDWARE {
        return i.brev().wrapping_shr(usize::BITS - bits);
    }
    // It is cheaper to count in reverse: this adds one at the top, and carries downwards.
    while j & carry != 0 {
        j ^= carry;
        carry /= 2;
    }
    j | carry
}

/// Calls `visit(i, j, half)` for each even `i` in the lower half of `len`, which is `2^bits` and at least 4. Its
/// mirror image `j` is even and in the lower half too, so one reversal settles four indices: adding 1 to either
/// adds `half` to the other.
#[inline(always)]
pub fn for_each_quartet(len: usize, bits: u32, mut visit: impl FnMut(usize, usize, usize)) {
    let (half, mut i, mut j) = (len / 2, 0, 0);
    loop {
        visit(i, j, half);
        i += 2;
        if i == half {
            return;
        }
        j = next_mirror(i, j, bits, half / 2);
    }
}

/// Calls `swap` once for each pair of different indices below `len`, which is `2^bits`, that mirror each other.
#[inline(always)]
pub fn for_each_pair(len: usize, bits: u32, swap: impl Fn(usize, usize)) {
    if len >= 4 {
        for_each_quartet(
            len,
            bits,
            #[inline(always)]
            |i, j, half| {
                swap(i + 1, j + half);
                if i < j {
                    swap(i, j);
                    swap(i + half + 1, j + half + 1);
                }
            },
        );
    }
}
