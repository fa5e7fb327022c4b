//! The permutation and `Bitmap`.

#![no_std]
#![no_main]

use bitrev::{Bitmap, Position, Word};
use bitrev_no_panic::keep;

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
    keep!(permutations::<u8>, permutations::<[i16; 2]>, permutations::<[u8; 37]>, permutations::<()>);
    keep!(bitrev::swap_pairs, bitrev::SwapPairs::next, bitrev::SwapPairs::len);
    keep!(
        bitmaps::<u8, u16>,
        bitmaps::<u16, usize>,
        bitmaps::<u32, u32>,
        bitmaps::<u64, u64>,
        bitmaps::<u128, u16>
    );
}
