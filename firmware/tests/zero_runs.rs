//! `Bitmap::next_zero_run`.

#![no_std]
#![no_main]

use bitrev_conformance::bulk;
use bitrev_firmware::views::for_each_view;
use bitrev_firmware::{on_types, suite};

suite! {
    #[defmt_test::tests]
    fn both_orders() {
        on_types!(W in [u8, u32] => for_each_view::<W, u8>(|words, offset, len, _| bulk::zero_runs(words, offset, len)))
    }
}
