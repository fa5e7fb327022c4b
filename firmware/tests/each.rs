//! The element-wise functions, at every start alignment.

#![no_std]
#![no_main]

use core::array;
use core::hint::black_box;

use bitrev::Error;
use bitrev_conformance::inputs::Random;
use bitrev_conformance::{Int, Outcome, compare, oracle};
use bitrev_firmware::suite::{accepted, all_hold};
use bitrev_firmware::{on_types, suite};

fn each<T: Int>() -> Outcome {
    const LEN: usize = 19;
    let mut random = Random::new(1);
    let source: [T; LEN] =
        array::from_fn(|index| random.with_trailing_zeros(index as u32 * 7 % (T::BITS + 1)));
    type Job<T> = (fn(&mut [T]), fn(&[T], &mut [T]) -> Result<(), Error>, fn(T) -> T);
    let jobs: [Job<T>; 2] = [
        (bitrev::brev_each, bitrev::brev_each_into, oracle::brev),
        (bitrev::ctz_each, bitrev::ctz_each_into, oracle::ctz_lane),
    ];
    let mut cases = 0;
    for (in_place, into, expected) in black_box(jobs) {
        for start in 0..4 {
            for end in start..=LEN {
                let (mut changed, mut written) = (source, source);
                in_place(&mut changed[start..end]);
                accepted(into(&source[start..end], &mut written[start..end]));
                for (index, &input) in source.iter().enumerate() {
                    let expected = if (start..end).contains(&index) { expected(input) } else { input };
                    compare(input, Some(expected), Some(changed[index]))?;
                    compare(input, Some(expected), Some(written[index]))?;
                }
                // The destination is aligned differently from the source, unless `start` is 0.
                accepted(into(&source[start..end], &mut written[..end - start]));
                for (&input, &output) in source[start..end].iter().zip(&written) {
                    compare(input, Some(expected(input)), Some(output))?;
                }
                cases += 3;
            }
        }
    }
    Ok(cases)
}

suite! {
    #[defmt_test::tests]
    fn each_element() {
        on_types!(T in [u8, i16, u32, i64, u128] => each::<T>())
    }
    fn unequal_lengths() {
        let mut data = black_box([1_u8, 2]);
        all_hold(&[
            matches!(bitrev::brev_each_into(&[0; 3], &mut data), Err(Error::LengthMismatch { source_len: 3, .. })),
            matches!(bitrev::ctz_each_into(&[0], &mut data), Err(Error::LengthMismatch { source_len: 1, .. })),
            data == [1, 2],
        ])
    }
}
