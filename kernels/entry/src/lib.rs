//! The GPU entry points: what threads do together. What one thread does is in `bitrev`.
//!
//! `cargo xtask ptx` compiles this crate to the PTX that `bitrev-cuda` ships. Parameters are raw pointers and
//! integers only, because the two GPU compilers pass slices and structures differently.

#![cfg_attr(target_arch = "nvptx64", no_std, feature(asm_experimental_arch))]
#![cfg_attr(all(target_arch = "nvptx64", not(feature = "rust-cuda")), feature(abi_ptx, stdarch_nvptx))]
// Off the GPU, `asm!` is replaced and leaves its operands unused.
#![cfg_attr(not(target_arch = "nvptx64"), allow(unused, clippy::diverging_sub_expression))]

#[macro_use]
mod compiler;
mod baseline;
mod bitmap;
mod block;
mod check;
mod each;
#[path = "../../../host/geometry.rs"]
mod geometry;
mod permute;
mod unit;
