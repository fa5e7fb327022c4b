//! Moves runs of bytes in register-sized cells.

use core::mem::MaybeUninit;

use crate::simd::{Generic, Unit};

/// As many bytes as fit a register or two.
///
/// # Safety
///
/// A copy must keep any bytes as they are, uninitialised ones and parts of pointers included.
pub(super) unsafe trait Cell: Copy {
    /// The least unit that has such registers.
    type Unit: Unit;

    const BYTES: usize = size_of::<Self>();

    /// # Safety
    ///
    /// `BYTES` bytes at `from` are readable.
    #[inline(always)]
    unsafe fn load(from: *const u8) -> Self {
        // SAFETY: the bytes are readable, and any bytes are a valid cell.
        unsafe { from.cast::<Self>().read_unaligned() }
    }

    /// # Safety
    ///
    /// `BYTES` bytes at `to` are writable.
    #[inline(always)]
    unsafe fn store(self, to: *mut u8) {
        // SAFETY: the bytes are writable.
        unsafe { to.cast::<Self>().write_unaligned(self) }
    }
}

/// Makes cells of types that have no padding.
macro_rules! cells {
    ($unit:ty: $($bits:ty),+) => {$(
        // SAFETY: `MaybeUninit` keeps every byte of such a type.
        unsafe impl Cell for MaybeUninit<$bits> {
            type Unit = $unit;
        }
    )+};
}
#[cfg(vectors)]
pub(super) use cells;

cells!(Generic: u8, u16, u32, u64);

// SAFETY: each half keeps its bytes, and there is no gap between two of a type.
unsafe impl<C: Cell> Cell for (C, C) {
    type Unit = C::Unit;

    // By halves: the compiler copies a whole pair through the stack.
    #[inline(always)]
    unsafe fn load(from: *const u8) -> Self {
        // SAFETY: the halves make up the readable bytes.
        unsafe { (C::load(from), C::load(from.add(C::BYTES))) }
    }

    #[inline(always)]
    unsafe fn store(self, to: *mut u8) {
        // SAFETY: the halves make up the writable bytes.
        unsafe {
            self.0.store(to);
            self.1.store(to.add(C::BYTES));
        }
    }
}

/// Exchanges one cell.
///
/// # Safety
///
/// Both cells are readable and writable.
#[inline(always)]
pub(super) unsafe fn swap_cell<C: Cell>(a: *mut u8, b: *mut u8) {
    // SAFETY: the caller's condition.
    unsafe {
        let (from_a, from_b) = (C::load(a), C::load(b));
        from_b.store(a);
        from_a.store(b);
    }
}

/// Exchanges `len` bytes. The last cell overlaps the one before it, so there is no tail loop.
///
/// # Safety
///
/// Both runs are readable and writable, they do not overlap, and `len` is at least one cell.
#[cfg_attr(optimised, inline(always))]
pub(super) unsafe fn swap_run<C: Cell>(a: *mut u8, b: *mut u8, len: usize) {
    debug_assert!(len >= C::BYTES && a.addr().abs_diff(b.addr()) >= len);
    let last = len - C::BYTES;
    // SAFETY: the counted cells start before `last`.
    unsafe { swap_cells_and_last::<C>(a, b, last.div_ceil(C::BYTES), last) }
}

/// Exchanges `count` cells, and one at offset `last` that may overlap them.
///
/// # Safety
///
/// All those cells are readable and writable, and those from `a` do not overlap those from `b`.
#[inline(always)]
pub(super) unsafe fn swap_cells_and_last<C: Cell>(a: *mut u8, b: *mut u8, count: usize, last: usize) {
    // SAFETY: the caller's condition.
    unsafe {
        let (last_of_a, last_of_b) = (C::load(a.add(last)), C::load(b.add(last)));
        for cell in 0..count {
            swap_cell::<C>(a.add(cell * C::BYTES), b.add(cell * C::BYTES));
        }
        last_of_b.store(a.add(last));
        last_of_a.store(b.add(last));
    }
}

/// Copies `len` bytes, without the call that `copy_nonoverlapping` makes.
///
/// # Safety
///
/// `from` is readable and `to` writable, they do not overlap, and `len` is at least one cell.
#[cfg_attr(optimised, inline(always))]
pub(super) unsafe fn copy_run<C: Cell>(from: *const u8, to: *mut u8, len: usize) {
    debug_assert!(len >= C::BYTES && from.addr().abs_diff(to.addr()) >= len);
    let last = len - C::BYTES;
    // SAFETY: every cell starts at or before `last`.
    unsafe {
        for cell in 0..last.div_ceil(C::BYTES) {
            C::load(from.add(cell * C::BYTES)).store(to.add(cell * C::BYTES));
        }
        C::load(from.add(last)).store(to.add(last));
    }
}
