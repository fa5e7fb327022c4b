//! Every scalar function on `u64` and `u128`.

#![no_std]
#![no_main]

use bitrev_firmware::{on_types, suite};

suite! {
    #[defmt_test::tests]
    fn wide_unsigned_scalars() {
        on_types!(T in [u64, u128] => suite::scalars::<T>())
    }
}
