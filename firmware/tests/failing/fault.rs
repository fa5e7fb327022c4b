//! Must fail: the processor faults.

#![no_std]
#![no_main]

bitrev_firmware::suite! {
    #[defmt_test::tests]
    fn faults() {
        bitrev_firmware::fault()
    }
}
