//! The 24 unsigned forms of OpenCL's vector functions.

#![no_std]
#![no_main]

use bitrev_firmware::{on_types, suite};

suite! {
    #[defmt_test::tests]
    fn unsigned_lanes() {
        on_types!(T in [u8, u16, u32, u64] => suite::lanes::<T>())
    }
}
