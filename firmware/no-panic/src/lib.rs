//! The images in `bin/` hold every function of `bitrev` but `brev_low` and its `soft` twins, which panic by design.
//! The panic handler needs a symbol that nothing defines, so they link only if no path leads there. They are never
//! run, and are several because one would not fit an MSP430.

#![no_std]
#![cfg_attr(target_arch = "msp430", feature(asm_experimental_arch))]

use bitrev::{BitOrder, Bitmap, Ones, Position, Runs, Word, Zeros};

#[cfg(target_arch = "msp430")]
core::arch::global_asm!(include_str!("../../src/board/msp430_abi.s"));

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    unsafe extern "C" {
        safe fn bitrev_can_panic() -> !;
    }
    bitrev_can_panic()
}

/// Keeps every method of a bitmap and its iterators.
pub fn bitmaps<W: Word, O: BitOrder, P: Position>() {
    keep!(Bitmap::<W>::new, Bitmap::<W>::from_words, Bitmap::<W, O>::slice, Bitmap::<W, O>::get);
    keep!(
        Bitmap::<W>::from_array::<4>,
        Bitmap::<W, O>::filter_into::<P>,
        Bitmap::<W, O>::filter_into_uninit::<P>
    );
    keep!(Bitmap::<W, O>::count_ones, Bitmap::<W, O>::count_zeros, Bitmap::<W, O>::positions_into::<P>);
    keep!(
        Bitmap::<W, O>::next_one,
        Bitmap::<W, O>::next_zero,
        Bitmap::<W, O>::next_zero_run,
        Bitmap::<W, O>::prev_one,
        Bitmap::<W, O>::prev_zero
    );
    keep!(Bitmap::<W, O>::ones, Bitmap::<W, O>::zeros, Bitmap::<W, O>::runs, Runs::<W, O>::next);
    keep!(Ones::<W, O>::next, Ones::<W, O>::fill::<P>, Ones::<W, O>::size_hint, Ones::<W, O>::sum::<usize>);
    keep!(Bitmap::<W>::msb_first, Bitmap::<W, O>::len, Bitmap::<W, O>::is_empty);
    keep!(Bitmap::<W, O>::positions_into_uninit::<P>);
    keep!(Zeros::<W, O>::next_back, Zeros::<W, O>::nth, Zeros::<W, O>::count);
}

/// Makes the linker keep each function, compiled for any arguments.
#[macro_export]
macro_rules! keep {
    ($($function:expr),+ $(,)?) => {
        $(core::hint::black_box($function as *const ());)+
    };
}
