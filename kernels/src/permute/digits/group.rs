//! Groups of elements that move together.
//!
//! Finding a partner costs more than a swap, so it is done once for a group, whose offsets fit in the instructions.

use core::mem::MaybeUninit;

use crate::permute::unbuffered;

/// Takes a group, its partner, and the distances in bytes from a square's row 0 to its rows 1 and 2.
type Routine<T> = unsafe extern "C" fn(*mut T, *mut T, usize, usize);

/// A kind of group. Its routines are pointers, so that on a microcontroller all kinds share one loop.
pub struct Group<T> {
    /// The bits of an index that tell a group's elements apart.
    pub mask: usize,
    /// How many of the lowest bits are among them.
    pub run_bits: usize,
    rows: [usize; 2],
    within: Routine<T>,
    between: Routine<T>,
}

impl<T> Group<T> {
    /// `2^BITS` adjacent elements, at most 8, for an exchange that reverses those bits.
    #[inline(always)]
    pub fn run<const BITS: usize>() -> Self {
        let between: Routine<T> = match () {
            #[cfg(mcu = "arm_baseline")]
            () if const { BITS == 3 && super::thumb::suits::<T>() } => super::thumb::swap_runs,
            () => swap_runs::<T, BITS>,
        };
        Self {
            mask: (1 << BITS) - 1,
            run_bits: BITS,
            rows: [0; 2],
            within: swap_within_run::<T, BITS>,
            between,
        }
    }

    /// Four rows of four adjacent elements, which are transposed on their way. `one` and `two` are the partners of
    /// indices 1 and 2, and lie above both.
    #[inline(always)]
    pub fn square(one: usize, two: usize) -> Self {
        let between: Routine<T> = match () {
            #[cfg(mcu = "arm_baseline")]
            () if const { super::thumb::suits::<T>() } => super::thumb::swap_squares,
            () => swap_squares,
        };
        let rows = [one * size_of::<T>(), two * size_of::<T>()];
        Self { mask: 3 | one | two, run_bits: 2, rows, within: swap_half_of_squares, between }
    }

    /// Swaps a group with its partner.
    ///
    /// # Safety
    ///
    /// Each pointer starts a group of this kind. They are the same if `is_own_partner`, and else apart.
    #[cfg_attr(not(any(unoptimised, debug_assertions)), inline(always))]
    pub unsafe fn swap(&self, ours: *mut T, theirs: *mut T, is_own_partner: bool) {
        let [one, two] = self.rows;
        // SAFETY: the caller's conditions.
        unsafe {
            if cfg!(not(mcu)) && is_own_partner {
                // Called by itself, a known routine is inlined.
                return (self.within)(ours, theirs, one, two);
            }
            (if is_own_partner { self.within } else { self.between })(ours, theirs, one, two);
        }
    }
}

/// # Safety
///
/// `run` has `2^BITS` elements, at most 8.
#[inline]
unsafe extern "C" fn swap_within_run<T, const BITS: usize>(run: *mut T, _: *mut T, _: usize, _: usize) {
    unroll!(AT {
        if const { AT < mirror(AT, BITS) } {
            // SAFETY: the places differ, and are within the run.
            unsafe { swap(run, AT, run, const { mirror(AT, BITS) }) };
        }
    } 1 3);
}

/// # Safety
///
/// Each pointer has `2^BITS` elements, at most 8. The runs are apart.
#[inline]
unsafe extern "C" fn swap_runs<T, const BITS: usize>(ours: *mut T, theirs: *mut T, _: usize, _: usize) {
    // SAFETY: the caller's conditions.
    unsafe {
        if const { crate::target::VECTORS && size_of::<T>() <= 16 } {
            return swap_runs_at_once::<T, BITS>(ours, theirs);
        }
        unroll!(AT {
            if const { AT >> BITS == 0 } {
                swap(ours, AT, theirs, const { mirror(AT, BITS) });
            }
        } 0 1 2 3 4 5 6 7);
    }
}

