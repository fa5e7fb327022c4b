//! Chooses the PTX: the shipped file, or with the feature `rust-cuda` one built by that compiler.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(not(feature = "rust-cuda"))]
    let ptx = std::path::Path::new("../check.ptx");
    #[cfg(feature = "rust-cuda")]
    let ptx = cuda_builder::CudaBuilder::new("entry")
        .arch(cuda_builder::NvvmArch::Compute75)
        .build_args(&["--features", "rust-cuda"])
        .build()
        .expect(
            "Rust-CUDA could not build the kernels; docs/kernels.md has the steps, which need a checkout",
        );
    #[cfg(feature = "rust-cuda")]
    println!("cargo::rerun-if-changed=entry\ncargo::rerun-if-changed=../../kernels");
    println!("cargo::rustc-env=BITREV_CHECK_PTX={}", ptx.display());
}
