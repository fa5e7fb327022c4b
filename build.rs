//! Gives the host code its PTX: the shipped file, or with the feature `rust-cuda` one built by that compiler.

use std::path::{Path, PathBuf};

fn main() {
    let root = PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").expect("cargo sets CARGO_MANIFEST_DIR"));
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-env=BITREV_PTX={}", ptx(&root).display());
}

#[cfg(not(feature = "rust-cuda"))]
fn ptx(root: &Path) -> PathBuf {
    root.join("host/bitrev.ptx")
}

#[cfg(feature = "rust-cuda")]
fn ptx(root: &Path) -> PathBuf {
    let entry = root.join("kernels/entry");
    assert!(
        entry.is_dir(),
        "the feature rust-cuda needs a checkout of bitrev: {} is missing",
        entry.display()
    );
    println!("cargo::rerun-if-changed=kernels");
    let builder = || cuda_builder::CudaBuilder::new(entry).arch(cuda_builder::NvvmArch::Compute75);
    // `cuda_builder` panics where it finds no backend, and prints the compiler's own errors.
    std::panic::catch_unwind(|| builder().build_args(&["--features", "rust-cuda"]).build().unwrap())
        .unwrap_or_else(|_| panic!("{CURES}"))
}

#[cfg(feature = "rust-cuda")]
const CURES: &str = "\
Rust-CUDA could not build the kernels. docs/kernels.md has the steps. If the output above says:
- `Could not find librustc_codegen_nvvm`: add `--features cuda_builder/rustc_codegen_nvvm`, or put a backend that
  you built on the library path.
- `libnvvm`, `cannot open shared object file`: put the toolkit's nvvm/lib64 on the library path, and delete
  target/cuda-builder, which remembers the failure.
- `Unknown command line argument` or `BISECT`: link the backend with `-Clinker-features=-lld`.
- `unresolved imports glam::UVec2`: run `cargo update glam@VERSION --precise 0.30.9`.
- anything in cuda_std 0.2.2 from crates.io: patch `cuda_std` to the same git revision as `cuda_builder`.";
