//! Swaps elements a register at a time. On a small core `mem::swap` passes an array through the stack.

use core::mem::MaybeUninit;
use core::ptr;

/// A word at any address.
#[cfg(mcu)]
#[repr(C, packed)]
pub struct Unaligned(usize);

/// Swaps two elements.
#[cfg_attr(not(any(unoptimised, debug_assertions)), inline(always))]
pub fn swap<T>(a: &mut T, b: &mut T) {
    // These move several bytes at once at any alignment, which `core` makes use of.
    if cfg!(mcu = "avr") || (cfg!(mcu = "arm_mainline") && align_of::<T>() < 4) {
        return crate::permute::pairs::swap(a, b);
    }
    let (a, b) = (ptr::from_mut(a).cast(), ptr::from_mut(b).cast());
    #[cfg(any(mcu = "arm_baseline", mcu = "arm_mainline"))]
    let (a, b) = if const { size_of::<T>() > 8 || size_of::<T>() > 2 * align_of::<T>() } {
        // Else LLVM counts each lane's address by itself, and runs out of registers.
        (crate::arch::opaque(a), crate::arch::opaque(b))
    } else {
        (a, b)
    };
    // SAFETY: a lane is no wider than the alignment, which divides the size.
    unsafe {
        match const { align_of::<T>() } {
            1 => swap_as::<T, u8>(a, b),
            2 => swap_as::<T, u16>(a, b),
            4 if cfg!(target_pointer_width = "64") => swap_as::<T, u32>(a, b),
            _ => swap_as::<T, usize>(a, b),
        }
    }
}

/// Swaps `len` elements from `a` with as many from `b`.
///
/// # Safety
///
/// As for [`ptr::swap_nonoverlapping`].
#[inline]
pub unsafe fn swap_runs<T>(a: *mut T, b: *mut T, len: usize) {
    // SAFETY: the caller's condition.
    unsafe {
        if cfg!(mcu = "arm_mainline") && align_of::<T>() < 4 {
            return ptr::swap_nonoverlapping(a, b, len);
        }
        for index in 0..len {
            swap(&mut *a.add(index), &mut *b.add(index));
        }
    }
}

/// Swaps two `T` in lanes of type `L`, which may hold padding or part of a pointer.
///
/// # Safety
///
/// `a` and `b` are different elements, aligned for `L`, and each is whole lanes.
#[cfg_attr(not(any(unoptimised, debug_assertions)), inline(always))]
pub unsafe fn swap_as<T, L>(a: *mut u8, b: *mut u8) {
    let (a, b, lanes) =
        (a.cast::<MaybeUninit<L>>(), b.cast::<MaybeUninit<L>>(), size_of::<T>() / size_of::<L>());
    // SAFETY: every lane is within both elements.
    unsafe {
        for pair in 0..lanes / 2 {
            let (a, b) = (a.add(2 * pair), b.add(2 * pair));
            if cfg!(target_arch = "aarch64") && size_of::<L>() == 8 {
                // LLVM would join plain stores into a vector, which it can then move only through the stack.
                let [a_0, a_1, b_0, b_1] = [a.read(), a.add(1).read(), b.read(), b.add(1).read()];
                b.write_volatile(a_0);
                b.add(1).write_volatile(a_1);
                a.write_volatile(b_0);
                a.add(1).write_volatile(b_1);
            } else if cfg!(any(mcu = "arm_mainline", not(mcu))) {
                // In this order they become `ldrd` and `strd`, or `ldp` and `stp`.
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
