//! The units of x86-64, each with its features, and their detection.

use super::Generic;
use super::cpuid::Features;

/// Whether the build holds AVX2's code, and AVX-512's. `--cfg bitrev_level="..."` leaves the higher units out.
pub(crate) const AVX2_IS_BUILT: bool = !cfg!(bitrev_level = "ssse3");
pub(crate) const AVX512_IS_BUILT: bool = AVX2_IS_BUILT && !cfg!(bitrev_level = "avx2");

macro_rules! units {
    ($($(#[doc = $doc:literal])+ $name:ident $(> $lesser:ident)?: $($feature:tt),+;)+) => {$(
        $(#[doc = $doc])+
        #[derive(Clone, Copy, Debug)]
        pub struct $name(());

        impl $name {
            /// `None` if the processor or the operating system lacks a feature.
            #[inline]
            fn detect(features: Features) -> Option<Self> {
                let present = [$(cfg!(target_feature = $feature) || features.has($feature)),+];
                (!present.contains(&false)).then_some(Self(()))
            }
        }

        $(impl From<$name> for $lesser {
            #[inline]
            fn from(_: $name) -> Self {
                Self(())
            }
        })?

        super::unit::unit!($name: $($feature),+);
    )+};
}

units! {
    /// 128-bit vectors with a byte shuffle.
    Ssse3: "ssse3";

    /// 256-bit vectors, and the scalar bit instructions of the same generation.
    Avx2: "avx2", "bmi1", "bmi2", "popcnt";

    /// AVX-512 as on Skylake and Cascade Lake servers. Its 512-bit vectors stay unused, because they would lower
    /// the clock for the caller's code too.
    Avx512Vl > Avx2: "avx512f", "avx512vl", "avx512cd", "avx2", "bmi1", "bmi2", "popcnt";

    /// 512-bit vectors as on Ice Lake, Zen 4 and later.
    Avx512 > Avx2: "avx512f", "avx512bw", "avx512vl", "avx512cd", "avx512vbmi", "avx512vbmi2", "avx512bitalg",
        "avx512vpopcntdq", "gfni", "avx2", "bmi1", "bmi2", "popcnt";
}

/// One of this processor's units.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "each is its unit")]
pub enum Level {
    Generic(Generic),
    Ssse3(Ssse3),
    Avx2(Avx2),
    Avx512Vl(Avx512Vl),
    Avx512(Avx512),
}

macro_rules! dispatch {
    ($level:expr, $unit:ident => $body:expr) => {
        match $level {
            $crate::simd::Level::Avx512($unit) if const { $crate::simd::AVX512_IS_BUILT } => $body,
            $crate::simd::Level::Avx512Vl($unit) if const { $crate::simd::AVX512_IS_BUILT } => $body,
            $crate::simd::Level::Avx2($unit) if const { $crate::simd::AVX2_IS_BUILT } => $body,
            $crate::simd::Level::Ssse3($unit) => $body,
            _ => {
                let $unit = $crate::simd::Generic;
                $body
            }
        }
    };
}
pub(crate) use dispatch;

impl Level {
    /// Every level by name, fastest first, with `None` for those that the processor or the build lacks.
    #[inline]
    pub fn all() -> impl Iterator<Item = (&'static str, Option<Self>)> {
        let features = Features::read();
        [
            ("avx512", Avx512::detect(features).filter(|_| AVX512_IS_BUILT).map(Self::Avx512)),
            ("avx512vl", Avx512Vl::detect(features).filter(|_| AVX512_IS_BUILT).map(Self::Avx512Vl)),
            ("avx2", Avx2::detect(features).filter(|_| AVX2_IS_BUILT).map(Self::Avx2)),
            ("ssse3", Ssse3::detect(features).map(Self::Ssse3)),
            ("generic", Some(Self::Generic(Generic))),
        ]
        .into_iter()
    }

    /// The fastest level that the processor has.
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
            5 => Self::Avx512(Avx512(())),
            4 => Self::Avx512Vl(Avx512Vl(())),
            3 => Self::Avx2(Avx2(())),
            2 => Self::Ssse3(Ssse3(())),
            _ => Self::Generic(Generic),
        }
    }
}
