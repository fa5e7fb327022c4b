//! The 24 signed forms of OpenCL's vector functions.

#![no_std]
#![no_main]

use bitrev_firmware::{on_types, suite};

suite! {
    #[defmt_test::tests]
    fn signed_lanes() {
        on_types!(T in [i8, i16, i32, i64] => suite::lanes::<T>())
    }
}
