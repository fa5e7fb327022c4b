//! Index arithmetic for the threads of a GPU block, to build into your own kernels.
//!
//! It only computes indices. You own the shared memory, the barrier, the loads and the stores. So it suits every
//! compiler, and a test can run it on a CPU by looping over the threads.

mod pair;
mod swizzle;
mod tiles;

pub use swizzle::swizzle;
pub use tiles::Tiles;
