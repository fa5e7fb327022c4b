//! Digit reversal of cached data, in one pass of vectors. It is 1.4 to 3 times as fast as two passes.
//!
//! A vector holds the elements that differ in the lowest bits of their index. Take as many vectors as it has elements,
//! which differ in the bits that are to become the lowest: transposed, they are whole vectors of the result.
//!
//! ```text
//! radices 4, 8, 8, in vectors of four      a1 a0 | b2 b1 b0 | c2 c1 c0   ->   c2 c1 c0 | b2 b1 b0 | a1 a0
//!                                          -----                 =====           -----              =====
//!                                          rows read           columns        rows written        columns
//! ```
//!
//! The other bits tell the squares apart. If the radices read the same both ways, squares trade places in pairs.
//! Otherwise they go to a buffer, which is copied back.

use core::mem::MaybeUninit;

use super::block::opaque;
use super::cell::Cell;
use super::native::{self, Cell32};
use super::tuning::CACHED_BYTES;
use super::vector::{Interleave, Square};
use crate::simd::{Avx2, Level, enter};

const VECTOR_BYTES: usize = Cell32::BYTES;

#[repr(align(64))]
struct Buffer(#[expect(dead_code, reason = "reached through a pointer")] [u8; CACHED_BYTES]);

/// Reverses the digits and says so, or does nothing if this method does not suit.
///
/// # Safety
///
/// The radices are powers of two whose product is the length, and `is_palindrome` tells whether they read the same both
/// ways.
#[inline]
pub unsafe fn try_run<T>(data: &mut [T], radices: &[usize], is_palindrome: bool) -> bool {
    let run = match size_of::<T>() {
        4 => of_4_bytes,
        8 => of_8_bytes,
        // Squares of two by two gain nothing over two passes.
        _ => return false,
    };
    let bytes = size_of_val(data);
    native::IS_BUILT
        && (4 * VECTOR_BYTES..=CACHED_BYTES).contains(&bytes)
        && native::is_supported(Level::best())
        // SAFETY: the caller's conditions, and those just checked.
        && unsafe { run(data.as_mut_ptr().cast(), bytes, radices, is_palindrome) }
}

/// Not generic, so that this crate compiles them and a user's does not.
macro_rules! sizes {
    ($($name:ident: $size:literal, $side:literal;)+) => {$(
        unsafe fn $name(data: *mut u8, bytes: usize, radices: &[usize], is_palindrome: bool) -> bool {
            // SAFETY: `try_run` has checked the size and the unit.
            unsafe {
                if is_palindrome {
                    enter!(Avx2, |data, bytes, radices| swap::<$size, $side>(data, bytes, radices).is_some())
                } else {
                    enter!(Avx2, |data, bytes, radices| buffer::<$size, $side>(data, bytes, radices).is_some())
                }
            }
        }
    )+};
}

sizes! {
    of_4_bytes: 4, 8;
    of_8_bytes: 8, 4;
}

/// An offset in the data, and the one that it is moved to.
#[derive(Clone, Copy)]
struct Move {
    from: usize,
    to: usize,
}

impl Move {
    const NONE: Self = Self { from: 0, to: 0 };

    #[inline(always)]
    fn flipped(self, other: Self) -> Self {
        Self { from: self.from ^ other.from, to: self.to ^ other.to }
    }
}

/// Where the squares lie, each of `SIDE` vectors of elements of `SIZE` bytes.
struct Squares<const SIZE: usize, const SIDE: usize> {
    /// From a square's first row to each row that is read, and to each that is written.
    rows: [Move; SIDE],
    /// From a square to its twin, which is written beside it.
    twin: Move,
    /// What each other bit of an index adds.
    steps: [MaybeUninit<Move>; CACHED_BYTES.ilog2() as usize],
    step_count: usize,
}

impl<const SIZE: usize, const SIDE: usize> Squares<SIZE, SIDE> {
    #[inline(always)]
    fn empty() -> Self {
        Self { rows: [Move::NONE; SIDE], twin: Move::NONE, steps: [MaybeUninit::uninit(); _], step_count: 0 }
    }

    /// Gives each bit of an index its part, or `None` if one would need two. Of `rows` it fills the powers of two.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn lay_out(&mut self, bytes: usize, radices: &[usize], has_twins: bool) -> Option<()> {
        // The transposition takes a row's bits in the opposite order.
        let row = |column: usize| ((VECTOR_BYTES / 2) >> column.trailing_zeros()) % SIDE;
        let (mut from, mut digit_start) = (SIZE, bytes);
        for &radix in radices.iter().rev() {
            let digit_end = digit_start;
            digit_start >>= radix.trailing_zeros();
            let mut to = digit_start;
            while to != digit_end {
                if from < VECTOR_BYTES {
                    (to >= VECTOR_BYTES << usize::from(has_twins)).then_some(())?;
                    self.rows[row(from)].to = to;
                } else if to < VECTOR_BYTES {
                    self.rows[row(to)].from = from;
                } else if has_twins && to == VECTOR_BYTES {
                    self.twin = Move { from, to };
                } else {
                    self.steps.get_mut(self.step_count)?.write(Move { from, to });
                    self.step_count += 1;
                }
                (from, to) = (2 * from, 2 * to);
            }
        }
        Some(())
    }

    #[inline(always)]
    fn all_rows(&self) -> [Move; SIDE] {
        let mut rows = self.rows;
        for row in 3..SIDE {
            rows[row] = rows[row & (row - 1)].flipped(rows[row & row.wrapping_neg()]);
        }
        rows
    }

    /// In Gray code, where each square differs from the last in one bit.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn for_each(&self, mut visit: impl FnMut(Move)) {
        let (mut square, mut left) = (Move::NONE, 1_usize << self.step_count);
        loop {
            visit(square);
            left -= 1;
            if left == 0 {
                return;
            }
            // SAFETY: `left` has only as many bits as there are steps.
            square = square
                .flipped(unsafe { self.steps.get_unchecked(left.trailing_zeros() as usize).assume_init() });
        }
    }

    /// # Safety
    ///
    /// The square is readable, and the processor has AVX2.
    #[cfg_attr(not(unoptimised), inline(always))]
    unsafe fn transposed(square: *const u8, rows: &[Move; SIDE]) -> [Cell32; SIDE] {
        let mut vectors = [Cell32::UNINIT; SIDE];
        // SAFETY: the caller's conditions.
        unsafe {
            for (vector, row) in vectors.iter_mut().zip(rows) {
                *vector = Cell32::load(square.add(row.from));
            }
            Square::<Cell32, SIZE, SIDE>::shuffle(&mut vectors);
        }
        vectors
    }
}

