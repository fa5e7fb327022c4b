//! The permutation kernels against the definition.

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
fn every_length() {
    let gpu = Gpu::open();
    for_each_size!(T in [1, 2, 4, 8, 16, 32] => for len in (0..=17).map(|bits| 1 << bits).chain([0]) {
        check_whole::<T>(&gpu, len, 0, 0);
    });
}

#[test]
fn enough_tiles_to_reorder_the_blocks_fully() {
    // 2^11 tiles of 16 items.
    check_whole::<[u128; 25]>(&Gpu::open(), 1 << 15, 0, 0);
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
    for_each_size!(T in [1, 2, 3, 4, 8, 12, 16, 32] => for chunk_len in (0..=14).map(|bits| 1 << bits) {
        // Short chunks end partway through a tile, after some whole ones.
        for chunks in [0, 3, 9000 / chunk_len] {
            let values = random::<T>(chunks * chunk_len, 1);
            let mut data = Placed::new(&values, 0);
            let mut destination = Placed::new(&random::<T>(values.len(), 2), 0);
            run!(gpu, permute_chunks_into(&data.slice, &mut destination.slice, chunk_len));
            run!(gpu, permute_chunks(&mut data.slice, chunk_len));
            let right = expected(&values, 1, chunk_len);
            assert!(data.read() == right && destination.read() == right, "{chunks} x {chunk_len} x {}", size_of::<T>());
        }
    });
}

fn check_rows<T: Element>(gpu: &Gpu, rows: usize, width: usize, from: usize, to: usize) {
    let values = random::<T>(rows * width, 1);
    let (mut data, mut destination) =
        (Placed::new(&values, from), Placed::new(&random::<T>(values.len(), 2), to));
    run!(gpu, permute_rows_into(&data.slice, &mut destination.slice, width));
    run!(gpu, permute_rows(&mut data.slice, width));
    let (right, size) = (expected(&values, width, rows), size_of::<T>());
    assert!(data.read() == right, "{rows} rows of {width} x {size} bytes at {from}");
    assert!(destination.read() == right, "{rows} rows of {width} x {size} bytes, {from} to {to}");
}

#[test]
fn rows_of_any_width() {
    let gpu = Gpu::open();
    for width in (1..=9).chain([31, 32, 33, 65, 95, 97, 128, 129, 191, 193, 256, 383, 385, 1030, 2049, 9000])
    {
        for (rows, shift) in [(0, 0), (1, 0), (2, 0), (4, 4), (if width < 300 { 128 } else { 8 }, 0)] {
            check_rows::<u32>(&gpu, rows, width, shift, 0);
        }
    }
}

/// Up to `2^max_bits`, with every magnitude as likely.
fn any_magnitude(random: &mut fastrand::Rng, max_bits: u32) -> usize {
    let bits = random.u32(..=max_bits);
    random.usize(1..=1 << bits)
}

#[test]
fn random_rows_of_bytes() {
    let (gpu, mut random) = (Gpu::open(), fastrand::Rng::with_seed(1));
    for _ in 0..300 {
        let width = any_magnitude(&mut random, 11) << random.u32(..5);
        let rows = 1 << random.u32(..=((1 << 18) / width).ilog2());
        let [from, to] = [(); 2].map(|()| (random.usize(..256) << random.u32(..8)) % 256);
        check_rows::<u8>(&gpu, rows, width, from, to);
    }
}

#[test]
fn random_strides_leave_the_gaps_alone() {
    let (gpu, mut rng) = (Gpu::open(), fastrand::Rng::with_seed(1));
    for_each_size!(T in [1, 2, 3, 4, 8, 12, 16, 40, 404, 7000] => for _ in 0..40 {
        let most = (1 << 17) / size_of::<T>();
        let chunk_len = 1 << rng.u32(..=most.ilog2());
        let stride = chunk_len + ((any_magnitude(&mut rng, 3) - 1) << rng.u32(..4));
        let chunks = any_magnitude(&mut rng, (2 * most / stride).max(1).ilog2());
        let len = (chunks - 1) * stride + if rng.bool() { stride } else { chunk_len };
        let mut values = random::<T>(len, 1);
        let mut data = Placed::new(&values, (rng.usize(..64) << rng.u32(..8)) % 256);
        run!(gpu, permute_strided(&mut data.slice, chunk_len, stride));
        for chunk in values.chunks_mut(stride) {
            let permuted = expected(&chunk[..chunk_len], 1, chunk_len);
            chunk[..chunk_len].copy_from_slice(&permuted);
        }
        assert!(data.read() == values, "{len} x {} bytes in chunks of {chunk_len}, {stride} apart", size_of::<T>());
    });
}
