//! The methods that pass each tile through a buffer on the stack.
//!
//! A tile's rows are a power of two apart, so they all compete for the same few cache sets and a tile cannot stay
//! in the cache. Its copy in the buffer can, and the data itself is only ever walked along its rows.
//!
//! A job suits them if the processor has the block's unit, the block takes its element size, which is at most
//! 2 KiB, and each permutation has more than [`CACHED_BYTES`].

use core::mem::MaybeUninit;
use core::ops::RangeInclusive;

use super::block::Block;
use super::cache::{CACHED_BYTES, prefetch_rows};
use super::direct::{copy_strip, fill_strip};
use super::job::{ANY_BITS, Job};
use super::rows::{self, Action, Rows, Transfer};
use super::tiling::{Tile, Tour};
use crate::simd::prefetch::LINE_BYTES;
use crate::simd::{Level, enter};

/// The largest element that gains from the buffer, unless it is written past the caches.
pub(super) const MAX_SIZE: usize = 31;
/// Of the elements longer than a cache line, these gain from it if it is.
pub(super) const STREAMED_SIZES: RangeInclusive<usize> = 192..=2048;
/// Room for a tile and one more strip.
const BUFFER_BYTES: usize = 43 << 10;
/// Rows that are fetched ahead of their turn. They share a few cache sets, so many more would push each other out.
const LEAD_ROWS: usize = 12;

