//! Calls every function but `brev_low` and its `soft` twins, which panic by design, on arguments that the
//! optimiser cannot see. The panic handler needs a symbol that nothing defines, so the image links only if no
//! path leads there. It is never run.

#![no_std]
#![no_main]
#![cfg_attr(target_arch = "msp430", feature(asm_experimental_arch))]

use core::hint::black_box;

use bitrev::{Bitmap, Position, Word, soft};

#[cfg(target_arch = "msp430")]
core::arch::global_asm!(include_str!("../../src/board/msp430_abi.s"));

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    unsafe extern "C" {
        safe fn bitrev_can_panic() -> !;
    }
    bitrev_can_panic()
}

/// Makes the linker keep each function, compiled for any arguments.
macro_rules! keep {
    ($($function:expr),+ $(,)?) => {
        $(black_box($function as *const ());)+
    };
}

fn scalars<T: Word>() {
    keep!(bitrev::brev::<T>, bitrev::ctz::<T>, bitrev::clz::<T>, bitrev::popc::<T>, bitrev::ffs::<T>);
    keep!(bitrev::checked_brev_low::<T>, bitrev::lanes::brev::<T, 3>, bitrev::lanes::ctz::<T, 3>);
    keep!(bitrev::brev_each::<T>, bitrev::brev_each_into::<T>);
    keep!(bitrev::ctz_each::<T>, bitrev::ctz_each_into::<T>);
}

fn permutations<T: Copy>() {
    keep!(bitrev::permute::<T>, bitrev::permute_into::<T>, bitrev::permute_array::<T, 64>);
    keep!(bitrev::permute_rows::<T>, bitrev::permute_chunks::<T>);
}

fn bitmaps<W: Word, P: Position>() {
    keep!(Bitmap::<W>::new, Bitmap::<W>::count_ones, Bitmap::<W>::next_one, Bitmap::<W>::positions_into::<P>);
    keep!(Bitmap::<W>::ones, bitrev::Ones::<W>::next, Bitmap::<W>::runs, bitrev::Runs::<W>::next);
}

#[cfg_attr(target_arch = "avr", unsafe(export_name = "main"))]
#[cfg_attr(not(target_arch = "avr"), unsafe(export_name = "_start"))]
extern "C" fn start() {
    keep!(scalars::<u8>, scalars::<i16>, scalars::<u32>, scalars::<i64>, scalars::<u128>, scalars::<usize>);
    keep!(soft::brev_u8, soft::ctz_u8, soft::clz_u8, soft::popc_u8, soft::ffs_u8);
    keep!(soft::brev_u16, soft::ctz_u16, soft::clz_u16, soft::popc_u16, soft::ffs_u16);
    keep!(soft::brev_u32, soft::ctz_u32, soft::clz_u32, soft::popc_u32, soft::ffs_u32);
    keep!(soft::brev_u64, soft::ctz_u64, soft::clz_u64, soft::popc_u64, soft::ffs_u64);
    keep!(soft::brev_u128, soft::ctz_u128, soft::clz_u128, soft::popc_u128, soft::ffs_u128);
    keep!(soft::brev_usize, soft::ctz_usize, soft::clz_usize, soft::popc_usize, soft::ffs_usize);
    keep!(permutations::<u8>, permutations::<[i16; 2]>, permutations::<[u8; 37]>, permutations::<()>);
    keep!(bitrev::swap_pairs, bitrev::SwapPairs::next, bitrev::SwapPairs::len);
    keep!(
        bitmaps::<u8, u16>,
        bitmaps::<u16, usize>,
        bitmaps::<u32, u32>,
        bitmaps::<u64, u64>,
        bitmaps::<u128, u16>
    );
    #[cfg(feature = "brev-low")]
    keep!(bitrev::brev_low::<u32>);
}
