//! The GPU module that only the `bitrev` command and the tests load, and its kernels' contracts. Their source is
//! in `entry/`. Not a stable API.

#![no_std]

pub mod baseline;
pub mod bulk;
pub mod conformance;
pub mod fusion;
pub mod tiles;

const THREADS: u32 = 128;

/// The module as text.
#[cfg(not(target_arch = "nvptx64"))]
#[cfg(not(feature = "rust-cuda"))]
pub const PTX: &str = include_str!("../check.ptx");
/// The module that Rust-CUDA has built.
#[cfg(feature = "rust-cuda")]
pub const PTX: &str = include_str!(concat!(env!("OUT_DIR"), "/check.ptx"));