#[repr(align(64))]
struct Buffer(#[expect(dead_code, reason = "reached through a pointer")] [u8; BUFFER_BYTES]);

/// The job's tile, with rows as long as the buffer allows, and its layout in the buffer, where a gap before each
/// row spreads them over the cache sets.
#[cfg_attr(optimised, inline(always))]
fn layouts<B: Block, const BITS: u32>(job: &Job) -> (Tile, Tile) {
    let size = if B::MAX_SIZE <= 32 { B::MAX_SIZE } else { job.size };
    let side_bits = (CACHED_BYTES / size).ilog2() / 2;
    // Two tiles would both be their own mirrors, and those cost more.
    let side_bits = side_bits - u32::from(BITS == 2 * side_bits + 1);
    let (tile, row_stride) = (Tile::new::<B>(job, side_bits), (size << side_bits) + LINE_BYTES);
    debug_assert!(job.bytes() > CACHED_BYTES && side_bits >= B::BITS);
    debug_assert!(row_stride * (tile.side() + (1 << B::BITS)) <= BUFFER_BYTES);
    (tile, tile.with_row_stride(row_stride))
}

/// Permutes in place: a tile is reflected into the buffer, which is swapped with the mirror tile and then
/// reflected back.
///
/// The last step waits for the next tile and alternates with its first, strip by strip. The two are neighbours,
/// which doubles both the length of the runs and the cache sets in use.
///
/// # Safety
///
/// The job is in place, and suits this module.
#[inline]
pub(super) unsafe fn swap<B: Block, const BITS: u32>(level: Level, job: &Job) {
    debug_assert!(job.source == job.destination);
    // SAFETY: the tour gives tiles of the job, and each pair once. A strip empties the same column of the buffer
    // that it then fills.
    unsafe {
        enter!(B::Unit, |level, job| {
            let mut buffer = MaybeUninit::<Buffer>::uninit();
            let buffer = buffer.as_mut_ptr().cast::<u8>().add(LINE_BYTES);
            let job = &job.with_bits::<BITS>();
            let (tile, staged) = layouts::<B, BITS>(job);
            for start in job.starts().map(|offset| job.destination.add(offset)) {
                let (mut tour, mut waiting) = (Tour::of_swaps(job, tile), None);
                loop {
                    // After the last pair, one more turn empties the buffer.
                    let step = tour.next();
                    for strip in 0..tile.grid() {
                        if let Some((pair, Some(_))) = step {
                            tile.prefetch_strip(Some(start.add(pair.mirror)), strip);
                        }
                        if let Some(previous) = waiting {
                            fill_strip::<B, true>(buffer, staged, strip, tile.strip(previous, strip));
                        }
                        if let Some((pair, _)) = step {
                            copy_strip::<B>(start.add(pair.tile), tile, strip, buffer, staged);
                        }
                    }
                    let Some((pair, next)) = step else { break };
                    let (a, b) = (start.add(pair.tile), start.add(pair.mirror));
                    let transfer = Transfer {
                        from: staged.rows(buffer),
                        to: tile.rows(b),
                        count: tile.side(),
                        len: tile.row_bytes(),
                        upcoming: next.map(|next| tile.rows(start.add(next.tile))),
                        action: if a == b { Action::Copy } else { Action::Swap },
                    };
                    // The commonest sizes are worth a copy of that code, in which all is constant.
                    if const { size_of::<B::Register>() >= 32 && B::MAX_SIZE <= 16 } {
                        rows::swap_or_copy::<B::Register>(&transfer, transfer.len);
                    } else {
                        rows::run(level, &transfer);
                    }
                    waiting = (a != b).then_some(a);
                }
            }
        });
    }
}

/// Copies: a tile is reflected into the buffer, and written out row by row.
///
/// # Safety
///
/// The job copies, and suits this module.
#[inline]
pub(super) unsafe fn copy<B: Block>(level: Level, job: &Job) {
    debug_assert!(job.source != job.destination);
    // SAFETY: the tour gives tiles of the job.
    unsafe {
        enter!(B::Unit, |level, job| {
            let mut buffer = MaybeUninit::<Buffer>::uninit();
            let (buffer, (tile, staged)) = (buffer.as_mut_ptr().cast::<u8>(), layouts::<B, ANY_BITS>(job));
            for start in job.starts() {
                let (source, destination) = (job.source.add(start), job.destination.add(start));
                for (pair, next) in Tour::of_copies(job, tile) {
                    let (from, to) = (source.add(pair.mirror), destination.add(pair.tile));
                    for strip in 0..tile.grid() {
                        tile.prefetch_strip(next.map(|_| to.cast_const()), strip);
                        copy_strip::<B>(from, tile, strip, buffer, staged);
                    }
                    rows::run(
                        level,
                        &Transfer {
                            from: staged.rows(buffer),
                            to: tile.rows(to),
                            count: tile.side(),
                            len: tile.row_bytes(),
                            upcoming: next.map(|next| tile.rows(source.add(next.mirror))),
                            action: Action::Copy,
                        },
                    );
                }
            }
        });
    }
}

/// Copies past the caches. A tile is read into the buffer row by row, since at such strides not even a strip stays
/// cached. Each strip is then reflected into the end of the buffer, and written out.
///
/// # Safety
///
/// The job copies, and suits this module.
#[inline]
pub(super) unsafe fn stream<B: Block>(level: Level, job: &Job) {
    debug_assert!(job.source != job.destination);
    // SAFETY: the tour gives tiles of the job, and nothing follows its last. The gaps before the buffer's rows are
    // free to keep lines.
    unsafe {
        enter!(B::Unit, |level, job| {
            let mut buffer = MaybeUninit::<Buffer>::uninit();
            let gaps = buffer.as_mut_ptr().cast::<u8>();
            let (buffer, (tile, staged)) = (gaps.add(LINE_BYTES), layouts::<B, ANY_BITS>(job));
            let (outgoing, count, len) =
                (staged.rows(buffer).skip(tile.side()), 1 << B::BITS, tile.row_bytes());
            for start in job.starts() {
                let (source, destination, mut followed) =
                    (job.source.add(start), job.destination.add(start), false);
                for (pair, next) in Tour::of_streams(job, tile) {
                    let upcoming = next.map(|next| tile.rows(source.add(next.mirror)));
                    read_tile(level, tile, tile.rows(source.add(pair.mirror)), staged.rows(buffer), upcoming);
                    let following = followed;
                    followed = next.is_some_and(|next| next.tile == pair.tile + len);
                    for strip in 0..tile.grid() {
                        let to = tile.strip(destination.add(pair.tile), strip);
                        // A line that is written in part must be read first.
                        for (is_shared, at) in [(following, 0), (followed, len)] {
                            if !is_shared && !(to.first.addr() + at).is_multiple_of(LINE_BYTES) {
                                prefetch_rows(to.first.wrapping_add(at + tile.row(1)), to.stride, count, 1);
                            }
                        }
                        fill_strip::<B, false>(buffer, staged, strip, outgoing);
                        let action = Action::Stream { kept: staged.strip(gaps, strip), following, followed };
                        rows::run(
                            level,
                            &Transfer { from: outgoing, to, count, len, upcoming: None, action },
                        );
                    }
                }
            }
            rows::finish_streams(level);
        });
    }
}

/// Copies a tile's rows. If there is an `upcoming` tile, it fetches ahead through this one and on into that.
///
/// # Safety
///
/// The rows are accessible and apart.
#[inline(never)]
unsafe fn read_tile(level: Level, tile: Tile, from: Rows, to: Rows, upcoming: Option<Rows>) {
    let (len, lead, action) = (tile.row_bytes(), LEAD_ROWS.min(tile.side()), Action::Copy);
    let count = tile.side() - lead;
    // SAFETY: the two parts make up the tile.
    unsafe {
        rows::run(
            level,
            &Transfer { from, to, count, len, upcoming: upcoming.map(|_| from.skip(lead)), action },
        );
        rows::run(
            level,
            &Transfer { from: from.skip(count), to: to.skip(count), count: lead, len, upcoming, action },
        );
    }
}
