//! The GPU module that only the `bitrev` command and the tests load, and its kernels' contracts. Their source is
//! in `entry/`. Not a stable API.

#![no_std]

pub mod baseline;
pub mod bulk;
pub mod conformance;

const THREADS: u32 = 128;

/// The module as text.
#[cfg(not(target_arch = "nvptx64"))]
pub const PTX: &str = include_str!(env!("BITREV_CHECK_PTX"));