/// # Safety
///
/// As for [`try_run`], whose checks have passed. The radices read the same both ways.
#[cfg_attr(not(unoptimised), inline(always))]
unsafe fn swap<const SIZE: usize, const SIDE: usize>(
    data: *mut u8,
    bytes: usize,
    radices: &[usize],
) -> Option<()> {
    let squares = &mut Squares::<SIZE, SIDE>::empty();
    squares.lay_out(bytes, radices, false)?;
    let rows = &squares.all_rows();
    squares.for_each(
        #[inline(always)]
        // SAFETY: the squares make up the data, and each is the image of its own image.
        |square| unsafe {
            if square.from > square.to {
                return;
            }
            let (ours, theirs) = (data.add(square.from), data.add(square.to));
            let mut vectors = Squares::<SIZE, SIDE>::transposed(ours, rows);
            if ours != theirs {
                for (vector, row) in vectors.iter_mut().zip(rows) {
                    let outgoing = *vector;
                    *vector = Cell32::load(theirs.add(row.from));
                    outgoing.store(theirs.add(row.from));
                }
                Square::<Cell32, SIZE, SIDE>::shuffle(&mut vectors);
            }
            for (vector, row) in vectors.iter().zip(rows) {
                vector.store(ours.add(row.from));
            }
        },
    );
    Some(())
}

/// # Safety
///
/// As for [`try_run`], whose checks have passed.
#[cfg_attr(not(unoptimised), inline(always))]
unsafe fn buffer<const SIZE: usize, const SIDE: usize>(
    data: *mut u8,
    bytes: usize,
    radices: &[usize],
) -> Option<()> {
    // Adjacent stores are the ones that a processor can merge. Two squares of eight would not fit the registers.
    let (squares, has_twins) = (&mut Squares::<SIZE, SIDE>::empty(), SIDE < 8);
    squares.lay_out(bytes, radices, has_twins)?;
    let mut buffer = MaybeUninit::<Buffer>::uninit();
    let (buffer, rows, twin) = (buffer.as_mut_ptr().cast::<u8>(), &squares.all_rows(), squares.twin.from);
    // SAFETY: the squares make up the data, and their images as much of the buffer.
    unsafe {
        squares.for_each(
            #[inline(always)]
            |square| {
                let (source, destination) = (opaque(data.add(square.from)), opaque(buffer.add(square.to)));
                let first = Squares::<SIZE, SIDE>::transposed(source, rows);
                let second = if has_twins {
                    Squares::<SIZE, SIDE>::transposed(opaque(source.add(twin)), rows)
                } else {
                    first
                };
                for (index, row) in rows.iter().enumerate() {
                    first[index].store(destination.add(row.to));
                    if has_twins {
                        second[index].store(destination.add(row.to + VECTOR_BYTES));
                    }
                }
            },
        );
        // Not `memcpy`, which takes ten times as long on a Zen 3 at some distances between the two.
        let copy_two = |at: usize| <(Cell32, Cell32)>::load(buffer.add(at)).store(opaque(data.add(at)));
        let last = bytes - 2 * VECTOR_BYTES;
        copy_two(0);
        (VECTOR_BYTES - data.addr() % VECTOR_BYTES..last).step_by(2 * VECTOR_BYTES).for_each(copy_two);
        copy_two(last);
    }
    Some(())
}
