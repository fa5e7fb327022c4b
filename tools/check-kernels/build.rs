//! With the feature `rust-cuda`, builds the kernels with that compiler, in place of the shipped PTX.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(feature = "rust-cuda")]
    {
        let folder = std::path::PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
        cuda_builder::CudaBuilder::new("entry")
            .arch(cuda_builder::NvvmArch::Compute75)
            .build_args(&["--features", "rust-cuda"])
            .copy_to(folder.join("check.ptx"))
            .build()
            .expect(
                "Rust-CUDA could not build the kernels; docs/kernels.md has the steps, which need a checkout",
            );
        println!("cargo::rerun-if-changed=entry\ncargo::rerun-if-changed=../../kernels");
    }
}
