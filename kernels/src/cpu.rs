//! Which vector units this x86-64 processor has. Holding one of these values proves its features.

#![cfg(x86_vectors)]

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

vector_unit! {
    /// 128-bit vectors with a byte shuffle.
    Ssse3: "ssse3"
}
vector_unit! {
    /// 256-bit vectors, and the scalar bit instructions of the same generation.
    Avx2: "avx2", "bmi1", "bmi2", "popcnt"
}
#[cfg(avx512_vectors)]
vector_unit! {
    /// 512-bit vectors as on Ice Lake, Zen 4 and later.
    Avx512: "avx512f", "avx512bw", "avx512vl", "avx512cd", "avx512vbmi", "avx512vbmi2", "avx512bitalg",
        "avx512vpopcntdq", "gfni", "avx2", "bmi1", "bmi2", "popcnt"
}
