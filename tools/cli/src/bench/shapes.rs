//! The calls that are measured.

use crate::job::{Map, Method, Route};

/// The device also gets a sweep of the shapes that provers have.
pub fn maps(bytes: usize, on_device: bool) -> Vec<(Map, Route)> {
    let mut maps = Vec::new();
    let mut add = |method, into, size, route| maps.push((Map::within(bytes, method, into, size), route));
    for (method, into) in
        [(Method::Brev, false), (Method::Brev, true), (Method::Ctz, false), (Method::Ctz, true)]
    {
        [1, 2, 4, 8].into_iter().for_each(|size| add(method, into, size, Route::Api));
    }
    for size in [4, 8, 16, 32] {
        add(Method::Permute, false, size, Route::Api);
        add(Method::Permute, true, size, Route::Api);
        for method in [Method::Chunks { len: 16 }, Method::Chunks { len: 4096 }, Method::Rows { width: 64 }] {
            add(method, false, size, Route::Api);
        }
        add(Method::Permute, false, size, Route::Naive);
        if on_device {
            [false, true].into_iter().for_each(|into| add(Method::Permute, into, size, Route::Tiles));
        }
    }
    if on_device {
        let elements = [1, 2, 3, 12, 20, 24, 40, 48, 256].map(|size| (Method::Permute, size));
        let rows = [(9, 4), (17, 4), (33, 4), (37, 4), (101, 4), (257, 4), (1001, 4), (9, 8), (135, 8)]
            .map(|(width, size)| (Method::Rows { width }, size));
        let chunks =
            [(256, 2), (8192, 4), (1 << 16, 4), (1024, 12)].map(|(len, size)| (Method::Chunks { len }, size));
        let strided = [(1024, 1056, 4), (1024, 1025, 4), (1 << 16, (1 << 16) + 1, 8)]
            .map(|(len, stride, size)| (Method::Strided { len, stride }, size));
        for (method, size) in [&elements[..], &rows, &chunks, &strided].concat() {
            add(method, false, size, Route::Api);
        }
        // As a low-degree extension pads: to twice and to eight times the length, and from one that is no power of two.
        let tall = bytes / 256;
        for (len, source_len, width, size) in [
            (tall, tall / 2, 1, 4),
            (tall, tall / 8, 1, 8),
            (tall, tall / 2 + 1, 1, 4),
            (tall, tall / 2, 1, 32),
            (tall, tall / 2, 37, 4),
            (1024, 500, 1, 4),
        ] {
            add(Method::Padded { len, source_len, width }, true, size, Route::Api);
        }
        for (method, size) in [elements[0], elements[3], rows[2], rows[8], chunks[1]] {
            add(method, true, size, Route::Api);
        }
    }
    maps
}
