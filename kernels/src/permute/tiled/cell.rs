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
#[allow(unused_imports, reason = "only vectors are cells too")]
pub(super) use cells;

cells!(Generic: u8, u16, u32, u64, [u32; 3]);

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

/// A cell that may have a way to be written past the caches.
pub(super) trait Stream: Cell {
    /// # Safety
    ///
    /// `to` is writable and aligned to the cell, and [`finish`](Self::finish) comes before any other access to it.
    #[inline(always)]
    unsafe fn stream(self, to: *mut u8) {
        // SAFETY: the caller's condition.
        unsafe { self.store(to) }
    }

    /// Orders all earlier streams before any later access.
    #[inline(always)]
    fn finish() {}
}

impl<C: Stream> Stream for (C, C) {
    #[inline(always)]
    unsafe fn stream(self, to: *mut u8) {
        // SAFETY: the halves make up the writable bytes.
        unsafe {
            self.0.stream(to);
            self.1.stream(to.add(C::BYTES));
        }
    }

    #[inline(always)]
    fn finish() {
        C::finish();
    }
}

/// Copies one cell from `a` to `b`, and with `SWAP` the other way too.
///
/// # Safety
///
/// Both cells are accessible.
#[cfg_attr(not(unoptimised), inline(always))]
pub(super) unsafe fn move_cell<C: Cell, const SWAP: bool>(a: *mut u8, b: *mut u8) {
    // SAFETY: the caller's condition.
    unsafe {
        let from_a = C::load(a);
        if SWAP {
            C::load(b).store(a);
        }
        from_a.store(b);
    }
}

/// The same for `len` bytes. The last cell overlaps the one before it, so there is no tail loop.
///
/// # Safety
///
/// Both runs are accessible and apart, and `len` is at least one cell.
#[cfg_attr(not(unoptimised), inline(always))]
pub(super) unsafe fn move_run<C: Cell, const SWAP: bool>(a: *mut u8, b: *mut u8, len: usize) {
    debug_assert!(len >= C::BYTES && a.addr().abs_diff(b.addr()) >= len);
    let last = len - C::BYTES;
    // SAFETY: the counted cells start before `last`.
    unsafe { move_cells_and_last::<C, SWAP>(a, b, last.div_ceil(C::BYTES), last) }
}

/// The same for `count` cells, and one at offset `last` that may overlap them.
///
/// # Safety
///
/// All those cells are accessible, and those from `a` do not overlap those from `b`.
#[cfg_attr(not(unoptimised), inline(always))]
pub(super) unsafe fn move_cells_and_last<C: Cell, const SWAP: bool>(
    a: *mut u8,
    b: *mut u8,
    count: usize,
    last: usize,
) {
    // SAFETY: the caller's condition.
    unsafe {
        let early = if SWAP { Some((C::load(a.add(last)), C::load(b.add(last)))) } else { None };
        for cell in 0..count {
            move_cell::<C, SWAP>(a.add(cell * C::BYTES), b.add(cell * C::BYTES));
        }
        if let Some((last_of_a, last_of_b)) = early {
            last_of_b.store(a.add(last));
            last_of_a.store(b.add(last));
        } else {
            move_cell::<C, false>(a.add(last), b.add(last));
        }
    }
}
