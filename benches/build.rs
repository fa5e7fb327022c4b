//! Compiles the plain loops of the `each` benchmark a second time, for this processor, so that both builds run
//! side by side.

use std::env;
use std::path::PathBuf;
use std::process::Command;

fn main() {
    const FOLDER: &str = "src/bin/each";
    println!("cargo::rerun-if-changed={FOLDER}/plain.rs");
    println!("cargo::rerun-if-changed={FOLDER}/tuned_object.rs");
    println!("cargo::rerun-if-env-changed=TUNED_CPU");
    let cpu = env::var("TUNED_CPU").unwrap_or_else(|_| "native".to_owned());
    let object = PathBuf::from(env::var_os("OUT_DIR").unwrap()).join("tuned.o");
    let status = Command::new(env::var_os("RUSTC").unwrap())
        .args([
            "--edition=2024",
            "--crate-type=lib",
            "--emit=obj",
            "-Copt-level=3",
            "-Ccodegen-units=1",
            "-Cpanic=abort",
        ])
        .args([format!("-Ctarget-cpu={cpu}"), format!("{FOLDER}/tuned_object.rs")])
        .arg("-o")
        .arg(&object)
        .status()
        .expect("cannot run rustc");
    assert!(status.success(), "rustc could not build the plain loops for target-cpu={cpu}");
    println!("cargo::rustc-link-arg-bin=each={}", object.display());
    println!("cargo::rustc-env=TUNED_CPU={cpu}");
}
