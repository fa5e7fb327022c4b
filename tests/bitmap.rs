//! The bitmap kernels against the oracle.

#[macro_use]
mod support;

use bitrev_conformance::{Int, for_each_int, oracle};
use bitrev_cuda::{Kernels, Position};
use support::{Element, Gpu, Placed, random, with_density};

/// Checks the count and the positions, with room for `capacity(count)` of them.
fn check<W: Element + Int, P: Element + Int + Position>(
    gpu: &Gpu,
    (words, shift): (&[W], usize),
    (offset, len): (usize, usize),
    capacity: impl Fn(usize) -> usize,
) {
    let right: Vec<P> = oracle::positions(words, offset, len).map(|at| P::from_bits(at as u128)).collect();
    let before = random::<P>(capacity(right.len()), 1);
    let (words, mut positions) =
        (Placed::new(words, shift), Placed::new(&before, shift % 8 * size_of::<P>()));
    let [mut counted, mut listed] = [(); 2].map(|()| Placed::new(&[u64::MAX], 0));
    let mut scratch = Placed::new(&random::<u64>(Kernels::positions_scratch_len(len), 2), 0);

    run!(gpu, count_ones(&words.slice, offset, len, &mut counted.slice));
    run!(
        gpu,
        positions_into(
            &words.slice,
            offset,
            len,
            &mut positions.slice,
            &mut listed.slice,
            &mut scratch.slice
        )
    );

    let case = format!("{len} bits from {offset} of {} at {shift}, into {}", W::NAME, P::NAME);
    assert_eq!([counted.read(), listed.read()], [[right.len() as u64]; 2], "{case}");
    let written = right.len().min(before.len());
    assert!(positions.read() == [&right[..written], &before[written..]].concat(), "{case}");
    scratch.read();
}

#[test]
fn bits_outside_the_view_never_count() {
    let gpu = Gpu::open();
    for offset in 0..=136 {
        for len in [0, 1, 7, 128 - offset % 128, 129, 4096] {
            check::<u8, u32>(&gpu, (&[0xff; 540], offset % 3), (offset, len), |count| count + 1);
        }
    }
}

#[test]
fn random_views_of_every_word_type() {
    let (gpu, mut rng) = (Gpu::open(), fastrand::Rng::with_seed(1));
    for_each_int!(W => for seed in 0..6 {
        let words = random::<W>(rng.usize(1..3000 / size_of::<W>()), seed);
        let offset = rng.usize(..=words.len() * W::BITS as usize);
        let view = (offset, rng.usize(..=words.len() * W::BITS as usize - offset));
        let shift = rng.usize(..16) * size_of::<W>();
        check::<W, u32>(&gpu, (&words, shift), view, |count| count);
        check::<W, u64>(&gpu, (&words, shift), view, |count| count + 40);
        check::<W, i32>(&gpu, (&words, shift), view, |count| count + 1);
        check::<W, i64>(&gpu, (&words, shift), view, |count| count);
    });
}

#[test]
fn every_density_and_changing_ones() {
    let gpu = Gpu::open();
    let densities: [fn(usize) -> u32; 6] =
        [|_| 0, |_| 1, |_| 50, |_| 100, |at| at as u32 / 50, |at| at as u32 / 700 % 2 * 100];
    for density in densities {
        check::<u8, u32>(&gpu, (&with_density(5000, density), 0), (0, 40_000), |count| count);
    }
}

#[test]
fn several_groups_of_segments() {
    let bytes = with_density(300_000, |_| 2);
    check::<u8, u64>(&Gpu::open(), (&bytes, 1), (5, bytes.len() * 8 - 9), |count| count);
}

#[test]
fn segments_of_several_rounds() {
    // Enough segments to reach the top of the tree, and the last is shorter than the rest.
    let mut words = vec![0_u64; (1 << 19) + 300];
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..50_000 {
        let index = rng.usize(..words.len());
        words[index] = rng.u64(..);
    }
    *words.last_mut().unwrap() = u64::MAX;
    check::<u64, u32>(&Gpu::open(), (&words, 8), (3, words.len() * 64 - 5), |count| count);
}

#[test]
fn sparse_segments_of_every_length_with_and_without_clusters() {
    let (gpu, mut rng) = (Gpu::open(), fastrand::Rng::with_seed(1));
    // Segments of one and of four rounds, each time with a shorter last one.
    for kib in [41, 8192] {
        let mut words = vec![0_u64; kib * 128 + 77];
        for _ in 0..20_000.min(words.len()) {
            let index = rng.usize(..words.len());
            words[index] |= 1 << rng.u32(..64);
        }
        // A lane may have 56 set bits.
        for (index, ones) in [(1000, 55), (2000, 56), (3000, 57), (4000, 64), (words.len() - 2, 60)] {
            words[index - index % 16..][..2].fill(0);
            words[index] = u64::MAX >> (64 - ones);
        }
        check::<u64, u32>(&gpu, (&words, 8), (3, words.len() * 64 - 5), |count| count);
    }
}

#[test]
fn a_short_output_is_filled_and_the_count_gives_the_size_needed() {
    let (gpu, bytes) = (Gpu::open(), random::<u8>(2000, 1));
    let capacities: [fn(usize) -> usize; 4] = [|_| 0, |_| 1, |count| count / 2, |count| count - 1];
    for capacity in capacities {
        check::<u8, u32>(&gpu, (&bytes, 3), (1, 15_990), capacity);
        check::<u8, u64>(&gpu, (&bytes, 0), (0, 16_000), capacity);
    }
}

#[test]
fn scratch_grows_with_the_length_and_is_bounded() {
    let lens: Vec<_> =
        (0..usize::BITS).map(|bits| Kernels::positions_scratch_len(usize::MAX >> bits)).collect();
    assert!(lens.is_sorted_by(|longer, shorter| longer >= shorter));
    assert_eq!((lens[0], Kernels::positions_scratch_len(0)), (32_767, 0));
}
