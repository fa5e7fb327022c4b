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
    cuda_builder::CudaBuilder::new(entry)
        .arch(cuda_builder::NvvmArch::Compute75)
        .build_args(&["--features", "rust-cuda"])
        .build()
        .expect("Rust-CUDA could not build the kernels")
}
