//! Takes the squares four at a time, through subroutines. Arm's code is dense enough for that, and needs it to beat
//! a table, whose offsets it adds for free.

use super::pair::Pair;
use super::thumb;
use crate::arch::opaque;
use crate::permute::unbuffered::order::next_mirror;
use crate::word::Primitive;

/// Whether this way fits in 512 bytes, or `tables` pays for it.
pub const fn suits<T, L>() -> bool {
    if cfg!(mcu = "arm_mainline") {
        size_of::<T>() == size_of::<L>()
    } else {
        // A less aligned element has two routines. Only the one for narrow lanes would lose to a table.
        align_of::<T>() >= 4 || (cfg!(feature = "tables") && size_of::<L>() < size_of::<T>())
    }
}

/// # Safety
///
/// As for [`singly::permute`](super::singly::permute).
#[cfg_attr(not(any(unoptimised, debug_assertions)), inline(always))]
pub unsafe fn permute<T, L>(first: *mut u8, pitch: usize) {
    let width = 4 * size_of::<T>();
    // SAFETY: the caller's promise. One or two squares are their own mirror images.
    unsafe {
        if pitch >= 4 * width {
            return permute_quartets::<T, L>(first, pitch);
        }
        swap_within::<T, L>(first, pitch);
        if pitch != width {
            swap_within::<T, L>(first.add(width), pitch);
        }
    }
}

/// Treats squares as [`for_each_pair`](crate::permute::unbuffered::order::for_each_pair) treats elements.
///
/// # Safety
///
/// As for [`permute`], with at least four squares.
#[inline(never)]
unsafe fn permute_quartets<T, L>(first: *mut u8, pitch: usize) {
    let (width, half) = (4 * size_of::<T>(), pitch / 2);
    let offset_bits = pitch.ctz() + width.ilog2();
    let (mut i, mut j) = (0, 0);
    loop {
        // SAFETY: `i` and `j` are multiples of two widths, below `half`.
        unsafe {
            let (ours, mirror) = (first.add(i), first.add(j));
            swap_between::<T, L>(ours.add(width), mirror.add(half), pitch);
            if i < j {
                swap_between::<T, L>(ours, mirror, pitch);
                swap_between::<T, L>(ours.add(half + width), mirror.add(half + width), pitch);
            } else if i == j {
                swap_within::<T, L>(ours, pitch);
                swap_within::<T, L>(ours.add(half + width), pitch);
            }
        }
        i = opaque(i + 2 * width);
        if i == half {
            return;
        }
        j = next_mirror(i, j, offset_bits, half / 2);
    }
}

/// # Safety
///
/// As for [`Pair::new`], with one square.
#[inline(never)]
unsafe fn swap_within<T, L>(square: *mut u8, pitch: usize) {
    // SAFETY: the caller's promise.
    unsafe { Pair::<T, L>::new(square, square, pitch) }.swap_triangle();
}

/// # Safety
///
/// As for [`Pair::new`], with different squares.
#[cfg_attr(not(any(unoptimised, debug_assertions)), inline(always))]
unsafe fn swap_between<T, L>(ours: *mut u8, mirror: *mut u8, pitch: usize) {
    // SAFETY: the caller's promise, and the elements are as each routine needs.
    unsafe {
        match (size_of::<T>(), align_of::<L>()) {
            (4, 4) => thumb::swap_words(ours, mirror, pitch),
            (8, 4) => thumb::swap_word_pairs(ours, mirror, pitch),
            (4, 2) => thumb::swap_halfword_pairs(ours, mirror, pitch),
            _ => swap_any::<T, L>(ours, mirror, pitch),
        }
    }
}

/// # Safety
///
/// As for [`swap_between`].
#[inline(never)]
unsafe fn swap_any<T, L>(ours: *mut u8, mirror: *mut u8, pitch: usize) {
    // SAFETY: the caller's promise.
    unsafe { Pair::<T, L>::new(ours, mirror, pitch).swap_all() }
}
