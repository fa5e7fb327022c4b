//! Every choice that a permutation makes. The numbers are in [`tuning`](super::tuning).

use super::class::{Class, Mover};
use super::native;
use super::tuning::*;
use crate::simd::Level;
use crate::simd::prefetch::LINE_BYTES;

/// What a plan depends on.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    /// The bytes of an element or a row.
    pub size: usize,
    /// Each permutation has two to this power of them.
    pub bits: u32,
    /// The bytes of all the call's permutations, on all threads.
    pub whole_bytes: usize,
    /// Whether the source is the destination.
    pub in_place: bool,
    /// The destination's.
    pub address: usize,
    /// Each permutation is divided among two to this power of tasks.
    pub share_bits: u32,
}

impl Shape {
    #[inline(always)]
    fn is_far(self) -> bool {
        !SMALL_STACK
            && self.whole_bytes >= FAR_BYTES >> usize::from(!self.in_place && self.size >= MIN_EARLY_FAR_SIZE)
    }
}

/// How to do a job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Plan {
    /// Whether it takes the class's native mover, or else the plain one.
    pub is_native: bool,
    /// The order of the blocks, and the way that they take.
    pub method: Method,
}

/// Each has a file of its name, which describes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is its file")]
pub enum Method {
    Cached(Caching),
    Direct(Tiling),
    Staged(Tiling, Staging),
    Gathered(Tiling),
    Slabs,
}

/// How cached data is treated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Caching {
    /// Whether blocks start one lane into each row, because that aligns their stores.
    pub aligns: bool,
    /// Whether the next permutations of a batch are fetched early.
    pub prefetches: bool,
}

/// How a matrix is cut up. Each number of bits is the base-2 logarithm of a number of elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tiling {
    /// The side of a band.
    pub band_bits: u32,
    /// The side of a group.
    pub group_bits: u32,
    /// The rows of a tile of the source.
    pub row_bits: u32,
    /// Its columns.
    pub column_bits: u32,
    /// The bands after a tile's last that the method may read too.
    pub spare_bands: usize,
    /// Whether tiles start on a cache line, if whole bands get them there.
    pub aligns: bool,
    /// Whether the next tile is fetched early.
    pub prefetches: bool,
    /// Whether that is all asked for before this tile is moved.
    pub prefetches_at_once: bool,
}

/// How the buffer is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Staging {
    /// The bytes from one of its rows to the next.
    pub pitch: usize,
    /// Whether the destination is written past the caches.
    pub streams: bool,
    /// Whether a tile that is swapped enters the buffer as it is, and is transposed in the swap.
    pub reads_rows: bool,
}

/// Up to two to this power of elements take straight-line code, and no plan.
pub const fn tiny_bits(size: usize) -> u32 {
    match size {
        ..=MAX_TINY_SIZE => TINY_BITS,
        _ if size <= MAX_TINY_ROW => TINY_BITS_OF_LARGE,
        _ => 1,
    }
}

/// Whether a call of `memcpy` or one swap for each of `2^bits` rows is the fastest way: they are few, or long and cached.
#[inline]
pub const fn are_tiny_rows(size: usize, bits: u32, in_place: bool) -> bool {
    if in_place {
        bits < 2 || (bits == 2 && size <= MAX_TINY_ROW)
    } else {
        size << bits <= CACHED_BYTES && (bits <= 2 || (bits <= TINY_BITS_OF_COPIED_ROWS && size > LINE_BYTES))
    }
}

/// Whether one copy is left to a plain loop, in which the compiler knows the size.
#[inline]
pub const fn is_plain_gather(size: usize, bits: u32) -> bool {
    size > LINE_BYTES && bits > tiny_bits(size) && size << bits <= PLAIN_GATHER_BYTES
}

/// The plan for a job that is not tiny. `class` is that of its size.
#[inline]
pub fn plan(level: Level, class: &Class, shape: Shape) -> Plan {
    let is_native = is_native(level, class, shape.bits);
    let method = match caching(shape) {
        Some(caching) => Method::Cached(caching),
        None if shape.bits < 2 || (shape.share_bits > 0 && shape.size > MAX_SHARED_TILED_SIZE) => {
            Method::Slabs
        }
        None => tiled(level, class.mover(is_native), shape, is_native && native::streams(level)),
    };
    Plan { is_native, method }
}

/// The first step of [`plan`].
#[inline(always)]
pub(super) fn is_native(level: Level, class: &Class, bits: u32) -> bool {
    native::is_supported(level) && bits >= 2 * class.mover(true).block_bits
}

