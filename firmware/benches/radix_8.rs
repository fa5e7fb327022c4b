//! Counts `permute_digits` in the orders of CMSIS-DSP's `arm_cfft_f32`, beside a table with as many swaps as that has.

#![no_std]
#![no_main]

use core::mem::MaybeUninit;

use bitrev_firmware::count::{Buffer, Comparison};
use bitrev_firmware::peers::{FourSwaps, permute_by_table, table_of_digit_swaps};

type Signal = Buffer<{ 2 * 4096 }>;
type Arguments = *const (*mut [f32; 2], &'static [usize]);

/// Learns the radices at run time, so its flash is that of all lengths.
extern "C" fn permute_digits(arguments: Arguments, len: u32) {
    // SAFETY: the buffer holds `len` elements.
    let (data, radices) =
        unsafe { (core::slice::from_raw_parts_mut((*arguments).0, len as usize), (*arguments).1) };
    _ = bitrev::permute_digits(data, radices);
}

macro_rules! lengths {
    ($signal:ident, $($len:literal: $radices:expr, $swaps:literal;)+) => {$({
        extern "C" fn by_table(arguments: Arguments, _: u32) {
            static TABLE: [FourSwaps; $swaps / 4] = table_of_digit_swaps::<$len, _>(&$radices, 8);
            // SAFETY: the buffer holds the elements that the table is made for.
            unsafe { permute_by_table((*arguments).0.cast::<[u32; 2]>(), &TABLE) };
        }
        let (operation, probes) = ("permute_digits", [permute_digits, by_table]);
        let comparison = Comparison { operation, subject: "[f32; 2]", len: $len, peer: "table", probes };
        comparison.announce(1);
        comparison.run(&($signal.at(0).cast(), &$radices[..]), $len);
        $signal.assert_unchanged(2 * $len);
    })+};
}

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    let mut memory = MaybeUninit::uninit();
    let signal = Signal::fill(&mut memory);
    lengths! {
        signal,
        256: [4, 8, 8], 220;
        512: [8, 8, 8], 224;
        1024: [2, 8, 8, 8], 900;
        2048: [4, 8, 8, 8], 1904;
        4096: [8, 8, 8, 8], 2016;
    }
    bitrev_firmware::finish()
}
