//! Must fail: the test never ends.

#![no_std]
#![no_main]

bitrev_firmware::suite! {
    #[defmt_test::tests]
    fn hangs() {
        loop {
            core::hint::spin_loop();
        }
    }
}
