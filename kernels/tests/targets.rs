//! The build script picks the tuning for targets that no other test builds for.

#[path = "../build.rs"]
#[expect(dead_code, reason = "only its choices are tested")]
mod build;

use build::Target;

#[test]
fn a_custom_arm_target_goes_by_its_features() {
    for (features, tuning, has_rbit) in [
        ("mclass,thumb-mode,v6", "arm_baseline", false),
        ("mclass,thumb-mode,thumb2,v6,v7", "arm_mainline", true),
        ("rclass,thumb2,v6,v7", "none", true),
        ("v5te", "none", false),
    ] {
        let target = Target { arch: "arm", name: "my-board", features, flags: "" };
        assert_eq!((target.microcontroller(), target.has_arm_rbit()), (tuning, has_rbit), "{features}");
    }
}

#[test]
fn a_stable_compiler_goes_by_the_name() {
    for (name, has_rbit) in
        [("armv7r-none-eabi", true), ("thumbv8m.main-none-eabi", true), ("thumbv8m.base-none-eabi", false)]
    {
        assert_eq!(Target { arch: "arm", name, features: "", flags: "" }.has_arm_rbit(), has_rbit, "{name}");
    }
}

#[test]
fn an_avr_with_no_visible_features_goes_by_its_chip() {
    for (name, flags, tuning) in [
        ("avr-none", "-C\x1ftarget-cpu=atmega328p", "avr"),
        ("avr-none", "-Ctarget-cpu=attiny85\x1f-Cpanic=abort", "avr"),
        ("avr-atmega2560", "", "avr"),
        ("avr-none", "-Ctarget-cpu=attiny10", "none"),
        ("avr-none", "-Ctarget-cpu=atmega103", "none"),
        ("avr-none", "", "none"),
    ] {
        assert_eq!(
            Target { arch: "avr", name, features: "", flags }.microcontroller(),
            tuning,
            "{name} {flags}"
        );
    }
}
