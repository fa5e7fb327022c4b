//! Every scalar function on `i64` and `i128`.

#![no_std]
#![no_main]

use bitrev_firmware::{on_types, suite};

suite! {
    #[defmt_test::tests]
    fn wide_signed_scalars() {
        on_types!(T in [i64, i128] => suite::scalars::<T>())
    }
}
