//! The paths by name, and the choice among them.

#[cfg(all(neon_vectors, not(miri)))]
use super::aarch64;
use super::generic::Portable;
use super::job::Job;
use super::unit::{copy_elements, swap_elements, swap_rows};
#[cfg(x86_vectors)]
use super::x86_64;
#[cfg(x86_vectors)]
use crate::cpu;
use crate::permute::unbuffered;

/// These have a microcontroller's stack, or would move our unaligned cells byte by byte.
const TILES_DO_NOT_SUIT: bool = cfg!(any(
    target_os = "espidf",
    target_os = "nuttx",
    target_os = "rtems",
    target_arch = "mips",
    target_arch = "mips64",
    target_arch = "riscv32",
    target_arch = "riscv64",
    target_arch = "sparc64",
));

/// A way to permute that this processor can run.
///
/// No method takes an empty slice or zero-sized elements.
#[derive(Clone, Copy, Debug)]
pub enum Path {
    /// As on microcontrollers and GPUs.
    Unbuffered,
    /// Tiles, in integer registers.
    Portable,
    /// Tiles, in AVX2 registers.
    #[cfg(x86_vectors)]
    Avx2(cpu::Avx2),
    /// Tiles, in NEON registers.
    #[cfg(all(neon_vectors, not(miri)))]
    Neon,
}

/// Calls a function that is generic over the unit with the unit of a path.
macro_rules! with_unit {
    ($path:expr, $function:ident $(::<$element:ty>)? ($job:expr)) => {
        match $path {
            Path::Unbuffered | Path::Portable => $function::<Portable $(, $element)?>($job),
            #[cfg(x86_vectors)]
            Path::Avx2(_) => $function::<x86_64::Avx2 $(, $element)?>($job),
            #[cfg(all(neon_vectors, not(miri)))]
            Path::Neon => $function::<aarch64::Neon $(, $element)?>($job),
        }
    };
}

impl Path {
    /// Every path by name, with `None` for those that this processor lacks.
    pub fn all() -> [(&'static str, Option<Self>); 4] {
        [
            ("unbuffered", Some(Self::Unbuffered)),
            ("portable", Some(Self::Portable)),
            ("avx2", Self::avx2()),
            ("neon", Self::neon()),
        ]
    }

    /// The path that the public functions take.
    #[inline]
    pub fn best() -> Self {
        if TILES_DO_NOT_SUIT {
            Self::Unbuffered
        } else {
            Self::avx2().or(Self::neon()).unwrap_or(Self::Portable)
        }
    }

    #[inline]
    fn avx2() -> Option<Self> {
        #[cfg(x86_vectors)]
        return cpu::Avx2::detect().map(Self::Avx2);
        #[cfg(not(x86_vectors))]
        None
    }

    #[inline]
    fn neon() -> Option<Self> {
        #[cfg(all(neon_vectors, not(miri)))]
        return Some(Self::Neon);
        #[cfg(not(all(neon_vectors, not(miri))))]
        None
    }

    /// Permutes `data`.
    ///
    /// # Safety
    ///
    /// `data` has `2^bits` elements.
    #[inline]
    pub unsafe fn in_place<T>(self, data: &mut [T], bits: u32) {
        // SAFETY: the caller's condition is that of both calls.
        unsafe {
            match self {
                Self::Unbuffered => unbuffered::in_place(data, bits),
                _ => self.swap_elements::<T>(&Job::in_place(data, 1, bits)),
            }
        }
    }

    /// Writes the permutation of `source` to `destination`.
    ///
    /// # Safety
    ///
    /// Both have `2^bits` elements.
    #[inline]
    pub unsafe fn copy<T: Copy>(self, source: &[T], destination: &mut [T], bits: u32) {
        // SAFETY: the caller's condition is that of both calls.
        unsafe {
            match self {
                Self::Unbuffered => unbuffered::into(source, destination, bits),
                _ => self.copy_elements::<T>(&Job::copy(source, destination, bits)),
            }
        }
    }

    /// Permutes the rows of `data`.
    ///
    /// # Safety
    ///
    /// `data` has `width * 2^bits` elements.
    #[inline]
    pub unsafe fn rows<T>(self, data: &mut [T], width: usize, bits: u32) {
        // SAFETY: the caller's condition is that of both calls.
        unsafe {
            match self {
                Self::Unbuffered => unbuffered::rows(data, width, bits),
                _ => self.swap_rows(&Job::in_place(data, width, bits)),
            }
        }
    }

    /// Permutes each chunk of `2^bits` elements.
    ///
    /// # Safety
    ///
    /// `2^bits` divides the length of `data`.
    #[inline]
    pub unsafe fn chunks<T>(self, data: &mut [T], bits: u32) {
        // SAFETY: the caller's condition is that of both calls.
        unsafe {
            match self {
                Self::Unbuffered => unbuffered::chunks(data, bits),
                _ => self.swap_elements::<T>(&Job::in_place(data, 1, bits)),
            }
        }
    }

    /// Does a job in place on elements of `T`, in tiles.
    #[inline]
    pub(in crate::permute) unsafe fn swap_elements<T>(self, job: &Job) {
        // SAFETY: a path proves its unit, and the caller vouches for the kind of job.
        unsafe { with_unit!(self, swap_elements::<T>(job)) }
    }

    /// Does a job in place on elements of any size, in tiles.
    #[inline]
    pub(in crate::permute) unsafe fn swap_rows(self, job: &Job) {
        // SAFETY: a path proves its unit, and the caller vouches for the kind of job.
        unsafe { with_unit!(self, swap_rows(job)) }
    }

    /// Does a job that copies elements of `T`, in tiles.
    #[inline]
    pub(in crate::permute) unsafe fn copy_elements<T>(self, job: &Job) {
        // SAFETY: a path proves its unit, and the caller vouches for the kind of job.
        unsafe { with_unit!(self, copy_elements::<T>(job)) }
    }
}
