//! `Bitmap` over words wider than a register.

#![no_std]
#![no_main]

use bitrev_conformance::bulk;
use bitrev_firmware::suite;
use bitrev_firmware::views::for_each_view;

suite! {
    #[defmt_test::tests]
    fn lsb_first() {
        for_each_view::<u128, u64>(bulk::lsb_first)
    }
}
