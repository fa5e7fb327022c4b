//! `Bitmap` over words of up to 32 bits.

#![no_std]
#![no_main]

use bitrev::{LsbFirst, MsbFirst};
use bitrev_no_panic::{bitmaps, keep};

#[cfg_attr(target_arch = "avr", unsafe(export_name = "main"))]
#[cfg_attr(not(target_arch = "avr"), unsafe(export_name = "_start"))]
extern "C" fn start() {
    keep!(
        bitmaps::<u8, LsbFirst, u16>,
        bitmaps::<u8, MsbFirst, i32>,
        bitmaps::<u16, LsbFirst, usize>,
        bitmaps::<u32, LsbFirst, u32>
    );
}
