//! The processor's vector units: which it has, and how a job runs on one.
//!
//! Each unit is a type, and a value of it proves that the processor has the unit. A job is a trait that every unit
//! implements, and [`dispatch`] calls it on the unit that a [`Level`] holds.

#[cfg(any(vectors, tiles))]
pub mod prefetch;
#[cfg(any(vectors, tiles))]
mod unit;
#[cfg(x86_vectors)]
mod x86_64;

#[cfg(any(vectors, tiles))]
pub(crate) use unit::{Unit, enter};
#[cfg(x86_vectors)]
pub use x86_64::*;

/// Plain Rust, for any target.
#[derive(Clone, Copy, Debug)]
pub struct Generic;

/// Arm's 128-bit vectors, which the target guarantees.
#[cfg(neon_vectors)]
#[derive(Clone, Copy, Debug)]
pub struct Neon;

/// One of this processor's units.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "each is its unit")]
pub enum Level {
    Generic(Generic),
    #[cfg(x86_vectors)]
    Ssse3(Ssse3),
    #[cfg(x86_vectors)]
    Avx2(Avx2),
    #[cfg(avx512_vectors)]
    Avx512Vl(Avx512Vl),
    #[cfg(avx512_vectors)]
    Avx512(Avx512),
    #[cfg(neon_vectors)]
    Neon(Neon),
}

/// Evaluates an expression with the unit that a level holds.
macro_rules! dispatch {
    ($level:expr, $unit:ident => $body:expr) => {
        match $level {
            $crate::simd::Level::Generic($unit) => $body,
            #[cfg(x86_vectors)]
            $crate::simd::Level::Ssse3($unit) => $body,
            #[cfg(x86_vectors)]
            $crate::simd::Level::Avx2($unit) => $body,
            #[cfg(avx512_vectors)]
            $crate::simd::Level::Avx512Vl($unit) => $body,
            #[cfg(avx512_vectors)]
            $crate::simd::Level::Avx512($unit) => $body,
            #[cfg(neon_vectors)]
            $crate::simd::Level::Neon($unit) => $body,
        }
    };
}
pub(crate) use dispatch;

impl Level {
    /// Every level in this build by name, fastest first, with `None` for those that the processor lacks.
    #[inline]
    pub fn all() -> impl Iterator<Item = (&'static str, Option<Self>)> {
        [
            #[cfg(avx512_vectors)]
            ("avx512", Avx512::detect().map(Self::Avx512)),
            #[cfg(avx512_vectors)]
            ("avx512vl", Avx512Vl::detect().map(Self::Avx512Vl)),
            #[cfg(x86_vectors)]
            ("avx2", Avx2::detect().map(Self::Avx2)),
            #[cfg(x86_vectors)]
            ("ssse3", Ssse3::detect().map(Self::Ssse3)),
            #[cfg(neon_vectors)]
            ("neon", Some(Self::Neon(Neon))),
            ("generic", Some(Self::Generic(Generic))),
        ]
        .into_iter()
    }

    /// The fastest level that the processor has.
    #[cfg(not(x86_vectors))]
    #[inline]
    pub fn best() -> Self {
        #[cfg(neon_vectors)]
        return Self::Neon(Neon);
        #[cfg(not(neon_vectors))]
        Self::Generic(Generic)
    }

    /// The fastest level that the processor has.
    #[cfg(x86_vectors)]
    #[inline]
    pub fn best() -> Self {
        use core::sync::atomic::{AtomicU8, Ordering::Relaxed};

        // One flag with one cold call keeps the callers small, and free of saved registers.
        static RANK: AtomicU8 = AtomicU8::new(0);

        /// The fastest level's place in [`Level::all`], counted from 1 at its end.
        #[cold]
        #[inline(never)]
        fn detect() -> u8 {
            let rank = Level::all().skip_while(|(_, level)| level.is_none()).count() as u8;
            RANK.store(rank, Relaxed);
            rank
        }

        let known = RANK.load(Relaxed);
        match if known == 0 { detect() } else { known } {
            #[cfg(avx512_vectors)]
            5 => Self::Avx512(Avx512(())),
            #[cfg(avx512_vectors)]
            4 => Self::Avx512Vl(Avx512Vl(())),
            3 => Self::Avx2(Avx2(())),
            2 => Self::Ssse3(Ssse3(())),
            _ => Self::Generic(Generic),
        }
    }
}

#[cfg(any(vectors, tiles))]
unit::unit!(Generic:);
#[cfg(neon_vectors)]
unit::unit!(Neon:);
