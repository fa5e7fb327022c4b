//! Blocks: the squares of elements that are transposed in registers.

use core::marker::PhantomData;
use core::ptr;

use super::cell::{Cell, move_cell, move_cells_and_last, move_run};
use crate::simd::Unit;

/// The most [bands](super::tile) along a block's side.
pub(super) const MAX_BANDS: usize = 4;

/// Where a block lies. All of it is meant to stay in registers, or to be constant.
#[allow(dead_code, reason = "only vectors span two bands")]
pub(super) struct Corner {
    /// The first row of each band.
    pub rows: [*mut u8; MAX_BANDS],
    /// The bytes from one of a band's rows to the next.
    pub row_step: usize,
    /// The offset of each band of columns from `rows`.
    pub columns: [usize; MAX_BANDS],
    /// So many bands of columns, from the first, are known to be adjacent. Others may have wrapped round.
    pub adjacent: usize,
}

impl Corner {
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn new<B: Block>(
        row: impl Fn(usize) -> *mut u8,
        row_step: usize,
        column: impl Fn(usize) -> usize,
        adjacent: usize,
    ) -> Self {
        let mut corner =
            Self { rows: [ptr::null_mut(); MAX_BANDS], row_step, columns: [0; MAX_BANDS], adjacent };
        unroll!(BAND {
            if const { BAND < B::BANDS } {
                (corner.rows[BAND], corner.columns[BAND]) = (opaque(row(BAND)), column(BAND));
            }
        } 0 1 2 3);
        corner
    }

    /// Where a band of rows meets a band of columns.
    #[inline(always)]
    pub fn at(&self, row: usize, column: usize) -> *mut u8 {
        self.rows[row].wrapping_add(self.columns[column])
    }
}

/// The same pointer. Left to itself the compiler computes every address of a loop ahead, and runs out of registers.
#[inline(always)]
pub(super) fn opaque<T>(
    #[allow(unused_mut, reason = "only some targets hide it")] mut pointer: *mut T,
) -> *mut T {
    if_target!(vectors {
        // SAFETY: there is no instruction.
        #[expect(clippy::pointers_in_nomem_asm_block, reason = "the pointer is not followed")]
        unsafe {
            core::arch::asm!("/* {} */", inout(reg) pointer, options(pure, nomem, nostack, preserves_flags));
        }
    });
    pointer
}

/// The same size, but the compiler now knows it, or its range.
#[inline(always)]
pub(super) fn known<B: Block>(size: usize) -> usize {
    debug_assert!((B::MIN_SIZE..=B::MAX_SIZE).contains(&size));
    size.clamp(B::MIN_SIZE, B::MAX_SIZE)
}

/// A way to transpose a square of `BANDS` by `BANDS` bands.
///
/// # Safety
///
/// The functions move whole elements as they say, and touch nothing else.
pub(super) unsafe trait Block {
    /// The unit whose instructions it needs.
    type Unit: Unit;

    /// A band has two to this power of rows or columns.
    const BAND_BITS: u32 = 0;
    const BANDS: usize = 1;
    /// Whether one store fills two bands of a row.
    const STORES_PAIRS: bool = false;
    /// The least and the greatest element size that the block takes.
    const MIN_SIZE: usize;
    const MAX_SIZE: usize = Self::MIN_SIZE;

    /// Writes the transpose of the block at `(row, column)` of `a` to `(column, row)` of `b`, and with `SWAP` the other
    /// way too.
    ///
    /// # Safety
    ///
    /// The blocks are accessible and apart, and the processor has the unit.
    unsafe fn transfer<const SWAP: bool>(size: usize, a: &Corner, b: &Corner, row: usize, column: usize);

    /// Transposes the block at `(band, band)` in place.
    ///
    /// # Safety
    ///
    /// The block is accessible, and the processor has the unit.
    #[inline(always)]
    unsafe fn transpose(_size: usize, _block: &Corner, _band: usize) {}
}

/// One element of exactly a cell.
pub(super) struct Exact<C>(PhantomData<C>);

// SAFETY: the cell is the element.
unsafe impl<C: Cell> Block for Exact<C> {
    type Unit = C::Unit;
    const MIN_SIZE: usize = C::BYTES;

    #[cfg_attr(not(unoptimised), inline(always))]
    unsafe fn transfer<const SWAP: bool>(_: usize, a: &Corner, b: &Corner, row: usize, column: usize) {
        // SAFETY: each block is one cell.
        unsafe { move_cell::<C, SWAP>(a.at(row, column), b.at(column, row)) }
    }
}

/// One element of more than a cell and at most two, moved as its first cell and its last.
pub(super) struct Overlapped<C>(PhantomData<C>);

// SAFETY: the two cells cover exactly the element.
unsafe impl<C: Cell> Block for Overlapped<C> {
    type Unit = C::Unit;
    const MIN_SIZE: usize = C::BYTES + 1;
    const MAX_SIZE: usize = 2 * C::BYTES;

    #[cfg_attr(not(unoptimised), inline(always))]
    unsafe fn transfer<const SWAP: bool>(size: usize, a: &Corner, b: &Corner, row: usize, column: usize) {
        // SAFETY: each block is `size` bytes.
        unsafe { move_cells_and_last::<C, SWAP>(a.at(row, column), b.at(column, row), 1, size - C::BYTES) }
    }
}

/// One element of more than two cells.
pub(super) struct Long<C>(PhantomData<C>);

// SAFETY: the run is the element.
unsafe impl<C: Cell> Block for Long<C> {
    type Unit = C::Unit;
    const MIN_SIZE: usize = 2 * C::BYTES + 1;
    const MAX_SIZE: usize = usize::MAX;

    #[cfg_attr(not(unoptimised), inline(always))]
    unsafe fn transfer<const SWAP: bool>(size: usize, a: &Corner, b: &Corner, row: usize, column: usize) {
        // SAFETY: each block is `size` bytes, which is more than a cell.
        unsafe { move_run::<C, SWAP>(a.at(row, column), b.at(column, row), size) }
    }
}

/// Two by two of a block, which saves index arithmetic and uses more of each cache line at once.
pub(super) struct Quad<B>(PhantomData<B>);

// SAFETY: the inner blocks make up the outer one.
unsafe impl<B: Block> Block for Quad<B> {
    type Unit = B::Unit;
    const BAND_BITS: u32 = B::BAND_BITS;
    const BANDS: usize = 2 * B::BANDS;
    const STORES_PAIRS: bool = B::STORES_PAIRS;
    const MIN_SIZE: usize = B::MIN_SIZE;
    const MAX_SIZE: usize = B::MAX_SIZE;

    #[cfg_attr(not(unoptimised), inline(always))]
    unsafe fn transfer<const SWAP: bool>(size: usize, a: &Corner, b: &Corner, row: usize, column: usize) {
        // SAFETY: the caller's conditions hold for each inner block.
        unsafe {
            // Along the rows of `b`, since adjacent stores are the ones that a processor can merge.
            B::transfer::<SWAP>(size, a, b, row, column);
            B::transfer::<SWAP>(size, a, b, row + B::BANDS, column);
            B::transfer::<SWAP>(size, a, b, row, column + B::BANDS);
            B::transfer::<SWAP>(size, a, b, row + B::BANDS, column + B::BANDS);
        }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    unsafe fn transpose(size: usize, block: &Corner, band: usize) {
        // SAFETY: the caller's conditions hold for each inner block.
        unsafe {
            B::transpose(size, block, band);
            B::transfer::<true>(size, block, block, band, band + B::BANDS);
            B::transpose(size, block, band + B::BANDS);
        }
    }
}
