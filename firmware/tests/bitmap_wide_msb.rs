//! `Bitmap` over words wider than a register, most significant bit first.

#![no_std]
#![no_main]

use bitrev_conformance::bulk;
use bitrev_firmware::suite;
use bitrev_firmware::views::for_each_view;

suite! {
    #[defmt_test::tests]
    fn msb_first() {
        for_each_view::<u64, i32>(bulk::msb_first)
    }
}
