//! `permute_digits`, for every list of radices up to a length that fits the smallest board.

#![no_std]
#![no_main]

use core::hint::black_box;

use bitrev::Error;
use bitrev_conformance::{Outcome, oracle};
use bitrev_firmware::suite::{accepted, all_hold, for_each};
use bitrev_firmware::{on_types, suite};

fn reorders<T: Copy + PartialEq + From<u8>, const N: usize>(radices: &[usize]) -> Outcome {
    let element = |index: usize| core::array::from_fn::<T, N, _>(|part| T::from((index + part) as u8));
    let len = radices.iter().product();
    // By itself, since an MSP430's stack has no room for a copy.
    let mut data = [element(0); 257];
    data.iter_mut().enumerate().for_each(|(index, to)| *to = element(index));
    accepted(bitrev::permute_digits(black_box(&mut data[..len]), black_box(radices)));
    let moved = (0..len).all(|index| data[oracle::digit_reversed_index(index, radices)] == element(index));
    all_hold(&[moved, data[len] == element(len)])
}

/// Each set bit of `cuts` ends a digit.
fn every_list<T: Copy + PartialEq + From<u8>, const N: usize>() -> Outcome {
    let mut cases =
        for_each(&[&[4, 8, 8][..], &[8, 8, 4], &[8, 4, 8], &[16, 16], &[1, 8, 1, 8]], reorders::<T, N>)?;
    for mut cuts in 0..64_usize {
        let (mut radices, mut digits) = ([0; 6], 0);
        while cuts != 0 {
            radices[digits] = 2 << cuts.trailing_zeros();
            (cuts, digits) = (cuts >> (cuts.trailing_zeros() + 1), digits + 1);
        }
        cases += reorders::<T, N>(&radices[..digits])?;
    }
    Ok(cases)
}

suite! {
    #[defmt_test::tests]
    fn narrow_lanes() {
        Ok(every_list::<u8, 3>()? + every_list::<i16, 2>()?)
    }
    fn one_and_two_words() {
        Ok(on_types!(T in [u8, u32] => every_list::<T, 1>())? + every_list::<u32, 2>()?)
    }
    fn bad_radices() {
        let mut data = black_box([1_u8, 2, 3, 4, 5, 6, 7, 8]);
        all_hold(&[
            matches!(bitrev::permute_digits(&mut data, &[2, 3]), Err(Error::Radix { index: 1, radix: 3, .. })),
            matches!(bitrev::permute_digits(&mut data, &[4, 4]), Err(Error::RadixProduct { len: 8, product: 16, .. })),
            matches!(bitrev::permute_digits(&mut data, &[256; 9]), Err(Error::RadixProduct { product: usize::MAX, .. })),
            data == [1, 2, 3, 4, 5, 6, 7, 8],
        ])
    }
}
