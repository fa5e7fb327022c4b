//! The shapes that `check` tries. A test holds them to reach every instruction of the product's kernels.

use std::fmt;

use crate::job::{Map, Method, Output, Route, Scan, inputs};

const WORD_BYTES: [usize; 5] = [1, 2, 4, 8, 16];
const KIB: usize = 1 << 10;
const LISTINGS: [Output; 3] = [Output::Nothing, Output::Positions(4), Output::Positions(8)];

#[derive(Clone, Copy)]
pub struct MapCase {
    pub map: Map,
    /// The misalignments of the source and the destination, in bytes.
    pub shifts: [usize; 2],
    pub route: Route,
}

impl MapCase {
    pub fn plain(map: Map) -> Self {
        Self { map, shifts: [0; 2], route: Route::Api }
    }
}

impl fmt::Display for MapCase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { map, shifts: [from, to], route } = self;
        write!(f, "{map}, {} elements of {} bytes at alignment ", map.len, map.element_bytes)?;
        if map.into {
            write!(f, "{from} to {to}")?
        } else {
            write!(f, "{to}")?
        }
        match route {
            Route::EntryPoint { grid, block } => write!(f, ", in a grid of {grid:?} x {block:?}"),
            _ => Ok(()),
        }
    }
}

pub fn maps() -> impl Iterator<Item = MapCase> {
    let each = [Method::Brev, Method::Ctz].map(|method| WORD_BYTES.map(|size| element_wise(method, size)));
    each.into_iter().flatten().flatten().chain(permutations())
}

fn element_wise(method: Method, size: usize) -> Vec<MapCase> {
    let shape = |grid, block| Route::EntryPoint { grid, block };
    let case = |(bytes, into, shifts, route): (usize, bool, [usize; 2], Route)| MapCase {
        map: Map::within(bytes, method, into, size),
        shifts: shifts.map(|shift| shift / size * size),
        route,
    };
    let long = [
        (0, false, [0, 0], Route::Api),
        (37 * KIB + 15, false, [0, 0], Route::Api),
        (19 * KIB + 7, true, [15, 0], Route::Api),
        (16 * KIB, true, [0, 0], Route::Api),
        (12 * KIB + 16, true, [9, 9], Route::Api),
        (700, false, [0, 13], shape([1, 1, 1], [1, 1, 1])),
        (730, true, [8, 0], shape([1, 1, 1], [1, 1, 1])),
        (700, true, [8, 1], shape([2, 1, 1], [3, 1, 1])),
        (750, true, [6, 4], shape([1, 2, 1], [1, 1, 3])),
        (800, true, [4, 0], shape([1, 1, 2], [1, 3, 1])),
        (850, true, [0, 8], shape([2, 1, 1], [4, 1, 1])),
        (49 * KIB, false, [0, 15], shape([2, 3, 2], [5, 3, 2])),
        (29 * KIB, true, [2, 11], shape([3, 2, 2], [2, 5, 3])),
    ];
    // Every distance between the two alignments, at lengths around those that leave a whole vector.
    let short = (0..16).step_by(size).flat_map(|from| {
        [5 + 5 * from, 100 + from]
            .map(|bytes| (bytes, true, [(from + 3 * size) % 16, 3 * size % 16], Route::Api))
    });
    long.into_iter().chain(short).map(case).collect()
}

fn permutations() -> Vec<MapCase> {
    let mut cases = Vec::new();
    let mut add = |bytes, method, into, size, shifts| {
        cases.push(MapCase { shifts, ..MapCase::plain(Map::within(bytes, method, into, size)) })
    };
    // An element and a misalignment that between them pick each kernel, and the bytes of four square tiles.
    let kernels = [
        (1, 1, 16),
        (2, 2, 32),
        (1, 0, 64),
        (3, 4, 48),
        (2, 0, 32),
        (4, 0, 64),
        (12, 4, 48),
        (8, 0, 32),
        (24, 8, 96),
        (16, 0, 64),
        (48, 16, 48),
    ];
    for (size, shift, four_tiles) in kernels {
        add(four_tiles * KIB, Method::Permute, false, size, [0, shift]);
        add(8 * size, Method::Permute, true, size, [shift, 0]);
        add(35 * KIB, Method::Chunks { len: 32 }, true, size, [0, shift]);
        add(21 * KIB, Method::Padded { len: 32, source_len: 12, width: 1 }, true, size, [shift, 0]);
        let len = four_tiles * KIB / size;
        add(four_tiles * KIB, Method::Padded { len, source_len: len - 12, width: 1 }, true, size, [shift, 0]);
        add(41 * KIB, Method::Strided { len: 128, stride: 132 }, false, size, [0, shift]);
    }
    // Small tiles and slabs, so that there are enough of them to use every field of a tile's number.
    for (width, size, shift, rows) in [
        (1, 1, 1, 1 << 17),
        (25, 1, 0, 1 << 13),
        (13, 2, 0, 1 << 13),
        (25, 4, 0, 1 << 11),
        (97, 4, 0, 1 << 9),
        (101, 4, 4, 8),
        (47, 8, 0, 1 << 7),
        (49, 8, 8, 1 << 9),
        (25, 16, 16, 1 << 9),
        (385, 4, 0, 1 << 8),
        (9001, 1, 0, 8),
        (8999, 2, 0, 4),
        (4100, 4, 4, 8),
        (4099, 8, 0, 4),
        (2049, 16, 0, 4),
        (3, 4, 0, 2),
        (5, 4, 0, 0),
    ] {
        add(rows * width * size, Method::Rows { width }, shift != 0, size, [0, shift]);
    }
    for (len, source_len, width, size) in [
        (256, 251, 25, 4),
        (32, 31, 97, 4),
        (32, 9, 97, 4),
        (8, 5, 1001, 8),
        (1, 0, 4099, 4),
        (2, 1, 4099, 16),
    ] {
        add(len * width * size * 3, Method::Padded { len, source_len, width }, true, size, [0; 2]);
    }
    for (len, stride, size) in
        [(4, 5, 4), (64, 67, 4), (32, 33, 8), (1 << 13, (1 << 13) + 3, 4), (1 << 11, (1 << 11) + 1, 16)]
    {
        add(100 * KIB, Method::Strided { len, stride }, false, size, [0; 2]);
    }
    for (len, size) in
        [(1, 4), (2, 8), (4, 1), (1024, 4), (1 << 15, 1), (1 << 14, 2), (1 << 11, 8), (128, 256)]
    {
        add(100 * KIB, Method::Chunks { len }, false, size, [0; 2]);
    }
    cases
}

