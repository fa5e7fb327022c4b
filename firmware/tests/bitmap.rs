//! `Bitmap` over words narrower than a register, and its refusals.

#![no_std]
#![no_main]

use core::hint::black_box;

use bitrev::{Bitmap, Error};
use bitrev_conformance::bulk;
use bitrev_firmware::suite;
use bitrev_firmware::suite::{accepted, all_hold};
use bitrev_firmware::views::for_each_view;

suite! {
    #[defmt_test::tests]
    fn lsb_first() {
        for_each_view::<u8, u16>(bulk::lsb_first)
    }
    fn msb_first() {
        for_each_view::<u8, u16>(bulk::msb_first)
    }
    fn bad_shapes() {
        let words = black_box([0xff_u8; 6]);
        let view = accepted(Bitmap::new(&words, 1, 5));
        defmt::println!("{}", view);
        defmt::println!("{}", view.ones());
        defmt::println!("{}", view.runs());
        all_hold(&[
            matches!(Bitmap::new(&words, 1, 48), Err(Error::ViewOutOfBounds { available: 48, .. })),
            matches!(Bitmap::new(&words, usize::MAX, 2), Err(Error::ViewOutOfBounds { available: 48, .. })),
            matches!(view.slice(2..6), Err(Error::SliceOutOfBounds { len: 5, .. })),
            matches!(view.zeros().fill(u16::MAX, &mut [0]), Err(Error::PositionOverflow { base: 0xffff, .. })),
            matches!(view.positions_into(&mut [0_u16; 4]), Err(Error::OutputTooShort { needed: 5, .. })),
        ])
    }
}
