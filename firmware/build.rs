//! Gives the linker the board's memory map and the runtime's and defmt's scripts.

use std::path::PathBuf;
use std::{env, fs};

fn main() {
    let target = env::var("TARGET").unwrap();
    let (map, scripts): (_, &[_]) = match env::var("CARGO_CFG_TARGET_ARCH").unwrap().as_str() {
        "arm" if target.starts_with("thumbv8m") => ("memory/an505.x", &["-Tlink.x", "-Tdefmt.x"]),
        "arm" => ("memory/microbit.x", &["-Tlink.x", "-Tdefmt.x"]),
        "riscv32" => ("memory/virt.x", &["-Tmemory.x", "-Tlink.x", "-Tdefmt.x"]),
        "msp430" => ("memory/msp430.x", &["-Tmemory.x", "-Tdefmt.x"]),
        // avr-gcc knows each chip's map, and `-T` would replace it.
        "avr" => {
            // Under QEMU 7.2, start-up copies the wrong data into RAM if that data lies beyond 64 KiB.
            println!("cargo::rustc-link-arg=-Wl,--defsym=__TEXT_REGION_LENGTH__=0x10000");
            return println!("cargo::rustc-link-arg=-l:defmt.x");
        }
        _ => panic!("{target} is not a microcontroller; pass --target, or run `cargo xtask firmware`"),
    };
    let map = env::var("MEMORY_X").unwrap_or(map.to_owned());
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap());
    fs::copy(&map, out.join("memory.x")).unwrap_or_else(|error| panic!("cannot copy {map}: {error}"));

    println!("cargo::rerun-if-env-changed=MEMORY_X");
    println!("cargo::rerun-if-changed={map}");
    println!("cargo::rustc-link-search={}", out.display());
    for script in scripts {
        println!("cargo::rustc-link-arg={script}");
    }
}