/// Each call, with its bitmap.
pub fn scans() -> impl Iterator<Item = (Vec<u8>, Scan)> {
    let exact: fn(usize) -> usize = |count| count;
    // The bitmap's bytes, its density in percent, the bits left out at each end, the shift, and the capacity.
    let views = [
        (0, 0.0, [0, 0], 0, exact),
        (2, 100.0, [3, 6], 5, |count| count + 1),
        (40, 50.0, [9, 2], 14, |_| 3),
        (48, 50.0, [0, 0], 0, exact),
        (3001, 50.0, [130, 1], 3, |count| count + 40),
        (3001, 50.0, [1, 77], 0, |count| count - 9),
        (2600, 100.0, [7, 0], 1, |count| count / 2),
        (2600, 70.0, [0, 5], 9, exact),
        (5000, 0.03, [3, 3], 2, exact),
        (9 * KIB, 2.0, [5, 9], 1, exact),
    ];
    let of_density = views.map(|(bytes, percent, ends, shift, capacity)| {
        (inputs::with_density(bytes, percent), ends, shift, capacity)
    });
    // Sparse as a whole, but too dense in one place to be decoded as such.
    let mut clustered = inputs::with_density(5000, 0.5);
    clustered[1500..1520].fill(0xff);
    let short_views = of_density.into_iter().chain([(clustered, [0, 0], 0, exact)]);

    // An element and a misalignment that between them pick each kernel.
    let filters = [(4, 4), (16, 1), (16, 2), (16, 4), (16, 8), (48, 16)];
    let short_scans = short_views.flat_map(move |(bitmap, ends, shift, capacity)| {
        let filters = filters.map(|(size, unit)| (Output::Values(size), (2 * shift + 1) * unit));
        let outputs = LISTINGS.map(|output| (output, shift)).into_iter().chain(filters);
        outputs.map(move |(output, shift)| {
            (bitmap.clone(), Scan { shift, capacity, ..within(&bitmap, ends, output) })
        })
    });
    // The longer one fills the tree's top level, with segments of several rounds.
    let long_scans = [(70 * KIB, 2.0), (8201 * KIB, 0.003)].into_iter().flat_map(|(bytes, percent)| {
        let bitmap = inputs::with_density(bytes, percent);
        LISTINGS.map(|output| (bitmap.clone(), Scan { shift: 1, ..within(&bitmap, [5, 9], output) }))
    });
    short_scans.chain(long_scans)
}

/// A call on all of a bitmap but some bits at each end.
fn within(bitmap: &[u8], [offset, unused]: [usize; 2], output: Output) -> Scan {
    Scan::plain(offset, 8 * bitmap.len() - offset - unused, output)
}

/// Every function on a piece of a file.
pub fn file_maps(bytes: usize) -> impl Iterator<Item = Map> {
    let each = [Method::Brev, Method::Ctz].map(|method| (method, &WORD_BYTES[..]));
    let sizes = &[2, 4, 8, 16, 32][..];
    let whole = [Method::Permute, Method::Rows { width: 3 }, Method::Chunks { len: 64 }]
        .map(|method| (method, sizes));
    let strided = Map::covering(bytes, Method::Strided { len: 256, stride: 259 }, false, 4);
    let padded = Map::covering(bytes, Method::Padded { len: 256, source_len: 201, width: 1 }, true, 4);
    let calls = each.into_iter().chain(whole).flat_map(move |(method, sizes)| {
        sizes.iter().flat_map(move |&size| [false, true].map(|into| Map::covering(bytes, method, into, size)))
    });
    calls.chain([strided, padded])
}
