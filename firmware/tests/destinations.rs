//! `brev_range`, and the functions that write an uninitialised destination.

#![no_std]
#![no_main]

use core::array;
use core::hint::black_box;

use bitrev_conformance::inputs::Random;
use bitrev_conformance::{Int, Outcome, bulk};
use bitrev_firmware::{on_types, suite};

fn random_words<W: Int>() -> [W; 48] {
    let mut random = Random::new(3);
    black_box(array::from_fn(|_| random.int()))
}

fn ranges<W: Int>() -> Outcome {
    let (words, mut scratch, len) = (random_words::<W>(), [W::default(); 48], 48 / size_of::<W>());
    let shapes = [(0, 0), (0, 384), (384, 0), (1, 6), (7, 10), (16, 16), (31, 66), (3, 380), (129, 255)];
    shapes
        .into_iter()
        .map(|(offset, bits)| bulk::range(&words[..len], offset, bits, &mut scratch[..len]))
        .sum()
}

fn destinations<W: Int>() -> Outcome {
    let (source, mut scratch) = (random_words::<W>(), [W::default(); 48]);
    let shapes = [(1, 1), (2, 1), (32, 1), (6, 3), (48, 3), (40, 5)];
    shapes
        .into_iter()
        .map(|(len, parts)| bulk::destinations(&source[..len], parts, &mut scratch[..len]))
        .sum()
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
