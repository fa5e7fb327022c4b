//! Blocks: the squares of elements that are reflected in registers.

use core::marker::PhantomData;

use super::bytes::{Cell, copy_run, swap_cell, swap_cells_and_last, swap_run};
use crate::simd::Unit;

/// A way to move a square of `2^BITS` by `2^BITS` elements, given its first byte and the bytes from row to row.
///
/// # Safety
///
/// The functions move whole elements as they say, and touch nothing else.
pub(super) unsafe trait Block {
    /// The unit whose instructions it needs.
    type Unit: Unit;
    /// The widest cell that it uses.
    type Register: Cell;

    const BITS: u32;
    /// The least and the greatest element size that the block takes.
    const MIN_SIZE: usize;
    const MAX_SIZE: usize;
    /// The same elements, one at a time.
    type Single: Block;

    /// Writes the reflection of one block to another.
    ///
    /// # Safety
    ///
    /// The blocks are accessible and apart, and the processor has the unit.
    unsafe fn copy(size: usize, from: *const u8, from_stride: usize, to: *mut u8, to_stride: usize);
    /// Replaces each of two blocks with the reflection of the other.
    ///
    /// # Safety
    ///
    /// The blocks are accessible and apart, and the processor has the unit.
    unsafe fn swap(size: usize, a: *mut u8, b: *mut u8, stride: usize);
    /// Reflects a block in place.
    ///
    /// # Safety
    ///
    /// The block is accessible, and the processor has the unit.
    #[inline(always)]
    unsafe fn reflect(_size: usize, _block: *mut u8, _stride: usize) {}
}

/// One element of exactly a cell.
pub(super) struct Exact<C>(PhantomData<C>);

// SAFETY: the cells or inner blocks cover exactly the elements.
unsafe impl<C: Cell> Block for Exact<C> {
    type Unit = C::Unit;
    type Register = C;

    const BITS: u32 = 0;
    const MIN_SIZE: usize = C::BYTES;
    const MAX_SIZE: usize = C::BYTES;
    type Single = Self;

    #[inline(always)]
    unsafe fn copy(_: usize, from: *const u8, _: usize, to: *mut u8, _: usize) {
        // SAFETY: the block is one cell.
        unsafe { C::load(from).store(to) }
    }

    #[inline(always)]
    unsafe fn swap(_: usize, a: *mut u8, b: *mut u8, _: usize) {
        // SAFETY: the block is one cell.
        unsafe { swap_cell::<C>(a, b) }
    }
}

/// One element of more than a cell and at most two, moved as its first cell and its last.
pub(super) struct Overlapped<C>(PhantomData<C>);

// SAFETY: the cells or inner blocks cover exactly the elements.
unsafe impl<C: Cell> Block for Overlapped<C> {
    type Unit = C::Unit;
    type Register = C;

    const BITS: u32 = 0;
    const MIN_SIZE: usize = C::BYTES + 1;
    const MAX_SIZE: usize = 2 * C::BYTES;
    type Single = Self;

    #[inline(always)]
    unsafe fn copy(size: usize, from: *const u8, _: usize, to: *mut u8, _: usize) {
        let last = size - C::BYTES;
        // SAFETY: both cells lie in the element.
        unsafe {
            C::load(from).store(to);
            C::load(from.add(last)).store(to.add(last));
        }
    }

    #[inline(always)]
    unsafe fn swap(size: usize, a: *mut u8, b: *mut u8, _: usize) {
        // SAFETY: the blocks are `size` bytes, and one cell and the last cover that.
        unsafe { swap_cells_and_last::<C>(a, b, 1, size - C::BYTES) }
    }
}

/// One element of more than two cells.
pub(super) struct Long<C>(PhantomData<C>);

// SAFETY: the cells or inner blocks cover exactly the elements.
unsafe impl<C: Cell> Block for Long<C> {
    type Unit = C::Unit;
    type Register = C;

    const BITS: u32 = 0;
    const MIN_SIZE: usize = 2 * C::BYTES + 1;
    const MAX_SIZE: usize = usize::MAX;
    type Single = Self;

    #[inline(always)]
    unsafe fn copy(size: usize, from: *const u8, _: usize, to: *mut u8, _: usize) {
        // SAFETY: the blocks are `size` bytes, which is more than a cell.
        unsafe { copy_run::<C>(from, to, size) }
    }

    #[inline(always)]
    unsafe fn swap(size: usize, a: *mut u8, b: *mut u8, _: usize) {
        // SAFETY: the blocks are `size` bytes, which is more than a cell.
        unsafe { swap_run::<C>(a, b, size) }
    }
}

/// Two by two of a block, which saves index arithmetic. One inner block has the even rows, and one the odd.
pub(super) struct Quad<B>(PhantomData<B>);

// SAFETY: the cells or inner blocks cover exactly the elements.
unsafe impl<B: Block> Block for Quad<B> {
    type Unit = B::Unit;
    type Register = B::Register;

    const BITS: u32 = B::BITS + 1;
    const MIN_SIZE: usize = B::MIN_SIZE;
    const MAX_SIZE: usize = B::MAX_SIZE;
    type Single = B::Single;

    #[inline(always)]
    unsafe fn copy(size: usize, from: *const u8, from_stride: usize, to: *mut u8, to_stride: usize) {
        let half = size << B::BITS;
        for quarter in 0..4 {
            let (row, column) = (quarter / 2, quarter % 2);
            // SAFETY: the inner blocks make up the outer ones.
            unsafe {
                let (from, to) =
                    (from.add(row * from_stride + column * half), to.add(column * to_stride + row * half));
                B::copy(size, from, 2 * from_stride, to, 2 * to_stride);
            }
        }
    }

    #[inline(always)]
    unsafe fn swap(size: usize, a: *mut u8, b: *mut u8, stride: usize) {
        let half = size << B::BITS;
        for quarter in 0..4 {
            let (row, column) = (quarter / 2, quarter % 2);
            // SAFETY: the inner blocks make up the outer ones.
            unsafe {
                B::swap(
                    size,
                    a.add(row * stride + column * half),
                    b.add(column * stride + row * half),
                    2 * stride,
                )
            };
        }
    }

    #[inline(always)]
    unsafe fn reflect(size: usize, block: *mut u8, stride: usize) {
        let half = size << B::BITS;
        // SAFETY: the inner blocks make up the outer one.
        unsafe {
            B::reflect(size, block, 2 * stride);
            B::swap(size, block.add(half), block.add(stride), 2 * stride);
            B::reflect(size, block.add(stride + half), 2 * stride);
        }
    }
}
