//! `Bitmap` over words of 64 and 128 bits.

#![no_std]
#![no_main]

use bitrev::{LsbFirst, MsbFirst};
use bitrev_no_panic::{bitmaps, keep};

#[cfg_attr(target_arch = "avr", unsafe(export_name = "main"))]
#[cfg_attr(not(target_arch = "avr"), unsafe(export_name = "_start"))]
extern "C" fn start() {
    keep!(bitmaps::<u64, MsbFirst, u64>, bitmaps::<u128, LsbFirst, u16>);
}
