//! Every path, for every class of element size, across every length at which the method changes.

use bitrev::internals::permute::tuning::*;

use crate::support::{Edge, Guarded};
use crate::{Path, expected, on_path, paths, random_bytes};

const CACHE_LINE: usize = 64;
/// Several tiles, some of them their own mirrors.
const TILED_BYTES: usize = 8 * CACHED_BYTES;

/// A path's work on the source, if any, and the data, both as bytes.
type Call = unsafe fn(Path, &[u8], &mut [u8], Shape);

#[derive(Clone, Copy, Debug)]
struct Shape {
    size: usize,
    bits: u32,
    chunks: usize,
}

impl Shape {
    /// The shortest permutation of at least `bytes` bytes.
    fn of_bytes(size: usize, bytes: usize) -> Self {
        Self { size, bits: bytes.div_ceil(size).next_power_of_two().ilog2(), chunks: 1 }
    }

    /// Every length up to that of `self`.
    fn and_shorter(self) -> impl Iterator<Item = Self> {
        (0..=self.bits).map(move |bits| Self { bits, ..self })
    }
}

unsafe fn in_place<const SIZE: usize>(path: Path, _: &[u8], data: &mut [u8], shape: Shape) {
    // SAFETY: the data has the shape.
    unsafe {
        match shape.chunks {
            1 => on_path!(path, in_place(data.as_chunks_mut::<SIZE>().0, shape.bits)),
            _ => on_path!(path, chunks(data.as_chunks_mut::<SIZE>().0, shape.bits)),
        }
    }
}

unsafe fn copy<const SIZE: usize>(path: Path, source: &[u8], data: &mut [u8], shape: Shape) {
    data.fill(0);
    let (source, data) = (source.as_chunks::<SIZE>().0, data.as_chunks_mut().0);
    // SAFETY: both have the shape.
    unsafe {
        match shape.chunks {
            1 => on_path!(path, into(source, data, shape.bits)),
            _ => on_path!(path, chunks_into(source, data, shape.bits)),
        }
    }
}

unsafe fn rows_into(path: Path, source: &[u8], data: &mut [u8], shape: Shape) {
    // The paths leave fewer than four rows to their caller.
    if shape.bits > 1 {
        data.fill(0);
        // SAFETY: both have the shape.
        unsafe { on_path!(path, rows_into(source, data, shape.size, shape.bits)) }
    }
}

unsafe fn rows(path: Path, _: &[u8], data: &mut [u8], shape: Shape) {
    // SAFETY: the data has the shape.
    unsafe { on_path!(path, rows(data, shape.size, shape.bits)) }
}

/// Runs each call on each path with the data that many bytes from an unmapped page, at each given edge.
fn check(shape: Shape, calls: &[Call], placements: &[(Edge, usize)]) {
    let len = (shape.size * shape.chunks) << shape.bits;
    let input = random_bytes(len);
    let output = expected(&input, shape.size, 1 << shape.bits);
    let [mut source_memory, mut data_memory] = [(); 2].map(|()| Guarded::new(len + 2 * CACHE_LINE));
    for &(edge, margin) in placements {
        // The margins must come through unchanged.
        let padded = |bytes: &[u8], margin: usize| [&vec![0xa5; margin], bytes, &vec![0x5a; margin]].concat();
        let (before, after) = (padded(&input, margin), padded(&output, margin));
        // A different alignment from the data's, but just as sure to take every value.
        let source_margin = margin * 5 % CACHE_LINE;
        let source = &source_memory.place(edge, &padded(&input, source_margin))[source_margin..][..len];
        for (path, (index, call)) in
            paths().flat_map(|path| calls.iter().enumerate().map(move |call| (path, call)))
        {
            let data = data_memory.place(edge, &before);
            // SAFETY: the slices have the shape.
            unsafe { call(path, source, &mut data[margin..][..len], shape) };
            assert!(*data == *after, "{path:?}, call {index}, {shape:?}, {margin} bytes from the {edge:?}");
        }
    }
}

