//! The product's GPU kernels: what threads do together. What one thread does is in `bitrev`, and each kernel's
//! arguments are in `bitrev-abi`.
//!
//! `cargo xtask ptx` compiles this crate to the PTX that `bitrev-cuda` ships.

#![cfg_attr(target_arch = "nvptx64", no_std)]
#![cfg_attr(all(target_arch = "nvptx64", not(feature = "rust-cuda")), feature(abi_ptx))]

mod bitmap;
mod each;
mod permute;
