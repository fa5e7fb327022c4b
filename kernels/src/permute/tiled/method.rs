//! The choice of a block and a method for a job.

use core::mem::MaybeUninit;

use super::block::{Block, Long, Overlapped, Quad};
use super::cache::{CACHED_BYTES, STREAM_BYTES};
use super::job::{ANY_BITS, Job};
use super::kit::{Kit, Permutes};
use super::{direct, staged};
use crate::simd::prefetch::LINE_BYTES;
use crate::simd::{Level, dispatch};

/// Does a job on a level.
///
/// # Safety
///
/// The job has the size and the kind for which the function was chosen, and permutes at least four items.
pub(in crate::permute) type Method = unsafe fn(Level, &Job);

macro_rules! either {
    (, $default:ty) => {
        $default
    };
    ($given:ty, $default:ty) => {
        $given
    };
}

/// Declares the classes of sizes, each with its block, and perhaps a narrower one for data that is short or not
/// cached. Each class gets two [`Method`]s that are not generic, so a user's crate compiles none of this.
macro_rules! classes {
    ($($name:ident: $sizes:pat => $block:ty $(, else $narrow:ty)?;)+) => {
        $(mod $name {
            use super::*;

            #[inline(never)]
            pub(super) unsafe fn swap(level: Level, job: &Job) {
                #[inline(always)]
                unsafe fn on_unit<V: Permutes<As = U>, U: Kit>(_: V, level: Level, job: &Job) {
                    // SAFETY: the value proves the kit's unit, and the block takes all sizes of its class.
                    unsafe { swap_with::<$block, either!($($narrow)?, $block)>(level, job) }
                }
                // SAFETY: the conditions of a `Method`.
                unsafe { dispatch!(level, unit => on_unit(unit, level, job)) }
            }

            #[inline(never)]
            pub(super) unsafe fn copy(level: Level, job: &Job) {
                #[inline(always)]
                unsafe fn on_unit<V: Permutes<As = U>, U: Kit>(_: V, level: Level, job: &Job) {
                    let streams = V::STREAMS && job.whole_bytes >= STREAM_BYTES;
                    // SAFETY: as for `swap`.
                    unsafe { copy_with::<$block, either!($($narrow)?, $block)>(level, job, streams) }
                }
                // SAFETY: the conditions of a `Method`.
                unsafe { dispatch!(level, unit => on_unit(unit, level, job)) }
            }
        })+

        /// The method for a job in place on elements of `size` bytes.
        #[inline]
        pub(in crate::permute) const fn swapping(size: usize) -> Method {
            match size {
                $($sizes => $name::swap,)+
            }
        }

        /// The method for a job that copies elements of `size` bytes.
        #[inline]
        pub(in crate::permute) const fn copying(size: usize) -> Method {
            match size {
                $($sizes => $name::copy,)+
            }
        }
    };
}

classes! {
    size_1: 0..=1 => U::Block1;
    size_2: 2 => U::Block2;
    size_3: 3 => Quad<Overlapped<MaybeUninit<u16>>>;
    size_4: 4 => U::Block4, else U::NarrowBlock4;
    below_8: 5..=7 => Quad<Overlapped<MaybeUninit<u32>>>;
    size_8: 8 => U::Block8;
    below_16: 9..=15 => Quad<Overlapped<MaybeUninit<u64>>>;
    size_16: 16 => U::Block16;
    below_32: 17..=31 => Quad<Overlapped<U::Cell16>>;
    size_32: 32 => U::Block32;
    up_to_64: 33..=64 => Quad<Overlapped<U::Cell32>>;
    long: 65.. => Long<U::Cell32>;
}

