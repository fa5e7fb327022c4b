//! The vector paths on offer against the standard library's view of the processor. A path that went missing
//! would cost speed and its own tests, and nothing else would fail.

#![cfg(any(x86_vectors, neon_vectors))]

use bitrev::internals::{each, permute};

#[cfg(x86_vectors)]
fn processor_has(path: &str) -> bool {
    macro_rules! has {
        ($($feature:tt),+) => { $(is_x86_feature_detected!($feature))&&+ };
    }
    let avx2 = has!("avx2", "bmi1", "bmi2", "popcnt");
    let avx512vl = avx2 && has!("avx512f", "avx512vl", "avx512cd");
    match path {
        "avx512" => {
            avx512vl
                && has!("avx512bw", "avx512vbmi", "avx512vbmi2", "avx512bitalg", "avx512vpopcntdq", "gfni")
        }
        "avx512vl" => avx512vl,
        "avx2" => avx2,
        "ssse3" => has!("ssse3"),
        _ => path != "neon",
    }
}

#[cfg(neon_vectors)]
fn processor_has(path: &str) -> bool {
    path != "avx2"
}

#[test]
fn a_path_is_offered_if_and_only_if_the_processor_has_it() {
    let permutations = permute::Path::all().map(|(name, path)| (name, path.is_some()));
    for (name, offered) in each::Path::all().map(|(name, path)| (name, path.is_some())).chain(permutations) {
        assert_eq!(offered, processor_has(name), "{name}");
    }
}
