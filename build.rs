//! With the feature `rust-cuda`, builds the kernels with that compiler, in place of the shipped PTX.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(feature = "rust-cuda")]
    build();
}

/// The module goes to `OUT_DIR`. A path that this script printed would be stale once the project is copied or moved.
#[cfg(feature = "rust-cuda")]
fn build() {
    use std::path::{Path, absolute};

    let entry = absolute("kernels/entry").expect("the working directory exists");
    assert!(
        entry.is_dir(),
        "the feature rust-cuda needs a checkout of bitrev: {} is missing",
        entry.display()
    );
    println!("cargo::rerun-if-changed=kernels");
    let module = Path::new(&std::env::var_os("OUT_DIR").expect("cargo sets OUT_DIR")).join("bitrev.ptx");
    let builder =
        || cuda_builder::CudaBuilder::new(entry).arch(cuda_builder::NvvmArch::Compute75).copy_to(module);
    // `cuda_builder` panics where it finds no backend, and prints the compiler's own errors.
    std::panic::catch_unwind(|| builder().build_args(&["--features", "rust-cuda"]).build().unwrap())
        .unwrap_or_else(|_| panic!("{CURES}"));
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
