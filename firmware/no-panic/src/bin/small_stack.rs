//! The permutations that need little stack.

#![no_std]
#![no_main]

use bitrev::small_stack;
use bitrev_no_panic::keep;

fn permutations<T: Copy>() {
    keep!(small_stack::permute::<T>, small_stack::permute_into::<T>);
    keep!(small_stack::permute_rows::<T>, small_stack::permute_rows_into::<T>);
    keep!(small_stack::permute_chunks::<T>, small_stack::permute_chunks_into::<T>);
}

#[cfg_attr(target_arch = "avr", unsafe(export_name = "main"))]
#[cfg_attr(not(target_arch = "avr"), unsafe(export_name = "_start"))]
extern "C" fn start() {
    keep!(permutations::<u8>, permutations::<[i16; 2]>, permutations::<[u8; 37]>, permutations::<()>);
}
