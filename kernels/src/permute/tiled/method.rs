//! The choice of a block and a method for a job.

use core::mem::MaybeUninit;

use super::block::{Block, Exact, Long, Overlapped, Quad};
use super::cache::CACHED_BYTES;
use super::job::{AnyLength, FixedLength, Job, Length};
use super::kit::{Kit, Permutes};
use super::{direct, staged};
use crate::simd::{Level, dispatch};

/// Sizes of one class use the same block. A power of two up to 32 is a class by itself.
const fn size_class(size: usize) -> usize {
    match size {
        1 | 2 | 4 | 8 | 16 | 32 => size,
        ..=64 => size.next_power_of_two() - 1,
        _ => usize::MAX,
    }
}

macro_rules! with_block {
    ($class:expr, $function:ident($job:ident)) => {
        match $class {
            1 => $function::<U, U::Block1>($job),
            2 => $function::<U, U::Block2>($job),
            3 => $function::<U, Quad<Overlapped<MaybeUninit<u16>>>>($job),
            4 => $function::<U, U::Block4>($job),
            7 => $function::<U, Quad<Overlapped<MaybeUninit<u32>>>>($job),
            8 => $function::<U, U::Block8>($job),
            15 => $function::<U, Quad<Overlapped<MaybeUninit<u64>>>>($job),
            16 => $function::<U, U::Block16>($job),
            31 => $function::<U, Quad<Overlapped<U::Cell16>>>($job),
            32 => $function::<U, Quad<Exact<U::Cell32>>>($job),
            63 => $function::<U, Quad<Overlapped<U::Cell32>>>($job),
            _ => $function::<U, Long<U::Cell32>>($job),
        }
    };
}

/// Declares a function that does a job on a level, with the block for a class of sizes.
macro_rules! on_level {
    ($(#[$doc:meta])* $name:ident$(<$element:ident>)?($job:ident) = $method:ident in $class:expr) => {
        $(#[$doc])*
        ///
        /// # Safety
        ///
        /// The job is of that kind.
        #[inline]
        pub(in crate::permute) unsafe fn $name$(<$element>)?(level: Level, job: &Job) {
            #[inline(always)]
            unsafe fn on_unit<V: Permutes<As = U>, U: Kit $(, $element)?>(_: V, job: &Job) {
                // SAFETY: the value proves the kit's unit.
                unsafe { with_kit::<U $(, $element)?>(job) }
            }
            #[inline]
            unsafe fn with_kit<U: Kit $(, $element)?>($job: &Job) {
                // SAFETY: each block takes all sizes of its class.
                unsafe { with_block!($class, $method($job)) }
            }
            // SAFETY: the caller's condition.
            unsafe { dispatch!(level, unit => on_unit::<_, _ $(, $element)?>(unit, job)) }
        }
    };
}

on_level! {
    /// Does a job in place on elements of `T`. Only the code for that size is compiled.
    swap_elements<T>(job) = swap in const { size_class(size_of::<T>()) }
}
on_level! {
    /// Does a job in place on elements of any size.
    swap_rows(job) = swap in size_class(job.size)
}
on_level! {
    /// Does a job that copies elements of `T`.
    copy_elements<T>(job) = copy in const { size_class(size_of::<T>()) }
}

#[inline]
unsafe fn swap<U: Kit, B: Block>(job: &Job) {
    // SAFETY: each fixed length is the job's; the rest is the caller's condition.
    unsafe {
        if const { U::FIXES_LENGTHS && matches!((B::MIN_SIZE, B::MAX_SIZE), (4, 4) | (8, 8)) } {
            match job.bits {
                6 => return swap_length::<U, B, FixedLength<6>>(job),
                7 => return swap_length::<U, B, FixedLength<7>>(job),
                8 => return swap_length::<U, B, FixedLength<8>>(job),
                9 => return swap_length::<U, B, FixedLength<9>>(job),
                10 => return swap_length::<U, B, FixedLength<10>>(job),
                11 => return swap_length::<U, B, FixedLength<11>>(job),
                12 => return swap_length::<U, B, FixedLength<12>>(job),
                13 => return swap_length::<U, B, FixedLength<13>>(job),
                14 => return swap_length::<U, B, FixedLength<14>>(job),
                _ => {}
            }
        }
        swap_length::<U, B, AnyLength>(job);
    }
}

#[inline]
unsafe fn swap_length<U: Kit, B: Block, L: Length>(job: &Job) {
    // SAFETY: the conditions of each method are the ones tested here, and the caller's.
    unsafe {
        if const { matches!(L::BITS, Some(bits) if B::MAX_SIZE << bits <= CACHED_BYTES) } {
            direct::swap_cached::<U, B, L>(job);
        } else if const { L::BITS.is_some() } {
            staged::swap::<U, B, L>(job);
        } else if job.bits < 2 * B::BITS {
            direct::swap_cached::<U, B::Single, L>(job);
        } else if job.bytes() <= CACHED_BYTES {
            direct::swap_cached::<U, B, L>(job);
        } else if const { B::MIN_SIZE <= staged::MAX_SIZE } {
            staged::swap::<U, B, L>(job);
        } else {
            direct::swap_large::<U, B>(job);
        }
    }
}

#[inline]
unsafe fn copy<U: Kit, B: Block>(job: &Job) {
    // SAFETY: the conditions of each method are the ones tested here, and the caller's.
    unsafe {
        if job.bits < 2 * B::BITS {
            direct::copy_cached::<U, B::Single>(job);
        } else if job.bytes() <= CACHED_BYTES {
            direct::copy_cached::<U, B>(job);
        } else if const { B::MIN_SIZE <= staged::MAX_SIZE } {
            staged::copy::<U, B>(job);
        } else {
            direct::copy_large::<U, B>(job);
        }
    }
}
