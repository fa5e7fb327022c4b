//! `filter_into` against the oracle.

#[macro_use]
mod support;

use bitrev_conformance::{for_each_int, oracle};
use bitrev_cuda::Kernels;
use support::{Element, Gpu, Placed, random, with_density};

/// `shifts` misalign the values and the output. That has room for `capacity(count)` elements.
fn check<T: Element>(
    gpu: &Gpu,
    words: &[u8],
    (offset, len): (usize, usize),
    shifts: [usize; 2],
    capacity: impl Fn(usize) -> usize,
) {
    let values = random::<T>(len, 1);
    let right: Vec<_> = oracle::positions(words, offset, len).map(|at| values[at]).collect();
    let before = random::<T>(capacity(right.len()), 2);
    let (words, values) = (Placed::new(words, offset % 5), Placed::new(&values, shifts[0]));
    let (mut output, mut count) = (Placed::new(&before, shifts[1]), Placed::new(&[u64::MAX], 0));
    let mut scratch = Placed::new(&random::<u64>(Kernels::positions_scratch_len(len), 3), 0);

    let (words, values) = (&words.slice, &values.slice);
    run!(gpu, filter_into(words, offset, values, &mut output.slice, &mut count.slice, &mut scratch.slice));

    let case = format!("{len} elements of {} bytes from bit {offset}, at {shifts:?}", size_of::<T>());
    assert_eq!(count.read(), [right.len() as u64], "{case}");
    let written = right.len().min(before.len());
    assert!(output.read() == [&right[..written], &before[written..]].concat(), "{case}");
    scratch.read();
}

#[test]
fn elements_of_many_sizes_at_any_address() {
    let (gpu, mut rng) = (Gpu::open(), fastrand::Rng::with_seed(1));
    for_each_int!(T in [[u8; 1], [u8; 2], [u8; 3], [u8; 4], [u8; 6], [u8; 8], [u8; 12], [u8; 16], [u8; 31], [u8; 32], [u8; 48],
        [u8; 64], [u8; 96], [u8; 256], [u8; 1024]] => for (percent, alignment) in [(2, 16), (50, 16), (100, 16), (30, 8), (9, 4), (70, 2), (3, 1)] {
        let (offset, len) = (rng.usize(..200), rng.usize(..20_000.min(300_000 / size_of::<T>())));
        let shifts = [(); 2].map(|()| rng.usize(..9) * alignment);
        check::<T>(&gpu, &with_density((offset + len).div_ceil(8), |_| percent), (offset, len), shifts, |count| count + 3);
    });
}

#[test]
fn bits_outside_the_view_select_nothing() {
    let gpu = Gpu::open();
    for offset in (0..=136).step_by(3) {
        for len in [0, 1, 7, 128 - offset % 128, 129, 300] {
            check::<u32>(&gpu, &[0xff; 60], (offset, len), [0, 4], |count| count + 1);
        }
    }
}

#[test]
fn a_short_output_is_filled_and_the_count_gives_the_size_needed() {
    let (gpu, words) = (Gpu::open(), random::<u8>(2000, 1));
    let capacities: [fn(usize) -> usize; 4] = [|_| 0, |_| 1, |count| count / 2, |count| count - 1];
    for capacity in capacities {
        check::<u32>(&gpu, &words, (1, 15_990), [0, 0], capacity);
        check::<[u64; 5]>(&gpu, &words, (0, 16_000), [8, 0], capacity);
    }
}

#[test]
fn elements_of_no_size_are_only_counted() {
    let (gpu, words, mut count) = (Gpu::open(), Placed::new(&[0b1011_0110_u8], 0), Placed::new(&[9], 0));
    let (mut scratch, empty) = (Placed::new(&[0; 3], 0), |len| support::slice_at::<()>(1, len));
    run!(gpu, filter_into(&words.slice, 2, &empty(4), &mut empty(1), &mut count.slice, &mut scratch.slice));
    assert_eq!(count.read(), [3]);
}

#[test]
fn the_values_may_be_their_own_bitmap() {
    let (gpu, data) = (Gpu::open(), Placed::new(&[0b101_u8, 7, 9], 0));
    let (mut output, mut count) = (Placed::new(&[0; 2], 0), Placed::new(&[0], 0));
    let mut scratch = Placed::new(&[0; 3], 0);
    run!(
        gpu,
        filter_into(&data.slice, 0, &data.slice, &mut output.slice, &mut count.slice, &mut scratch.slice)
    );
    assert_eq!(output.read(), [0b101, 9]);
}
