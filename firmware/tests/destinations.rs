//! `brev_range`, and the functions that write an uninitialised destination.

#![no_std]
#![no_main]

use core::array;
use core::hint::black_box;

use bitrev_conformance::inputs::Random;
use bitrev_conformance::{Int, Outcome, bulk};
use bitrev_firmware::suite::for_each;
use bitrev_firmware::{on_types, suite};

fn random_words<W: Int>() -> [W; 48] {
    let mut random = Random::new(3);
    black_box(array::from_fn(|_| random.int()))
}

fn ranges<W: Int>() -> Outcome {
    let shapes = [(0, 0), (0, 384), (384, 0), (1, 6), (7, 10), (16, 16), (31, 66), (3, 380), (129, 255)];
    for_each(&shapes, |(offset, bits)| {
        let len = 48 / size_of::<W>();
        bulk::range(&random_words::<W>()[..len], offset, bits, &mut [W::default(); 48][..len])
    })
}

fn destinations<W: Int>() -> Outcome {
    for_each(&[(1, 1), (2, 1), (32, 1), (6, 3), (48, 3), (40, 5)], |(len, parts)| {
        bulk::destinations(&random_words::<W>()[..len], parts, &mut [W::default(); 48][..len])
    })
}

suite! {
    #[defmt_test::tests]
    fn mirrored_ranges() {
        on_types!(W in [u8, i16, u32, u128] => ranges::<W>())
    }
    fn uninitialised() {
        on_types!(W in [u8, u32] => destinations::<W>())
    }
}
