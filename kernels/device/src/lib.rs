//! What the GPU kernels are built from, the same under rustc's NVPTX backend and under Rust-CUDA. On any other
//! target the crate only type-checks.

#![cfg_attr(target_arch = "nvptx64", no_std, feature(asm_experimental_arch, link_llvm_intrinsics))]
#![cfg_attr(all(target_arch = "nvptx64", not(feature = "rust-cuda")), feature(stdarch_nvptx))]
// Off the GPU, `asm!` is replaced and leaves its operands unused.
#![cfg_attr(not(target_arch = "nvptx64"), allow(unused, clippy::diverging_sub_expression))]
#![cfg_attr(target_arch = "nvptx64", expect(internal_features))]
#![expect(clippy::missing_safety_doc, reason = "each summary states its condition")]

mod block;
mod compiler;
mod entry_point;
mod ones;
mod unit;
mod unroll;

pub use bitrev_abi as abi;
pub use block::*;
pub use compiler::{block_index, shared_memory, trap};
pub use ones::*;
pub use unit::{Byte, Half, Unit, Vector, global, strided};
