//! The block with one vector register per row, for any instruction set.

use core::arch::asm;
use core::marker::PhantomData;

use super::block::{Block, Exact};
use super::bytes::Cell;

/// Shuffles work within lanes of this many bytes, or move such lanes whole.
const LANE_BYTES: usize = 16;

/// A vector register.
///
/// # Safety
///
/// `interleave` loses and repeats no byte.
pub(super) unsafe trait Interleave: Cell {
    const UNINIT: Self;

    /// Interleaves pieces of `grain` bytes from the low halves of `a` and `b`, and from their high halves. Below
    /// [`LANE_BYTES`] it does so in each lane by itself. Of four lanes it takes the even ones of each, and the odd.
    ///
    /// # Safety
    ///
    /// The processor has the instructions.
    unsafe fn interleave(a: Self, b: Self, grain: usize) -> (Self, Self);
}

/// The addresses of a block's rows. Left to itself the compiler keeps an offset for each, and runs out of registers.
struct Walk {
    group: *mut u8,
    stride: usize,
}

impl Walk {
    /// So many rows share a base register.
    const GROUP_ROWS: usize = 4;

    #[inline(always)]
    fn new(block: *mut u8, stride: usize) -> Self {
        Self { group: block, stride }
    }

    /// To be called for each row in turn.
    #[inline(always)]
    fn row(&mut self, index: usize) -> *mut u8 {
        if index.is_multiple_of(Self::GROUP_ROWS) {
            if index != 0 {
                self.group = self.group.wrapping_add(Self::GROUP_ROWS * self.stride);
            }
            // SAFETY: there is no instruction. It only hides the value.
            #[expect(clippy::pointers_in_nomem_asm_block, reason = "the pointer is not followed")]
            unsafe {
                asm!("/* {} */", inout(reg) self.group, options(nomem, nostack, preserves_flags));
            }
        }
        self.group.wrapping_add(index % Self::GROUP_ROWS * self.stride)
    }
}

/// `SIDE` vectors of `SIDE` elements, each the size of `C`.
pub(super) struct Square<V, C, const SIDE: usize>(PhantomData<(V, C)>);

impl<V: Interleave, C: Cell, const SIDE: usize> Square<V, C, SIDE> {
    /// Each round trades the lowest row bit that is left for the highest column bit that is left.
    ///
    /// # Safety
    ///
    /// The processor has the instructions.
    #[inline(always)]
    unsafe fn reflect_rows(rows: &mut [V; SIDE]) {
        const { assert!(V::BYTES == SIDE * C::BYTES && SIDE <= 16) };
        // SAFETY: the caller vouches for the instructions.
        unsafe {
            // Not a loop: the compiler must unroll all of this to keep the rows in registers.
            if const { V::BYTES > 2 * LANE_BYTES } {
                // Taking alternate lanes undoes two rounds of interleaving them, so it goes in the other order.
                Self::round::<2>(rows);
                Self::round::<1>(rows);
            } else {
                Self::round::<1>(rows);
                Self::round::<2>(rows);
            }
            Self::round::<4>(rows);
            Self::round::<8>(rows);
        }
    }

    /// # Safety
    ///
    /// The processor has the instructions.
    #[cfg_attr(optimised, inline(always))]
    unsafe fn round<const DISTANCE: usize>(rows: &mut [V; SIDE]) {
        if const { DISTANCE < SIDE } {
            let grain = const {
                if V::BYTES / 2 / DISTANCE >= LANE_BYTES && C::BYTES < LANE_BYTES {
                    LANE_BYTES
                } else {
                    C::BYTES
                }
            };
            for pair in 0..SIDE / 2 {
                let low = pair + pair / DISTANCE * DISTANCE;
                // SAFETY: the caller vouches for the instructions.
                (rows[low], rows[low + DISTANCE]) =
                    unsafe { V::interleave(rows[low], rows[low + DISTANCE], grain) };
            }
        }
    }

    /// # Safety
    ///
    /// The block is accessible, and the processor has the instructions.
    #[cfg_attr(optimised, inline(always))]
    unsafe fn load_reflected(block: *const u8, stride: usize) -> [V; SIDE] {
        let (mut rows, mut walk) = ([V::UNINIT; SIDE], Walk::new(block.cast_mut(), stride));
        for (index, row) in rows.iter_mut().enumerate() {
            // SAFETY: the block has `SIDE` rows of one vector.
            *row = unsafe { V::load(walk.row(index)) };
        }
        // SAFETY: the caller vouches for the instructions.
        unsafe { Self::reflect_rows(&mut rows) };
        rows
    }

    /// # Safety
    ///
    /// The block is accessible, and the processor has the instructions.
    #[cfg_attr(optimised, inline(always))]
    unsafe fn store(rows: &[V; SIDE], block: *mut u8, stride: usize) {
        let mut walk = Walk::new(block, stride);
        for (index, row) in rows.iter().enumerate() {
            // SAFETY: the block has `SIDE` rows of one vector.
            unsafe { row.store(walk.row(index)) };
        }
    }
}

// SAFETY: the rows cover exactly the elements, and the rounds permute them.
unsafe impl<V: Interleave, C: Cell, const SIDE: usize> Block for Square<V, C, SIDE> {
    type Unit = V::Unit;
    type Register = V;

    const BITS: u32 = SIDE.ilog2();
    const MIN_SIZE: usize = C::BYTES;
    const MAX_SIZE: usize = C::BYTES;
    type Single = Exact<C>;

    #[inline(always)]
    unsafe fn copy(_: usize, from: *const u8, from_stride: usize, to: *mut u8, to_stride: usize) {
        // SAFETY: the caller's conditions.
        unsafe { Self::store(&Self::load_reflected(from, from_stride), to, to_stride) }
    }

    #[inline(always)]
    unsafe fn swap(_: usize, a: *mut u8, b: *mut u8, stride: usize) {
        // SAFETY: the caller's conditions; each block has `SIDE` rows of one vector.
        unsafe {
            // Trading row by row needs registers for one block only.
            let (mut rows, mut walk) = (Self::load_reflected(a, stride), Walk::new(b, stride));
            for (index, row) in rows.iter_mut().enumerate() {
                let in_b = walk.row(index);
                let from_b = V::load(in_b);
                row.store(in_b);
                *row = from_b;
            }
            Self::reflect_rows(&mut rows);
            Self::store(&rows, a, stride);
        }
    }

    #[inline(always)]
    unsafe fn reflect(size: usize, block: *mut u8, stride: usize) {
        // SAFETY: this `copy` loads all rows before it stores one.
        unsafe { Self::copy(size, block, stride, block, stride) }
    }
}
