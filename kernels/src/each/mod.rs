//! One operation on every element of a slice.

#[cfg(neon_vectors)]
mod aarch64;
pub mod api;
#[cfg(avx512_vectors)]
mod avx512;
#[cfg(avx512_vectors)]
mod avx512vl;
mod op;
#[cfg(any(mcu = "arm_baseline", mcu = "arm_mainline", mcu = "riscv32"))]
mod packed;
#[cfg(feature = "rayon")]
pub mod parallel;
mod run;
#[cfg(vectors)]
mod vector;
#[cfg(x86_vectors)]
mod x86_64;

#[cfg(vectors)]
pub(crate) use vector::{Lanes, Vectors};

#[doc(hidden)]
pub mod internals {
    pub use super::op::{Brev, Ctz, Op};
    #[cfg(feature = "rayon")]
    pub use super::parallel::TASK_BYTES;
    pub use super::run::{STREAM_BYTES, in_place, into, into_uninit};
}
