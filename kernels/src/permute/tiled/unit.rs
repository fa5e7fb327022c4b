//! What an instruction set supplies, and the choice of a block and a method for a job.

use core::mem::MaybeUninit;

use super::block::{Block, Exact, Long, Overlapped, Quad};
use super::bytes::Cell;
use super::cache::CACHED_BYTES;
use super::job::{AnyLength, FixedLength, Job, Length};
use super::{direct, staged};

/// An instruction set: its cells and blocks, by size in bytes.
pub(super) trait Unit {
    /// Whether short transforms of 4- and 8-byte elements get code for each length. Their blocks have so many
    /// rows that, unless the stride is a constant, the addresses do not fit the registers.
    const FIXES_LENGTHS: bool = false;

    type Cell16: Cell;
    type Cell32: Cell;

    type Block1: Block;
    type Block2: Block;
    type Block4: Block;
    type Block8: Block;
    type Block16: Block;

    /// Runs `work`, which must be inlined to get the unit's instructions, in a stack frame of its own.
    ///
    /// # Safety
    ///
    /// The processor has the unit.
    #[inline(never)]
    unsafe fn enter(work: impl FnOnce()) {
        work();
    }
}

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

/// Does a job in place on elements of `T`. Only the code for that size is compiled.
///
/// # Safety
///
/// The processor has the unit, and the job is of that kind.
#[inline]
pub(super) unsafe fn swap_elements<U: Unit, T>(job: &Job) {
    // SAFETY: each block takes all sizes of its class.
    unsafe { with_block!(const { size_class(size_of::<T>()) }, swap(job)) }
}

/// Does a job in place on elements of any size. Safety: as for [`swap_elements`].
#[inline]
pub(super) unsafe fn swap_rows<U: Unit>(job: &Job) {
    // SAFETY: each block takes all sizes of its class.
    unsafe { with_block!(size_class(job.size), swap(job)) }
}

/// Does a job that copies elements of `T`. Safety: as for [`swap_elements`].
#[inline]
pub(super) unsafe fn copy_elements<U: Unit, T>(job: &Job) {
    // SAFETY: each block takes all sizes of its class.
    unsafe { with_block!(const { size_class(size_of::<T>()) }, copy(job)) }
}

#[inline]
unsafe fn swap<U: Unit, B: Block>(job: &Job) {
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
unsafe fn swap_length<U: Unit, B: Block, L: Length>(job: &Job) {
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
unsafe fn copy<U: Unit, B: Block>(job: &Job) {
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
