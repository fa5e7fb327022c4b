//! Tells instruction sets and compilers apart where `cfg` cannot.

use std::env;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let arch = env::var("CARGO_CFG_TARGET_ARCH").unwrap_or_default();
    let little_endian = env::var("CARGO_CFG_TARGET_ENDIAN").is_ok_and(|endian| endian == "little");

    // Kernels and boot loaders build for these architectures with soft floats. LLVM then cannot compile vector code,
    // whatever features are switched on. On x86 only the operating system tells.
    let is = |key: &str, values: &[&str]| env::var(key).is_ok_and(|value| values.contains(&&*value));
    let wide_pointers = is("CARGO_CFG_TARGET_POINTER_WIDTH", &["64"]);
    let x86_vectors = arch == "x86_64"
        && wide_pointers
        && has_feature("sse2")
        && !is("CARGO_CFG_TARGET_OS", &["none", "uefi"]);
    set_cfg("x86_vectors", x86_vectors);
    let neon_vectors = arch == "aarch64"
        && wide_pointers
        && little_endian
        && has_feature("neon")
        && !is("CARGO_CFG_TARGET_ABI", &["softfloat"]);
    set_cfg("neon_vectors", neon_vectors);
    set_cfg("vectors", x86_vectors || neon_vectors);
    // The AVX-512 and GFNI intrinsics are stable from Rust 1.89.
    set_cfg("avx512_vectors", x86_vectors && rustc_minor_version().is_some_and(|minor| minor >= 89));

    // Below this, forced inlining gains little. It makes frames large, and the bitmaps three times as slow to compile.
    set_cfg("optimised", !is("OPT_LEVEL", &["0", "1"]));

    // Only under an operating system may the permutation put a buffer on the stack.
    set_cfg(
        "tiles",
        ["CARGO_CFG_TARGET_FAMILY", "CARGO_FEATURE_RAYON"]
            .iter()
            .any(|name| env::var(name).is_ok_and(|value| !value.is_empty())),
    );

    println!(
        r#"cargo::rustc-check-cfg=cfg(mcu, values("none", "arm_baseline", "arm_mainline", "avr", "msp430", "riscv32"))"#
    );
    println!(r#"cargo::rustc-cfg=mcu="{}""#, microcontroller(&arch));
}

/// The file in `src/arch` that is tuned for the target. On stable Rust only its name tells Arm profiles apart.
fn microcontroller(arch: &str) -> &str {
    let target = env::var("TARGET").unwrap_or_default();
    match (arch, target.split('-').next().unwrap_or_default()) {
        ("arm", "thumbv6m" | "thumbv8m.base") => "arm_baseline",
        ("arm", "thumbv7m" | "thumbv7em" | "thumbv8m.main") => "arm_mainline",
        // The oldest and the smallest AVRs cannot read a table from flash this way.
        ("avr", _) if has_feature("lpmx") => arch,
        ("msp430" | "riscv32", _) => arch,
        _ => "none",
    }
}

fn set_cfg(name: &str, holds: bool) {
    println!("cargo::rustc-check-cfg=cfg({name})");
    if holds {
        println!("cargo::rustc-cfg={name}");
    }
}

fn has_feature(name: &str) -> bool {
    env::var("CARGO_CFG_TARGET_FEATURE").is_ok_and(|list| list.split(',').any(|feature| feature == name))
}

fn rustc_minor_version() -> Option<u32> {
    let output = Command::new(env::var_os("RUSTC")?).arg("--version").output().ok()?;
    String::from_utf8_lossy(&output.stdout).split('.').nth(1)?.parse().ok()
}
