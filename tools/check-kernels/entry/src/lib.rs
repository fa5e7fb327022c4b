//! The kernels that only the command and the tests load. `cargo xtask ptx` compiles them to `../check.ptx`.

#![cfg_attr(target_arch = "nvptx64", no_std)]
#![cfg_attr(all(target_arch = "nvptx64", not(feature = "rust-cuda")), feature(abi_ptx))]

#[cfg(not(feature = "bulk"))]
mod baseline;
#[cfg(feature = "bulk")]
mod bulk;
#[cfg(not(feature = "bulk"))]
mod conformance;
#[cfg(not(feature = "bulk"))]
mod fusion;
#[cfg(not(feature = "bulk"))]
mod tiles;