/// The second step, which is all that a cached job takes.
#[inline(always)]
pub(super) fn caching(shape: Shape) -> Option<Caching> {
    let Shape { size, bits, in_place, address, share_bits, .. } = shape;
    let (bytes, is_far) = (size << bits, shape.is_far());
    // A copy needs room for two, unless neither is cached anyway.
    let fits = bytes <= CACHED_BYTES >> usize::from(!in_place && !is_far);
    (fits && bits >= 2 && share_bits == 0).then_some(Caching {
        aligns: bytes >= MIN_ALIGNED_BYTES && address % 32 == 16,
        prefetches: is_far && bytes >= MIN_PREFETCHED_CHUNK,
    })
}

/// The last step, for a job that needs tiles.
fn tiled(level: Level, mover: &Mover, shape: Shape, can_stream: bool) -> Method {
    let Shape { size, bits, in_place, address, .. } = shape;
    let is_far = shape.is_far();
    // Only whole lines can be written past the caches, so they must start at the same place in every row.
    let streams = can_stream && is_far && !in_place && (size << (bits / 2)).is_multiple_of(LINE_BYTES);

    if streams && (size | address).is_multiple_of(16) && GATHERED_SIZES.contains(&size) {
        let squares = squares(mover, shape, GATHERED_ROW_BITS.min((MAX_GATHERED_RUN / size).ilog2()));
        let (column_bits, spare_bands) = (squares.group_bits, LINE_BYTES.div_ceil(size));
        return Method::Gathered(Tiling {
            column_bits,
            spare_bands,
            aligns: false,
            prefetches: false,
            ..squares
        });
    }
    let stages = match size {
        _ if SMALL_STACK => false,
        _ if streams => size <= MAX_STREAMED_SIZE,
        _ if is_far => size <= MAX_FAR_STAGED_SIZE,
        // In vectors, eight rows of these fill a line or half of one.
        4 | 8 if mover.band_bits > 0 => false,
        _ => size <= MAX_NEAR_STAGED_SIZE,
    };
    if stages {
        return staged(mover, shape, streams);
    }
    let near_side_bits = (DIRECT_ROW_BYTES / size).max(1).ilog2().clamp(FAR_SIDE_BITS, MAX_SIDE_BITS);
    let tiling = squares(mover, shape, if is_far { FAR_SIDE_BITS } else { near_side_bits });
    Method::Direct(Tiling { prefetches_at_once: is_far && native::prefetches_at_once(level), ..tiling })
}

/// With the largest tiles that fit the buffer.
fn staged(mover: &Mover, shape: Shape, streams: bool) -> Method {
    let (size, band_bytes, block_bands) =
        (shape.size, shape.size << mover.band_bits, 1 << (mover.block_bits - mover.band_bits));
    let pitch = |side_bits: u32| {
        // A stream takes whole blocks that cover whole lines.
        let spare = match size << side_bits {
            _ if !streams => 0,
            row if row.is_multiple_of(LINE_BYTES) => block_bands * band_bytes,
            _ => (block_bands + 1) * band_bytes + LINE_BYTES,
        };
        (((size << side_bits) + spare).div_ceil(LINE_BYTES) | 1) * LINE_BYTES
    };
    let mut side_bits = ((CACHED_BYTES / size).ilog2() / 2).min(MAX_SIDE_BITS);
    while pitch(side_bits) << side_bits > BUFFER_BYTES {
        side_bits -= 1;
    }
    let spare_bands = if streams { LINE_BYTES.div_ceil(band_bytes) + block_bands } else { 0 };
    let tiling = Tiling { spare_bands, ..squares(mover, shape, side_bits) };
    // That gains 15% for 4 bytes, and loses as much for single bytes and for sizes that are no power of two.
    let reads_rows = tiling.prefetches && mover.aligns && size > 1;
    Method::Staged(tiling, Staging { pitch: pitch(tiling.row_bits), streams, reads_rows })
}

/// Square tiles with about that side: at least a block, and small enough that every task gets two groups.
fn squares(mover: &Mover, shape: Shape, side_bits: u32) -> Tiling {
    let Shape { size, bits, share_bits, .. } = shape;
    let most = (bits / 2).saturating_sub(if share_bits == 0 { 0 } else { share_bits / 2 + 1 });
    let fit = |side_bits: u32| {
        side_bits.min(most).min(mover.band_bits + MAX_GROUP_BANDS_BITS).max(mover.block_bits)
    };
    let is_far = shape.is_far();
    Tiling {
        band_bits: mover.band_bits,
        group_bits: fit(side_bits + GROUP_TILES_BITS),
        row_bits: fit(side_bits),
        column_bits: fit(side_bits),
        spare_bands: 0,
        aligns: mover.aligns && (!is_far || size << bits >= MIN_FAR_ALIGNED_BYTES),
        prefetches: is_far,
        prefetches_at_once: false,
    }
}
