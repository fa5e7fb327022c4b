//! `Bitmap` over words of about a register.

#![no_std]
#![no_main]

use bitrev_conformance::bulk;
use bitrev_firmware::suite;
use bitrev_firmware::views::for_each_view;

suite! {
    #[defmt_test::tests]
    fn lsb_first() {
        for_each_view::<i32, u32>(bulk::lsb_first)
    }
    fn msb_first() {
        for_each_view::<u16, usize>(bulk::msb_first)
    }
}