const AT_GUARD_PAGES: &[(Edge, usize)] = &[(Edge::BOTH[0], 0), (Edge::BOTH[1], 0)];

fn check_size(size: usize, in_place: Call, copy: Call) {
    for shape in Shape::of_bytes(size, TILED_BYTES).and_shorter() {
        check(shape, &[in_place, copy], AT_GUARD_PAGES);
    }
    for shape in Shape::of_bytes(size, TILED_BYTES / 4).and_shorter() {
        check(Shape { chunks: 3, ..shape }, &[in_place, copy], &[(Edge::End, 0)]);
    }
    let every_alignment: Vec<_> = (0..CACHE_LINE).map(|margin| (Edge::Start, margin)).collect();
    for bytes in [64, MIN_ALIGNED_BYTES / 2, MIN_ALIGNED_BYTES, CACHED_BYTES + 1] {
        check(Shape::of_bytes(size, bytes), &[in_place, copy], &every_alignment);
    }
}

macro_rules! sizes {
    ($($name:ident: $size:literal),+) => {$(
        #[test]
        fn $name() {
            check_size($size, in_place::<$size>, copy::<$size>);
        }
    )+};
}

sizes!(
    size_1: 1, size_2: 2, size_3: 3, size_4: 4, size_6: 6, size_8: 8, size_10: 10, size_12: 12, size_16: 16, size_17: 17,
    size_32: 32, size_48: 48, size_64: 64, size_65: 65, size_1100: 1100
);

#[test]
fn rows_of_every_width() {
    for size in 1..=260 {
        for shape in (Shape { size, bits: 6, chunks: 1 }).and_shorter() {
            check(shape, &[rows, rows_into], AT_GUARD_PAGES);
        }
        check(Shape::of_bytes(size, CACHED_BYTES + 1), &[rows, rows_into], &[(Edge::End, size % CACHE_LINE)]);
    }
}

/// Each size with the bytes between the data and a page's end. They put rows on and off lines and lanes.
pub const FAR_SHAPES: [(usize, usize); 12] = [
    (1, 16),
    (3, 0),
    (4, 48),
    (8, 20),
    (MAX_FAR_STAGED_SIZE, 0),
    (*GATHERED_SIZES.start(), 48),
    (*GATHERED_SIZES.start(), 8),
    (48, 16),
    (MAX_STREAMED_SIZE, 3),
    (MAX_STREAMED_SIZE + 1, 0),
    (*GATHERED_SIZES.end(), 32),
    (MAX_SHARED_TILED_SIZE + 4, 0),
];

#[test]
fn far_data() {
    for (size, margin) in FAR_SHAPES {
        check(Shape::of_bytes(size, FAR_BYTES), &[rows, rows_into], &[(Edge::End, margin)]);
    }
}

#[test]
fn far_batches() {
    for (bits, margin) in [(5, 0), (13, 16), (14, 16), (15, 4)] {
        let batch = Shape { size: 4, bits, chunks: FAR_BYTES / (4 << bits) + 1 };
        check(batch, &[in_place::<4>, copy::<4>], &[(Edge::Start, margin)]);
    }
    let batch = Shape { size: 48, bits: 10, chunks: FAR_BYTES / (48 << 10) + 1 };
    check(batch, &[in_place::<48>, copy::<48>], &[(Edge::Start, 16)]);
}

#[test]
fn several_groups() {
    let bits = 2 * (FAR_SIDE_BITS + GROUP_TILES_BITS + 1) + 1;
    check(Shape { size: 80, bits, chunks: 1 }, &[rows, rows_into], &[(Edge::End, 16)]);
    check(
        Shape { size: 16, bits: 2 * (MAX_GROUP_BANDS_BITS + 1), chunks: 1 },
        &[rows, rows_into],
        &[(Edge::End, 16)],
    );
}
