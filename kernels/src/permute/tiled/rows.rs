//! Moves a tile's rows to and from the buffer. That does not depend on the size of the elements.

use core::ptr;

use super::block::opaque;
use super::cell::{Cell, Stream, move_run};
use super::native;
use super::tile::{Tile, prefetch_run};
use crate::simd::enter;
use crate::simd::prefetch::LINE_BYTES;

/// What to do with each row of the data.
#[derive(Clone, Copy)]
pub(super) enum Action {
    Read,
    Write,
    Swap,
    /// Writes it past the caches.
    Stream,
}

/// Takes the tile in the buffer, the one in the data, and perhaps one with as many rows to prefetch meanwhile.
///
/// # Safety
///
/// The first two are accessible, and the processor has the unit. [`finish_streams`] comes after the last stream.
pub(super) type Move = unsafe fn(Action, &Tile, &Tile, Option<&Tile>);

/// A [`Move`] in cells of half a line.
///
/// # Safety
///
/// As for that type.
pub(super) unsafe fn run<C: Stream>(action: Action, staged: &Tile, data: &Tile, upcoming: Option<&Tile>) {
    let before_end = data.end.saturating_sub(data.column).min(data.len);
    // SAFETY: the two parts make up the tile.
    unsafe {
        if before_end != 0 {
            unwrapped::<C>(action, staged, &data.columns(0..before_end), upcoming);
        }
        if before_end != data.len {
            let wrapped =
                Tile { column: data.column + before_end - data.end, len: data.len - before_end, ..*data };
            unwrapped::<C>(action, &staged.columns(before_end..data.len), &wrapped, None);
        }
    }
}

/// Orders all earlier streams before any later access.
pub(super) fn finish_streams() {
    native::Cell32::finish();
}

/// # Safety
///
/// As for [`Move`], and the tile does not wrap round.
#[inline(never)]
unsafe fn unwrapped<C: Stream>(action: Action, staged: &Tile, data: &Tile, upcoming: Option<&Tile>) {
    macro_rules! each_row {
        ($($usual:literal)? => $visit:expr) => {
            enter!(C::Unit, |staged, data, upcoming| match data.len {
                $($usual => each_row(*staged, *data, upcoming, $usual, #[inline(always)] $visit),)?
                len => each_row(*staged, *data, upcoming, len, #[inline(always)] $visit),
            })
        };
    }
    // SAFETY: the caller's conditions, and `move_run` gets a line or more.
    unsafe {
        match action {
            Action::Stream => each_row!(=> |staged, data, len| stream_run::<C>(staged, data, len)),
            _ if data.len < LINE_BYTES => short(action, staged, data),
            // That is the length for elements of 4 bytes.
            Action::Read => {
                each_row!(256 => |staged, data, len| move_run::<(C, C), false>(data, staged, len))
            }
            Action::Write => {
                each_row!(256 => |staged, data, len| move_run::<(C, C), false>(staged, data, len))
            }
            Action::Swap => each_row!(256 => |staged, data, len| move_run::<(C, C), true>(data, staged, len)),
        }
    }
}

/// Moves the part of a line that is left where a tile wraps round.
///
/// # Safety
///
/// As for [`unwrapped`].
#[inline(never)]
unsafe fn short(action: Action, staged: &Tile, data: &Tile) {
    // SAFETY: the caller's conditions.
    each_row(*staged, *data, None, data.len, |staged, data, len| unsafe {
        match action {
            Action::Read => ptr::copy_nonoverlapping(data, staged, len),
            Action::Swap => ptr::swap_nonoverlapping(staged, data, len),
            Action::Write | Action::Stream => ptr::copy_nonoverlapping(staged, data, len),
        }
    });
}

#[cfg_attr(not(unoptimised), inline(always))]
fn each_row(
    staged: Tile,
    data: Tile,
    upcoming: Option<&Tile>,
    len: usize,
    visit: impl Fn(*mut u8, *mut u8, usize),
) {
    for row in 0..data.band_len {
        let first = |tile: &Tile| tile.origin.wrapping_add(row * tile.row_step + tile.column);
        let (mut in_buffer, in_data) = (first(&staged), first(&data));
        let (ahead, bands_ahead) = upcoming.map_or((in_data, &[][..]), |tile| (first(tile), tile.bands));
        for (index, band) in data.bands.iter().enumerate() {
            if let Some(band) = bands_ahead.get(index) {
                prefetch_run(ahead.wrapping_add(*band), len);
            }
            visit(in_buffer, opaque(in_data.wrapping_add(*band)), len);
            in_buffer = opaque(in_buffer.wrapping_add(staged.row_step * data.band_len));
        }
    }
}

/// Copies `len` bytes, and writes the whole lines among them past the caches.
///
/// # Safety
///
/// As for [`Move`].
#[cfg_attr(not(unoptimised), inline(always))]
unsafe fn stream_run<C: Stream>(from: *const u8, to: *mut u8, len: usize) {
    // Only a run at the start of a row starts within a line, and it ends with that line.
    let whole = if to.addr().is_multiple_of(LINE_BYTES) { len / LINE_BYTES * LINE_BYTES } else { 0 };
    // SAFETY: every access lies in the run.
    unsafe {
        for at in (0..whole / LINE_BYTES).map(|line| line * LINE_BYTES) {
            <(C, C)>::load(from.add(at)).stream(to.add(at));
        }
        if whole != len {
            to.add(whole).copy_from_nonoverlapping(from.add(whole), len - whole);
        }
    }
}