/// Reads both runs before it writes either, which lets the compiler use vectors.
///
/// # Safety
///
/// As for [`swap_runs`].
#[cfg_attr(not(unoptimised), inline(always))]
unsafe fn swap_runs_at_once<T, const BITS: usize>(ours: *mut T, theirs: *mut T) {
    let (mut our_run, mut their_run) = (MaybeUninit::<[T; 8]>::uninit(), MaybeUninit::<[T; 8]>::uninit());
    let (our_run, their_run) = (our_run.as_mut_ptr().cast::<T>(), their_run.as_mut_ptr().cast::<T>());
    // SAFETY: every element ends up in one place.
    unsafe {
        our_run.copy_from_nonoverlapping(ours, 1 << BITS);
        their_run.copy_from_nonoverlapping(theirs, 1 << BITS);
        for (to, from) in [(ours, their_run), (theirs, our_run)] {
            unroll!(AT {
                if const { AT >> BITS == 0 } {
                    to.add(AT).copy_from_nonoverlapping(from.add(const { mirror(AT, BITS) }), 1);
                }
            } 0 1 2 3 4 5 6 7);
        }
    }
}

/// Where element `at` of a run of `2^bits` goes. Past the end, it stays.
const fn mirror(at: usize, bits: usize) -> usize {
    if at >> bits == 0 { crate::soft::brev_low_usize(at, bits as u32) } else { at }
}

/// The six swaps that take an element of `ours` to a later row. They are all that a square needs by itself.
///
/// # Safety
///
/// From each pointer, rows of four elements lie 0, `one`, `two` and `one + two` bytes on. The squares are the same or
/// apart.
#[inline(never)]
unsafe extern "C" fn swap_half_of_squares<T>(ours: *mut T, theirs: *mut T, one: usize, two: usize) {
    // SAFETY: the caller's conditions.
    unsafe { transpose::<T, false>(ours, theirs, one, two) }
}

/// # Safety
///
/// As for [`swap_half_of_squares`], and the squares are apart.
unsafe extern "C" fn swap_squares<T>(ours: *mut T, theirs: *mut T, one: usize, two: usize) {
    // SAFETY: the caller's conditions.
    unsafe {
        transpose::<T, true>(theirs, ours, one, two);
        swap_half_of_squares(ours, theirs, one, two);
    }
}

/// # Safety
///
/// As for [`swap_half_of_squares`]. With `DIAGONAL`, the squares are apart.
#[cfg_attr(not(any(unoptimised, debug_assertions)), inline(always))]
unsafe fn transpose<T, const DIAGONAL: bool>(ours: *mut T, theirs: *mut T, one: usize, two: usize) {
    let theirs = [theirs, row(theirs, one), row(theirs, two), row(row(theirs, two), one)];
    unroll!(ROW {
        let ours = match ROW {
            0 => ours,
            1 => row(ours, one),
            2 => row(ours, two),
            _ => row(row(ours, two), one),
        };
        unroll!(COLUMN {
            if const { ROW < COLUMN + DIAGONAL as usize } {
                // SAFETY: the swap is between different rows, or different squares.
                unsafe { swap(ours, COLUMN, theirs[COLUMN], ROW) };
            }
        } 0 1 2 3);
    } 0 1 2 3);
}

/// `first` plus `bytes`, hidden so that a small core keeps it in a register and adds only constants to it.
#[inline(always)]
fn row<T>(first: *mut T, bytes: usize) -> *mut T {
    let row = first.cast::<u8>().wrapping_add(bytes);
    #[cfg(mcu)]
    let row = crate::arch::opaque(row);
    row.cast()
}

/// # Safety
///
/// `a.add(column_a)` and `b.add(column_b)` are different elements.
#[cfg_attr(not(any(unoptimised, debug_assertions)), inline(always))]
unsafe fn swap<T>(a: *mut T, column_a: usize, b: *mut T, column_b: usize) {
    // SAFETY: the caller's condition.
    unsafe { unbuffered::swap(&mut *a.add(column_a), &mut *b.add(column_b)) }
}
