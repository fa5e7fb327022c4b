//! Swaps elements a register at a time. On a small core `mem::swap` passes an array through the stack.

use core::mem::{self, MaybeUninit};
use core::ptr;

use crate::arch::opaque;

/// A word at any address.
#[repr(C, packed)]
pub struct Unaligned(usize);

/// Swaps two elements.
#[inline(always)]
pub fn swap<T>(a: &mut T, b: &mut T) {
    // These move several bytes at once at any alignment, which `core` makes use of.
    if cfg!(mcu = "avr") || (cfg!(mcu = "arm_mainline") && align_of::<T>() < 4) {
        return mem::swap(a, b);
    }
    let (mut a, mut b) = (ptr::from_mut(a).cast(), ptr::from_mut(b).cast());
    if cfg!(target_arch = "arm") && size_of::<T>() > 2 * align_of::<T>().min(size_of::<usize>()) {
        // Else LLVM counts each lane's address by itself, and runs out of registers.
        (a, b) = (opaque(a), opaque(b));
    }
    // SAFETY: a lane is no wider than the alignment, which divides the size.
    unsafe {
        match align_of::<T>() {
            1 => swap_as::<T, u8>(a, b),
            2 => swap_as::<T, u16>(a, b),
            _ => swap_as::<T, usize>(a, b),
        }
    }
}

/// Swaps two `T` in lanes of type `L`, which may hold padding or part of a pointer.
///
/// # Safety
///
/// `a` and `b` are different elements, aligned for `L`, and each is whole lanes.
#[inline(always)]
pub unsafe fn swap_as<T, L>(a: *mut u8, b: *mut u8) {
    let (a, b, lanes) =
        (a.cast::<MaybeUninit<L>>(), b.cast::<MaybeUninit<L>>(), size_of::<T>() / size_of::<L>());
    // SAFETY: every lane is within both elements.
    unsafe {
        for pair in 0..lanes / 2 {
            let (a, b) = (a.add(2 * pair), b.add(2 * pair));
            if cfg!(mcu = "arm_mainline") {
                // In this order they become `ldrd` and `strd`.
                (*a, *a.add(1), *b, *b.add(1)) = (b.read(), b.add(1).read(), a.read(), a.add(1).read());
            } else {
                (*a, *b) = (b.read(), a.read());
                (*a.add(1), *b.add(1)) = (b.add(1).read(), a.add(1).read());
            }
        }
        if lanes % 2 == 1 {
            let (a, b) = (a.add(lanes - 1), b.add(lanes - 1));
            (*a, *b) = (b.read(), a.read());
        }
    }
}
