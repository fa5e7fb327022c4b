//! The GPU's part of a low-degree extension. The host takes the field and the geometry from here too.

#![cfg_attr(target_arch = "nvptx64", no_std)]
#![cfg_attr(
    target_arch = "nvptx64",
    feature(asm_experimental_arch, link_llvm_intrinsics),
    expect(internal_features)
)]
#![cfg_attr(all(target_arch = "nvptx64", not(feature = "rust-cuda")), feature(abi_ptx))]

#[cfg(target_arch = "nvptx64")]
mod device;
pub mod field;
#[cfg(target_arch = "nvptx64")]
mod kernels;

/// A block of `butterflies` holds `2^BLOCK_BITS` points in shared memory.
pub const BLOCK_BITS: u32 = 10;
/// The threads of such a block, one for each pair of points. `find_small` has as many.
pub const THREADS: u32 = 1 << (BLOCK_BITS - 1);
