//! Which vector units this processor has. Holding one of these values proves its features.

/// A way to do a bulk job on this processor.
#[derive(Clone, Copy, Debug)]
pub enum Path {
    /// Plain Rust, for any target.
    Generic,
    /// x86's 128-bit vectors.
    #[cfg(x86_vectors)]
    Ssse3(Ssse3),
    /// x86's 256-bit vectors.
    #[cfg(x86_vectors)]
    Avx2(Avx2),
    /// x86's 256-bit vectors, with some of AVX-512's instructions.
    #[cfg(avx512_vectors)]
    Avx512Vl(Avx512Vl),
    /// x86's 512-bit vectors.
    #[cfg(avx512_vectors)]
    Avx512(Avx512),
    /// Arm's 128-bit vectors, which the target guarantees.
    #[cfg(neon_vectors)]
    Neon,
}

impl Path {
    /// Every path in this build by name, fastest first, with `None` for those that the processor lacks.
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
            ("neon", Some(Self::Neon)),
            ("generic", Some(Self::Generic)),
        ]
        .into_iter()
    }

    /// The fastest path that the processor has.
    #[cfg(not(x86_vectors))]
    #[inline]
    pub fn best() -> Self {
        #[cfg(neon_vectors)]
        return Self::Neon;
        #[cfg(not(neon_vectors))]
        Self::Generic
    }

    /// The fastest path that the processor has.
    #[cfg(x86_vectors)]
    #[inline]
    pub fn best() -> Self {
        use core::sync::atomic::{AtomicU8, Ordering::Relaxed};

        // One flag with one cold call keeps the callers small, and free of saved registers.
        static RANK: AtomicU8 = AtomicU8::new(0);

        /// The fastest path's place in [`Path::all`], counted from 1 at its end.
        #[cold]
        #[inline(never)]
        fn detect() -> u8 {
            let rank = Path::all().skip_while(|(_, path)| path.is_none()).count() as u8;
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
            _ => Self::Generic,
        }
    }
}

#[cfg(x86_vectors)]
macro_rules! vector_unit {
    ($(#[$attribute:meta])* $name:ident: $($feature:tt),+) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug)]
        pub struct $name(());

        impl $name {
            /// `None` if the processor or the operating system lacks a feature.
            #[inline]
            pub fn detect() -> Option<Self> {
                cpufeatures::new!(features, $($feature),+);
                features::get().then_some(Self(()))
            }
        }
    };
}

#[cfg(x86_vectors)]
vector_unit! {
    /// 128-bit vectors with a byte shuffle.
    Ssse3: "ssse3"
}
#[cfg(x86_vectors)]
vector_unit! {
    /// 256-bit vectors, and the scalar bit instructions of the same generation.
    Avx2: "avx2", "bmi1", "bmi2", "popcnt"
}
#[cfg(avx512_vectors)]
vector_unit! {
    /// AVX-512 as on Skylake and Cascade Lake servers. Its 512-bit vectors stay unused, because they would lower
    /// the clock for the caller's code too.
    Avx512Vl: "avx512f", "avx512vl", "avx512cd", "avx2", "bmi1", "bmi2", "popcnt"
}
#[cfg(avx512_vectors)]
impl From<Avx512Vl> for Avx2 {
    #[inline]
    fn from(_: Avx512Vl) -> Self {
        Self(())
    }
}
#[cfg(avx512_vectors)]
vector_unit! {
    /// 512-bit vectors as on Ice Lake, Zen 4 and later.
    Avx512: "avx512f", "avx512bw", "avx512vl", "avx512cd", "avx512vbmi", "avx512vbmi2", "avx512bitalg",
        "avx512vpopcntdq", "gfni", "avx2", "bmi1", "bmi2", "popcnt"
}
