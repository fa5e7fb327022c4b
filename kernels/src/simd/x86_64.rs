//! The units of x86-64, each with its features.

macro_rules! units {
    ($($(#[doc = $doc:literal])+ #[cfg($built:ident)] $name:ident $(> $lesser:ident)?: $($feature:tt),+;)+) => {$(
        $(#[doc = $doc])+
        #[cfg($built)]
        #[derive(Clone, Copy, Debug)]
        pub struct $name(pub(super) ());

        #[cfg($built)]
        const _: () = {
            impl $name {
                /// `None` if the processor or the operating system lacks a feature.
                #[inline]
                pub(super) fn detect() -> Option<Self> {
                    cpufeatures::new!(features, $($feature),+);
                    features::get().then_some(Self(()))
                }
            }

            $(impl From<$name> for $lesser {
                #[inline]
                fn from(_: $name) -> Self {
                    Self(())
                }
            })?

            super::unit::unit!($name: $($feature),+);
        };
    )+};
}

units! {
    /// 128-bit vectors with a byte shuffle.
    #[cfg(x86_vectors)]
    Ssse3: "ssse3";

    /// 256-bit vectors, and the scalar bit instructions of the same generation.
    #[cfg(x86_vectors)]
    Avx2: "avx2", "bmi1", "bmi2", "popcnt";

    /// AVX-512 as on Skylake and Cascade Lake servers. Its 512-bit vectors stay unused, because they would lower
    /// the clock for the caller's code too.
    #[cfg(avx512_vectors)]
    Avx512Vl > Avx2: "avx512f", "avx512vl", "avx512cd", "avx2", "bmi1", "bmi2", "popcnt";

    /// 512-bit vectors as on Ice Lake, Zen 4 and later.
    #[cfg(avx512_vectors)]
    Avx512: "avx512f", "avx512bw", "avx512vl", "avx512cd", "avx512vbmi", "avx512vbmi2", "avx512bitalg",
        "avx512vpopcntdq", "gfni", "avx2", "bmi1", "bmi2", "popcnt";
}
