//! Moves whole rows to and from the buffer. That depends on the unit alone, so all sizes share the code.

use super::bytes::{Cell, copy_run, swap_run};
use super::cache::{prefetch, with_usual_len};
use super::kit::{Kit, Permutes, Stream};
use crate::simd::prefetch::LINE_BYTES;
use crate::simd::{Level, dispatch, enter};

/// Rows that are evenly spaced.
#[derive(Clone, Copy)]
pub(super) struct Rows {
    pub first: *mut u8,
    pub stride: usize,
}

impl Rows {
    #[inline(always)]
    pub fn row(self, row: usize) -> *mut u8 {
        self.first.wrapping_add(row * self.stride)
    }

    #[inline(always)]
    pub fn skip(self, rows: usize) -> Self {
        Self { first: self.row(rows), ..self }
    }
}

/// `count` rows of `len` bytes, which is at least a cache line.
pub(super) struct Transfer {
    pub from: Rows,
    pub to: Rows,
    pub count: usize,
    pub len: usize,
    /// As many rows to prefetch meanwhile.
    pub upcoming: Option<Rows>,
    pub action: Action,
}

/// What to do with each row.
#[derive(Clone, Copy)]
pub(super) enum Action {
    Swap,
    Copy,
    /// Writes past the caches, which pays only for whole lines. So if `followed`, the line that a row shares with
    /// the next tile's waits in `kept`. That tile is then `following`, and puts it before its own row in `from`.
    Stream {
        kept: Rows,
        following: bool,
        followed: bool,
    },
}

/// # Safety
///
/// All the rows and lines are accessible and apart. The last stream is not `followed`, and [`finish_streams`] comes
/// after it.
#[inline(never)]
pub(super) unsafe fn run(level: Level, transfer: &Transfer) {
    #[inline(always)]
    unsafe fn on_unit<V: Permutes>(_: V, transfer: &Transfer) {
        // SAFETY: the value proves the kit's unit.
        unsafe { in_cells::<<V::As as Kit>::Run>(transfer) }
    }
    debug_assert!(transfer.len >= LINE_BYTES);
    // SAFETY: the caller's conditions.
    unsafe { dispatch!(level, unit => on_unit(unit, transfer)) }
}

/// Orders all earlier streams before any later access.
pub(super) fn finish_streams(level: Level) {
    fn on_unit<V: Permutes>(_: V) {
        <V::As as Kit>::Run::finish();
    }
    dispatch!(level, unit => on_unit(unit));
}

/// # Safety
///
/// As for [`run`], and the processor has the cell's unit.
#[inline(always)]
unsafe fn in_cells<C: Stream>(transfer: &Transfer) {
    // SAFETY: the caller's conditions.
    unsafe {
        enter!(C::Unit, |transfer| {
            let Transfer { from, to, count, len, upcoming, action } = *transfer;
            match action {
                Action::Stream { kept, following, followed } if C::BYPASSES_CACHES => {
                    for row in 0..count {
                        prefetch_row(upcoming, row, len);
                        let from = from.row(row);
                        if following {
                            copy_run::<C>(kept.row(row), from.sub(LINE_BYTES), LINE_BYTES);
                        }
                        if followed {
                            copy_run::<C>(from.add(len - LINE_BYTES), kept.row(row), LINE_BYTES);
                        }
                        stream_run::<C>(from, to.row(row), len, following, followed);
                    }
                }
                _ => with_usual_len!(len => swap_or_copy::<C>(transfer, len)),
            }
        });
    }
}

/// Does a transfer that does not stream, with its own `len`.
///
/// # Safety
///
/// As for [`in_cells`].
#[cfg_attr(optimised, inline(always))]
pub(super) unsafe fn swap_or_copy<C: Cell>(transfer: &Transfer, len: usize) {
    debug_assert!(len == transfer.len);
    let Transfer { from, to, count, upcoming, action, .. } = *transfer;
    for row in 0..count {
        prefetch_row(upcoming, row, len);
        // SAFETY: the caller's conditions.
        unsafe {
            match action {
                Action::Swap => swap_run::<C>(to.row(row), from.row(row), len),
                _ => copy_run::<C>(from.row(row), to.row(row), len),
            }
        }
    }
}

#[inline(always)]
fn prefetch_row(rows: Option<Rows>, row: usize, len: usize) {
    if let Some(rows) = rows {
        prefetch(rows.row(row), len);
    }
}

/// Copies `len` bytes, and writes whole cache lines past the caches. If `following`, the first line starts with the
/// bytes before `from`. If `followed`, the last part of a line is left out.
///
/// # Safety
///
/// As for [`run`], and the processor has the cell's unit.
#[cfg_attr(optimised, inline(always))]
unsafe fn stream_run<C: Stream>(from: *const u8, to: *mut u8, len: usize, following: bool, followed: bool) {
    debug_assert!(len >= LINE_BYTES);
    let skew = to.addr() % LINE_BYTES;
    let (mut at, end) = (-(skew as isize), len - (skew + len) % LINE_BYTES);
    // SAFETY: every access lies in the run, but for the start of a line that the caller has left before it.
    unsafe {
        if !following && skew != 0 {
            at += LINE_BYTES as isize;
            to.copy_from_nonoverlapping(from, at as usize);
        }
        while at < end as isize {
            for cell in 0..LINE_BYTES / C::BYTES {
                C::load(from.offset(at).add(cell * C::BYTES)).stream(to.offset(at).add(cell * C::BYTES));
            }
            at += LINE_BYTES as isize;
        }
        if !followed && end != len {
            to.add(end).copy_from_nonoverlapping(from.add(end), len - end);
        }
    }
}
