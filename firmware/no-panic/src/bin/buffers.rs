//! The permutation, `gpu`, `brev_range` and the functions for uninitialised destinations.

#![no_std]
#![no_main]

use bitrev::gpu::{Tiles, swizzle};
use bitrev::{Word, uninit};
use bitrev_no_panic::keep;

fn permutations<T: Copy>() {
    keep!(bitrev::permute::<T>, bitrev::permute_into::<T>, bitrev::permute_array::<T, 64>);
    keep!(bitrev::permute_rows::<T>, bitrev::permute_chunks::<T>, bitrev::permute_digits::<T>);
    keep!(bitrev::permute_rows_into::<T>, bitrev::permute_chunks_into::<T>);
    keep!(uninit::permute_into::<T>, uninit::permute_rows_into::<T>, uninit::permute_chunks_into::<T>);
}

// A function that takes `impl FnMut` has no name to keep until it is called.
fn load<T>(tiles: &Tiles<T>, block: u32, thread: u32, each: fn(usize, usize)) {
    tiles.load(block, thread, each);
}

fn store<T>(tiles: &Tiles<T>, block: u32, thread: u32, each: fn(usize, usize)) {
    tiles.store(block, thread, each);
}

fn indices<T>() {
    keep!(swizzle::<T>, Tiles::<T>::new, Tiles::<T>::blocks);
    keep!(load::<T>, store::<T>);
}

fn words<W: Word>() {
    keep!(bitrev::brev_range::<W>, uninit::brev_each_into::<W>, uninit::ctz_each_into::<W>);
}

#[cfg_attr(target_arch = "avr", unsafe(export_name = "main"))]
#[cfg_attr(not(target_arch = "avr"), unsafe(export_name = "_start"))]
extern "C" fn start() {
    keep!(permutations::<u8>, permutations::<[i16; 2]>, permutations::<[u8; 37]>, permutations::<()>);
    keep!(bitrev::swap_pairs, bitrev::SwapPairs::next, bitrev::SwapPairs::len);
    keep!(indices::<u32>, indices::<[u8; 37]>);
    keep!(words::<u8>, words::<u32>, words::<u64>);
}
