//! Must fail: the test never ends.

#![no_std]
#![no_main]

bitrev_firmware::suite! {
    fn hangs() {
        loop {
            core::hint::spin_loop();
        }
    }
}
