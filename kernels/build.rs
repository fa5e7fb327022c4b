//! Finds the few facts that `cfg` cannot tell. `src/target.rs` has all the others. With none of them set, as in a
//! build that runs no script, the library is right on every target, and as fast on all but microcontrollers.
//!
//! When another build script starts this build, as Rust-CUDA's `cuda_builder` does, it hands down its own variables,
//! which describe the host. Cargo replaces only those that it has a value for. So never read one that a target may
//! lack, such as `CARGO_CFG_TARGET_FAMILY` or a `CARGO_FEATURE_`.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let [arch, name, features, flags] =
        ["CARGO_CFG_TARGET_ARCH", "TARGET", "CARGO_CFG_TARGET_FEATURE", "CARGO_ENCODED_RUSTFLAGS"]
            .map(|variable| env::var(variable).unwrap_or_default());
    let target = Target { arch: &arch, name: &name, features: &features, flags: &flags };

    // MemorySanitizer cannot see into `asm!`, and stable Rust has no `cfg` for it.
    println!(r#"cargo::rustc-check-cfg=cfg(bitrev_level, values("avx2", "ssse3", "portable"))"#);
    if env::var("CARGO_CFG_SANITIZE").is_ok_and(|list| list.contains("memory")) {
        println!(r#"cargo::rustc-cfg=bitrev_level="portable""#);
    }
    for level in env::var("CARGO_CFG_BITREV_LEVEL").iter().flat_map(|list| list.split(',')) {
        if !["avx2", "ssse3", "portable"].contains(&level) {
            println!(r#"cargo::error=bitrev_level is "{level}", but must be "avx2", "ssse3" or "portable""#);
        }
    }

    // cuda-oxide makes kernels from the host's build, and refuses one that reaches an x86 instruction.
    set_cfg("cuda_oxide", flags.contains("rustc_codegen_cuda"));

    // Below this, forced inlining gains little. It makes frames large, and the bitmaps three times as slow to compile.
    set_cfg("unoptimised", env::var("OPT_LEVEL").is_ok_and(|level| level == "0" || level == "1"));

    // At these levels LLVM calls a function with two callers, however short, so that its arguments no longer fold.
    let for_size = env::var("OPT_LEVEL").is_ok_and(|level| level == "s" || level == "z");
    set_cfg("for_size", for_size && target.microcontroller() != "none");
    set_cfg("arm_rbit", target.has_arm_rbit());

    println!(
        r#"cargo::rustc-check-cfg=cfg(mcu, values(none(), "arm_baseline", "arm_mainline", "avr", "msp430", "riscv32"))"#
    );
    match target.microcontroller() {
        "none" => {}
        kind => println!("cargo::rustc-cfg=mcu\ncargo::rustc-cfg=mcu=\"{kind}\""),
    }
}

/// What cargo says about the target.
pub(crate) struct Target<'a> {
    pub(crate) arch: &'a str,
    /// For a custom target, the name of its file.
    pub(crate) name: &'a str,
    /// No host has those that are looked for, so a list that was handed down is harmless.
    pub(crate) features: &'a str,
    pub(crate) flags: &'a str,
}

impl Target<'_> {
    /// The file in `src/arch` that is tuned for it. On stable Rust only the name tells Arm profiles apart. A custom
    /// target needs nightly, which shows the features.
    pub(crate) fn microcontroller(&self) -> &str {
        match (self.arch, self.name.split('-').next().unwrap_or_default()) {
            ("arm", _) if self.has("mclass") && self.has("thumb2") => "arm_mainline",
            ("arm", _) if self.has("mclass") => "arm_baseline",
            ("arm", "thumbv6m" | "thumbv8m.base") => "arm_baseline",
            ("arm", "thumbv7m" | "thumbv7em" | "thumbv8m.main") => "arm_mainline",
            ("avr", _) if self.has("lpmx") || avr_reads_tables_from_flash(self.avr_chip()) => self.arch,
            ("msp430" | "riscv32", _) => self.arch,
            _ => "none",
        }
    }

    /// Whether it is a 32-bit Arm core with `rbit`, of any profile.
    pub(crate) fn has_arm_rbit(&self) -> bool {
        let named = ["armv7", "armebv7", "armv8", "thumbv7", "thumbv8r"]
            .iter()
            .any(|start| self.name.starts_with(start));
        self.arch == "arm" && (named || self.has("thumb2") || self.microcontroller() == "arm_mainline")
    }

    fn has(&self, feature: &str) -> bool {
        self.features.split(',').any(|listed| listed == feature)
    }

    /// From the flags, or else from a target file with a name such as `avr-atmega328p`.
    fn avr_chip(&self) -> &str {
        let mut chips = self.flags.split('\x1f').filter_map(|flag| Some(flag.split_once("target-cpu=")?.1));
        chips.next_back().or(self.name.strip_prefix("avr-")).unwrap_or_default()
    }
}

/// The oldest and the smallest AVRs lack `lpm Rd, Z`. Before Rust 1.95 only the chip's name tells.
fn avr_reads_tables_from_flash(chip: &str) -> bool {
    const TINIES_WITHOUT: [&str; 14] =
        ["4", "5", "9", "10", "11", "12", "15", "20", "22", "26", "28", "40", "102", "104"];
    if let Some(number) = chip.strip_prefix("attiny") {
        return !TINIES_WITHOUT.contains(&number);
    }
    let families = ["atmega", "atxmega", "at90can", "at90pwm", "at90usb"];
    chip != "atmega103" && families.iter().any(|family| chip.starts_with(family))
}

fn set_cfg(name: &str, holds: bool) {
    println!("cargo::rustc-check-cfg=cfg({name})");
    if holds {
        println!("cargo::rustc-cfg={name}");
    }
}
