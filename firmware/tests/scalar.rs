//! The reversal vectors, and every scalar function on every type.

#![no_std]
#![no_main]

use core::hint::black_box;

use bitrev_conformance::scalar::Op;
use bitrev_conformance::{Int, Outcome, vectors};
use bitrev_firmware::{on_types, suite};

fn every_function<T: Int>() -> Outcome {
    Op::ALL.into_iter().map(|op| black_box(op).check_here::<T>()).sum()
}

suite! {
    fn reversal_vectors() {
        on_types!(T in [u32, u64] => vectors::check::<T>(|x| bitrev::brev(black_box(x))))
    }
    fn scalars_of_8_bits() {
        on_types!(T in [u8, i8] => every_function::<T>())
    }
    fn scalars_of_16_bits() {
        on_types!(T in [u16, i16] => every_function::<T>())
    }
    fn scalars_of_32_bits() {
        on_types!(T in [u32, i32] => every_function::<T>())
    }
    fn scalars_of_64_bits() {
        on_types!(T in [u64, i64] => every_function::<T>())
    }
    fn scalars_of_128_bits() {
        on_types!(T in [u128, i128] => every_function::<T>())
    }
    fn scalars_of_pointer_width() {
        on_types!(T in [usize, isize] => every_function::<T>())
    }
}
