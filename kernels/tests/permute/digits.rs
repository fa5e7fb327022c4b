//! `permute_digits` against its definition, and behind an FFT.

use std::f32::consts::TAU;

use bitrev::{Error, permute_digits};
use bitrev_conformance::oracle::digit_reversed_index;

use crate::permuted::random_bytes;

fn check<T: PartialEq>(radices: &[usize], element: impl Fn(usize) -> T) {
    let len = radices.iter().product();
    let mut data: Vec<T> = (0..len).map(&element).collect();
    permute_digits(&mut data, radices).unwrap();
    assert!(
        (0..len).all(|index| data[digit_reversed_index(index, radices)] == element(index)),
        "{radices:?}"
    );
    permute_digits(&mut data, &radices.iter().rev().copied().collect::<Vec<_>>()).unwrap();
    assert!((0..len).all(|index| data[index] == element(index)), "{radices:?} is not undone");
}

#[test]
fn every_list_of_radices_up_to_512_elements() {
    // Each set bit ends a digit.
    for mut cuts in 0..512_usize {
        let mut radices = Vec::new();
        while cuts != 0 {
            radices.push(2 << cuts.trailing_zeros());
            cuts >>= cuts.trailing_zeros() + 1;
        }
        check(&radices, |index| index as u16);
        check(&radices, |index| (index as u16, index as u8));
        check(&radices, Box::new);
        check(&radices, |index| (Box::new(index), index as u8, [index; 2]));
    }
}

#[test]
fn long_lists_large_radices_and_ones() {
    for radices in [&[2, 8, 8, 8][..], &[8; 6], &[512, 256], &[4, 1024, 2], &[1, 8, 1, 1, 4, 1], &[1; 100]] {
        check(radices, |index| [index as f32, -1.0]);
    }
    permute_digits(&mut [(); 1 << (usize::BITS - 1)], &[2; usize::BITS as usize - 1]).unwrap();
}

#[test]
fn vectors_keep_within_the_data_at_any_address() {
    fn at_each_offset<const SIZE: usize>(radices: &[usize]) {
        let len: usize = radices.iter().product();
        let input = random_bytes(len * SIZE + 64);
        for offset in 0..32 {
            let (mut bytes, mut expected) = (input.clone(), input.clone());
            permute_digits(&mut bytes[offset..].as_chunks_mut::<SIZE>().0[..len], radices).unwrap();
            for (index, element) in input[offset..].chunks(SIZE).take(len).enumerate() {
                expected[offset + digit_reversed_index(index, radices) * SIZE..][..SIZE]
                    .copy_from_slice(element);
            }
            assert!(bytes == expected, "{radices:?} of {SIZE} bytes, at {offset}");
        }
    }
    for radices in [&[4, 8][..], &[8, 8], &[4, 8, 8], &[16, 8, 32], &[8, 8, 8, 8], &[2, 8, 8, 8, 8]] {
        at_each_offset::<4>(radices);
        at_each_offset::<8>(radices);
    }
}

#[test]
fn bad_radices_are_named_and_move_nothing() {
    let mut data = [0, 1, 2, 3, 4, 5, 6, 7];
    let mut refusal = |radices: &[usize]| permute_digits(&mut data, radices).unwrap_err().to_string();
    assert_eq!(refusal(&[2, 6, 3]), "radix 6, at index 1, is not a power of two");
    assert_eq!(refusal(&[0, 8]), "radix 0, at index 0, is not a power of two");
    assert_eq!(refusal(&[2, 2]), "the radices multiply to 4 but the data has 8 elements");
    assert_eq!(refusal(&[]), "the radices multiply to 1 but the data has 8 elements");
    assert!(refusal(&[8; 1000]).starts_with("the radices multiply to over "));
    assert_eq!(data, [0, 1, 2, 3, 4, 5, 6, 7]);
    assert!(matches!(
        permute_digits::<u8>(&mut [], &[]),
        Err(Error::RadixProduct { len: 0, product: 1, .. })
    ));
    assert!(permute_digits(&mut [(); usize::MAX], &[256; 9]).is_err());
}

/// Decimation in frequency, in place, with one stage for each radix. It leaves the bins out of order.
fn fft(data: &mut [[f32; 2]], radices: &[usize]) {
    let [radix, later @ ..] = radices else { return };
    let (len, stride) = (data.len(), data.len() / radix);
    for column in 0..stride {
        let inputs: Vec<_> = (column..len).step_by(stride).map(|at| (at, data[at])).collect();
        for output in 0..*radix {
            data[output * stride + column] = inputs.iter().fold([0.0; 2], |sum, &(at, [re, im])| {
                let (sin, cos) = (-TAU * (at * output % len) as f32 / len as f32).sin_cos();
                [sum[0] + re * cos - im * sin, sum[1] + re * sin + im * cos]
            });
        }
    }
    data.chunks_mut(stride).for_each(|part| fft(part, later));
}

#[test]
fn a_radix_8_fft_finds_its_tone() {
    for radices in [&[2, 8][..], &[4, 8, 8], &[8, 8, 8], &[2, 8, 8, 8], &[4, 8, 8, 8], &[8, 8, 8, 8]] {
        let len: usize = radices.iter().product();
        for tone in [3, len / 3, len - 2] {
            let phases = (0..len).map(|at| TAU * (at * tone % len) as f32 / len as f32);
            let mut data: Vec<_> = phases.map(|phase| [phase.cos(), phase.sin()]).collect();
            fft(&mut data, radices);
            permute_digits(&mut data, radices).unwrap();
            let loud: Vec<_> = (0..len).filter(|&bin| data[bin][0].hypot(data[bin][1]) > 1.0).collect();
            assert_eq!(loud, [tone], "{radices:?}");
        }
    }
}

#[test]
fn the_order_starts_as_that_of_cmsis_dsp() {
    let mut data: Vec<_> = (0..256).collect();
    permute_digits(&mut data, &[4, 8, 8]).unwrap();
    assert_eq!(data[..6], [0, 64, 128, 192, 8, 72]);
}
