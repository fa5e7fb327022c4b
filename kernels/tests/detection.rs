//! The vector paths on offer against the standard library's view of the processor. A path that went missing
//! would cost speed and its own tests, and nothing else would fail.

#![cfg(all(target_arch = "x86_64", target_pointer_width = "64"))]

use bitrev::internals::Level;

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
        _ => path == "generic",
    }
}

#[test]
fn a_level_is_offered_if_and_only_if_the_processor_has_it() {
    for (name, level) in Level::all() {
        assert_eq!(level.is_some(), processor_has(name), "{name}");
    }
}

#[test]
fn the_remembered_level_is_the_widest_that_the_processor_has() {
    let widest =
        ["avx512", "avx512vl", "avx2", "ssse3", "generic"].into_iter().find(|name| processor_has(name));
    // The first call detects, and the second remembers.
    for level in [Level::best(), Level::best()] {
        assert_eq!(format!("{level:?}").to_lowercase().split('(').next(), widest);
    }
}
