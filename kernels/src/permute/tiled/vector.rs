//! The block with one vector register per row, for any instruction set.

use core::marker::PhantomData;

use super::block::{Block, Corner, opaque};
use super::cell::Cell;
use crate::simd::Unit;

/// Shuffles work within lanes of this many bytes, or move such lanes whole.
const LANE_BYTES: usize = 16;

/// A vector register of one lane or two.
///
/// # Safety
///
/// The functions lose and repeat no byte.
pub(super) unsafe trait Interleave: Cell {
    /// The unit that has its shuffles.
    type Shuffles: Unit;
    const UNINIT: Self;

    /// Interleaves pieces of `size` bytes from the low halves of `a` and `b`, and those from their high halves. Below
    /// [`LANE_BYTES`] it does so in each lane by itself.
    ///
    /// # Safety
    ///
    /// The processor has the instructions.
    unsafe fn interleave(a: Self, b: Self, size: usize) -> (Self, Self);

    /// Loads the first and the last lane from an address each.
    ///
    /// # Safety
    ///
    /// They are readable, and the processor has the instructions.
    #[inline(always)]
    unsafe fn load_lanes(first: *const u8, _last: *const u8) -> Self {
        // SAFETY: the register is one lane.
        unsafe { Self::load(first) }
    }

    /// # Safety
    ///
    /// They are writable, and the processor has the instructions.
    #[inline(always)]
    unsafe fn store_lanes(self, first: *mut u8, _last: *mut u8) {
        // SAFETY: the register is one lane.
        unsafe { self.store(first) }
    }
}

/// `SIDE` vectors of `SIDE` elements of `SIZE` bytes. Each lane is a band.
pub(super) struct Square<V, const SIZE: usize, const SIDE: usize>(PhantomData<V>);

impl<V: Interleave, const SIZE: usize, const SIDE: usize> Square<V, SIZE, SIDE> {
    /// Transposes rows that come and go in the order of their addresses. Each round trades the lowest bit of the row
    /// that is left for the highest bit of the column that is left:
    ///
    /// ```text
    /// a0 a1 a2 a3        a0 b0 a1 b1        a0 c0 b0 d0
    /// b0 b1 b2 b3   ->   a2 b2 a3 b3   ->   a2 c2 b2 d2
    /// c0 c1 c2 c3        c0 d0 c1 d1        a1 c1 b1 d1
    /// d0 d1 d2 d3        c2 d2 c3 d3        a3 c3 b3 d3
    /// ```
    ///
    /// # Safety
    ///
    /// The processor has the instructions.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub unsafe fn shuffle(rows: &mut [V; SIDE]) {
        const { assert!(V::BYTES == SIDE * SIZE && SIDE <= 16) };
        // The compiler must unroll all of this to keep the rows in registers.
        unroll!(ROUND {
            if const { 1 << ROUND < SIDE } {
                let size = if 1 << ROUND < Self::BANDS { LANE_BYTES } else { SIZE };
                for pair in 0..SIDE / 2 {
                    let low = pair + (pair >> ROUND << ROUND);
                    let high = low + (1 << ROUND);
                    // SAFETY: the caller vouches for the instructions.
                    (rows[low], rows[high]) = unsafe { V::interleave(rows[low], rows[high], size) };
                }
            }
        } 0 1 2 3);
    }

    /// The first and the last lane of a row of the block at `(row, column)`.
    #[inline(always)]
    fn lanes(block: &Corner, row: usize, column: usize, index: usize) -> (*mut u8, *mut u8) {
        let (band, steps) = (row + index % Self::BANDS, index / Self::BANDS);
        // Four rows share a base register.
        let base = |column| match steps / 4 {
            0 => block.at(band, column),
            fours => opaque(block.at(band, column).wrapping_add(4 * fours * block.row_step)),
        };
        let at = |column| base(column).wrapping_add(steps % 4 * block.row_step);
        (at(column), at(column + Self::BANDS - 1))
    }

    /// # Safety
    ///
    /// The block is readable, and the processor has the instructions.
    #[cfg_attr(not(unoptimised), inline(always))]
    unsafe fn load(block: &Corner, row: usize, column: usize, index: usize) -> V {
        let (first, last) = Self::lanes(block, row, column, index);
        // SAFETY: the caller's conditions.
        unsafe {
            if column + Self::BANDS > block.adjacent { V::load_lanes(first, last) } else { V::load(first) }
        }
    }

    /// # Safety
    ///
    /// The block is writable, and the processor has the instructions.
    #[cfg_attr(not(unoptimised), inline(always))]
    unsafe fn store(vector: V, block: &Corner, row: usize, column: usize, index: usize) {
        let (first, last) = Self::lanes(block, row, column, index);
        // SAFETY: the caller's conditions.
        unsafe {
            if column + Self::BANDS > block.adjacent {
                vector.store_lanes(first, last)
            } else {
                vector.store(first)
            }
        }
    }
}

// SAFETY: the rows cover exactly the elements, and the rounds permute them.
unsafe impl<V: Interleave, const SIZE: usize, const SIDE: usize> Block for Square<V, SIZE, SIDE> {
    type Unit = V::Shuffles;
    const BAND_BITS: u32 = (LANE_BYTES / SIZE).ilog2();
    const BANDS: usize = V::BYTES / LANE_BYTES;
    const STORES_PAIRS: bool = Self::BANDS == 2;
    const MIN_SIZE: usize = SIZE;

    #[cfg_attr(not(unoptimised), inline(always))]
    unsafe fn transfer<const SWAP: bool>(_: usize, a: &Corner, b: &Corner, row: usize, column: usize) {
        let mut rows = [V::UNINIT; SIDE];
        // SAFETY: the caller's conditions; each block has `SIDE` rows of one vector.
        unsafe {
            for (index, vector) in rows.iter_mut().enumerate() {
                *vector = Self::load(a, row, column, index);
            }
            Self::shuffle(&mut rows);
            // Trading row by row needs registers for one block only.
            for (index, vector) in rows.iter_mut().enumerate() {
                let outgoing = *vector;
                if SWAP {
                    *vector = Self::load(b, column, row, index);
                }
                Self::store(outgoing, b, column, row, index);
            }
            if SWAP {
                Self::shuffle(&mut rows);
                for (index, vector) in rows.iter().enumerate() {
                    Self::store(*vector, a, row, column, index);
                }
            }
        }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    unsafe fn transpose(size: usize, block: &Corner, band: usize) {
        // SAFETY: this `transfer` loads all rows before it stores one.
        unsafe { Self::transfer::<false>(size, block, block, band, band) }
    }
}