/// Declares [`Method`]s that have code for each short length, where finding the addresses is much of the work.
macro_rules! short_lengths {
    ($($name:ident: $block:ident for $($cached:literal)+, $($staged:literal)+, but with 512 bits $wide:pat => $class:ident;)+) => {$(
        #[cfg(x86_vectors)]
        #[inline(never)]
        unsafe fn $name(level: Level, job: &Job) {
            type Fixed = <crate::simd::Avx2 as Kit>::$block;
            // SAFETY: the conditions of a `Method`, and the level proves the unit.
            unsafe {
                match (level, job.bits) {
                    (Level::Generic(_) | Level::Ssse3(_), _) => $class::swap(level, job),
                    #[cfg(avx512_vectors)]
                    (Level::Avx512(_), $wide) => $class::swap(level, job),
                    $((_, $cached) => direct::swap_cached::<Fixed, $cached>(job),)+
                    $((_, $staged) => staged::swap::<Fixed, $staged>(level, job),)+
                    _ => $class::swap(level, job),
                }
            }
        }
    )+};
}

short_lengths! {
    short_4: Block4 for 6 7 8 9 10 11 12 13, 14, but with 512 bits 13 => size_4;
    short_8: Block8 for 6 7 8 9 10 11 12, 13 14, but with 512 bits 12 => size_8;
}

/// [`swapping`], with more code for the elements of the usual transforms.
#[inline]
pub(in crate::permute) const fn swapping_elements(size: usize) -> Method {
    match size {
        #[cfg(x86_vectors)]
        4 => short_4,
        #[cfg(x86_vectors)]
        8 => short_8,
        _ => swapping(size),
    }
}

/// # Safety
///
/// The job is in place. The processor has the blocks' units, and they take the job's size.
#[cfg_attr(optimised, inline(always))]
unsafe fn swap_with<B: Block, Narrow: Block>(level: Level, job: &Job) {
    debug_assert!(job.source == job.destination && (B::MIN_SIZE..=B::MAX_SIZE).contains(&job.size));
    // SAFETY: the conditions of each method are the ones tested here, and the caller's.
    unsafe {
        if job.bits < 2 * Narrow::BITS {
            if const { Narrow::BITS > 1 } {
                direct::swap_cached::<Quad<B::Single>, ANY_BITS>(job);
            }
        } else if job.bytes() <= CACHED_BYTES {
            if is_short::<B>(job) {
                direct::swap_cached::<Narrow, ANY_BITS>(job)
            } else {
                direct::swap_cached::<B, ANY_BITS>(job)
            }
        } else if const { B::MIN_SIZE <= staged::MAX_SIZE } {
            staged::swap::<Narrow, ANY_BITS>(level, job);
        } else {
            direct::swap_large::<B>(job);
        }
    }
}

/// # Safety
///
/// The job copies. The processor has the blocks' units, and they take the job's size.
#[cfg_attr(optimised, inline(always))]
unsafe fn copy_with<B: Block, Narrow: Block>(level: Level, job: &Job, streams: bool) {
    debug_assert!(job.source != job.destination && (B::MIN_SIZE..=B::MAX_SIZE).contains(&job.size));
    // SAFETY: the conditions of each method are the ones tested here, and the caller's.
    unsafe {
        if job.bits < 2 * Narrow::BITS {
            if const { Narrow::BITS > 1 } {
                direct::copy_cached::<Quad<B::Single>>(job);
            }
        } else if job.bytes() <= CACHED_BYTES {
            if is_short::<B>(job) {
                direct::copy_cached::<Narrow>(job)
            } else {
                direct::copy_cached::<B>(job)
            }
        } else if streams && (B::MAX_SIZE <= LINE_BYTES || staged::STREAMED_SIZES.contains(&job.size)) {
            staged::stream::<Narrow>(level, job);
        } else if const { B::MIN_SIZE <= staged::MAX_SIZE } {
            staged::copy::<Narrow>(level, job);
        } else if const { B::MAX_SIZE > LINE_BYTES } && streams && job.size >= direct::MIN_STREAMED_SIZE {
            direct::stream_large(level, job);
        } else {
            direct::copy_large::<B>(job);
        }
    }
}

/// Whether a job has too few blocks of this kind to gain from their size.
#[inline(always)]
fn is_short<B: Block>(job: &Job) -> bool {
    job.bits < 2 * B::BITS + 3
}
