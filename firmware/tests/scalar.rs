//! The reversal vectors, and every scalar function on the types of up to 32 bits.

#![no_std]
#![no_main]

use core::hint::black_box;

use bitrev_conformance::vectors;
use bitrev_firmware::{on_types, suite};

suite! {
    #[defmt_test::tests]
    fn reversal_vectors() {
        on_types!(T in [u32, u64] => vectors::check::<T>(|x| bitrev::brev(black_box(x))))
    }
    fn scalars_of_8_bits() {
        on_types!(T in [u8, i8] => suite::scalars::<T>())
    }
    fn scalars_of_16_bits() {
        on_types!(T in [u16, i16] => suite::scalars::<T>())
    }
    fn scalars_of_32_bits() {
        on_types!(T in [u32, i32] => suite::scalars::<T>())
    }
    fn scalars_of_pointer_width() {
        on_types!(T in [usize, isize] => suite::scalars::<T>())
    }
}
