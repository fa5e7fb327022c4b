//! Must fail: the second test is given a byte swap for a bit reversal.

#![no_std]
#![no_main]

use bitrev_conformance::vectors;

bitrev_firmware::suite! {
    #[defmt_test::tests]
    fn right() {
        vectors::check::<u32>(bitrev::brev)
    }
    fn wrong() {
        vectors::check(u32::swap_bytes)
    }
}
