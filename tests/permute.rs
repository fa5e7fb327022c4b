//! The permutation kernels against the definition, tiled and general.

#[macro_use]
mod support;

use bitrev_conformance::oracle::permuted_index;
use support::{Element, Gpu, Placed, random};

/// Permutes each `chunk_rows` rows of `width` elements.
fn expected<T: Copy>(values: &[T], width: usize, chunk_rows: usize) -> Vec<T> {
    let source_row =
        |row: usize| row / chunk_rows * chunk_rows + permuted_index(row % chunk_rows, chunk_rows);
    (0..values.len()).map(|index| values[source_row(index / width) * width + index % width]).collect()
}

fn check_whole<T: Element>(gpu: &Gpu, len: usize, from: usize, to: usize) {
    let values = random::<T>(len, len as u64);
    let (mut data, mut destination) = (Placed::new(&values, from), Placed::new(&random::<T>(len, 0), to));
    run!(gpu, permute_into(&data.slice, &mut destination.slice));
    assert!(data.read() == values);
    run!(gpu, permute(&mut data.slice));
    let (right, size) = (expected(&values, 1, len), size_of::<T>());
    assert!(data.read() == right, "{len} x {size} bytes at {from}");
    assert!(destination.read() == right, "{len} x {size} bytes, {from} to {to}");
}

macro_rules! for_each_size {
    ($alias:ident in [$($bytes:literal),+] => $body:expr) => {
        $({
            type $alias = [u8; $bytes];
            $body
        })+
    };
}

#[test]
fn every_length_on_the_tiled_path() {
    let gpu = Gpu::open();
    for_each_size!(T in [4, 8, 16, 32] => for len in (0..=17).map(|bits| 1 << bits).chain([0]) {
        check_whole::<T>(&gpu, len, 0, 0);
    });
}

#[test]
fn enough_tiles_to_reorder_the_blocks_fully() {
    check_whole::<[u128; 2]>(&Gpu::open(), 1 << 18, 0, 0);
}

#[test]
fn every_start_alignment() {
    let gpu = Gpu::open();
    for_each_size!(T in [4, 8, 16, 32] => for shift in 0..32 {
        check_whole::<T>(&gpu, 512, shift, 0);
        check_whole::<T>(&gpu, 64, 0, shift);
    });
}

#[test]
fn other_element_sizes() {
    let gpu = Gpu::open();
    for_each_size!(T in [1, 2, 3, 6, 12, 24, 48, 64, 1001, 5000] => for len in [1, 2, 8, 128] {
        check_whole::<T>(&gpu, len, 0, 0);
        check_whole::<T>(&gpu, len, 2, 5);
    });
}

#[test]
fn zero_sized_elements_only_have_their_length_checked() {
    let gpu = Gpu::open();
    run!(gpu, permute(&mut support::slice_at::<()>(0, 1 << 40)));
    // SAFETY: there is no memory.
    assert!(unsafe { gpu.kernels.permute(&gpu.stream, &mut support::slice_at::<()>(0, 6)) }.is_err());
}

#[test]
fn batches_of_every_chunk_length() {
    let gpu = Gpu::open();
    for_each_size!(T in [3, 4, 8, 16, 32] => for chunk_len in (0..=14).map(|bits| 1 << bits) {
        // Short chunks end partway through a tile, after some whole ones.
        for chunks in [0, 3, 9000 / chunk_len] {
            let values = random::<T>(chunks * chunk_len, 1);
            let mut data = Placed::new(&values, 0);
            run!(gpu, permute_chunks(&mut data.slice, chunk_len));
            assert!(data.read() == expected(&values, 1, chunk_len), "{chunks} x {chunk_len} x {}", size_of::<T>());
        }
    });
}

#[test]
fn rows_of_any_width() {
    let gpu = Gpu::open();
    for width in (1..=9).chain([31, 32, 33, 65, 128, 129, 256, 1030, 9000]) {
        for (rows, shift) in [(0, 0), (1, 0), (4, 4), (if width < 300 { 128 } else { 8 }, 0)] {
            let values = random::<u32>(rows * width, 1);
            let mut data = Placed::new(&values, shift);
            run!(gpu, permute_rows(&mut data.slice, width));
            assert!(data.read() == expected(&values, width, rows), "{rows} rows of {width} at {shift}");
        }
    }
}
