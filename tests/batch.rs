//! `permute_batch` against the oracle.

#[macro_use]
mod support;

use bitrev_conformance::{for_each_int, oracle};
use bitrev_cuda::Batch;
use support::{Element, Gpu, Placed, random};

#[derive(Clone, Copy, Debug)]
struct Case {
    chunk_len: usize,
    source_len: usize,
    width: usize,
    count: usize,
    /// Elements between the chunks of the source and of the destination.
    gaps: [usize; 2],
    /// Their misalignments, in elements.
    shifts: [usize; 2],
}

fn check<T: Element>(gpu: &Gpu, case @ Case { chunk_len, source_len, width, count, gaps, shifts }: Case) {
    let strides = [source_len * width + gaps[0], chunk_len * width + gaps[1]];
    let (values, mut right) = (random::<T>(count * strides[0], 1), random::<T>(count * strides[1] + 2, 2));
    let source = Placed::new(&values, shifts[0] * size_of::<T>());
    let mut destination = Placed::new(&right, shifts[1] * size_of::<T>());
    for item in 0..chunk_len {
        let place = oracle::permuted_index(item, chunk_len);
        for (chunk, column) in (0..count).flat_map(|chunk| (0..width).map(move |column| (chunk, column))) {
            right[chunk * strides[1] + place * width + column] = if item < source_len {
                values[chunk * strides[0] + item * width + column]
            } else {
                T::zeroed()
            };
        }
    }
    let batch = Batch::new(chunk_len).count(count).width(width).source_len(source_len);
    let batch = if gaps == [0; 2] { batch } else { batch.strides(strides[0], strides[1]) };
    run!(gpu, permute_batch(&source.slice, &mut destination.slice, batch));
    assert!(destination.read() == right, "{} bytes: {case:?}", size_of::<T>());
}

/// Every combination that a plan tells apart comes up, on up to about `bytes` bytes.
fn random_case(rng: &mut fastrand::Rng, size: usize, bytes: usize) -> Case {
    let width = [1, 1, 1, rng.usize(1..9), rng.usize(1..130), rng.usize(1..20_000 / size)][rng.usize(..6)];
    let chunk_len = 1 << rng.u32(..=(bytes / size / width).max(4).ilog2());
    let source_len = [0, 1, chunk_len / 2, chunk_len - 1, chunk_len, rng.usize(..=chunk_len)][rng.usize(..6)];
    let count = [1, 2, rng.usize(..=bytes / size / width / chunk_len + 1).min(700)][rng.usize(..3)];
    let [gaps, shifts] = [(); 2].map(|()| [(); 2].map(|()| [0, 0, 16, rng.usize(..40)][rng.usize(..4)]));
    Case { chunk_len, source_len, width, count, gaps, shifts }
}

#[test]
fn seeded_shapes() {
    let (gpu, mut rng) = (Gpu::open(), fastrand::Rng::with_seed(1));
    for_each_int!(T in [u8, u16, [u8; 3], u32, u64, [u32; 3], u128, [u128; 2]] => for _ in 0..150 {
        check::<T>(&gpu, random_case(&mut rng, size_of::<T>(), 100_000));
    });
}

#[test]
fn the_source_may_end_anywhere_in_a_square() {
    let gpu = Gpu::open();
    for source_len in [1, 63, 64, 65, 255, 256, 257, 300, 5000, 16_383] {
        check::<u32>(
            &gpu,
            Case { chunk_len: 1 << 14, source_len, width: 1, count: 2, gaps: [0; 2], shifts: [0; 2] },
        );
    }
}

#[test]
fn the_order_of_the_builders_calls_does_not_matter() {
    let batch = Batch::new(8);
    assert_eq!(
        batch.strides(9, 20).width(2).source_len(3).count(5),
        batch.count(5).source_len(3).width(2).strides(9, 20)
    );
}
