//! One operation on every element of a slice.

pub mod api;
mod op;
#[cfg(any(mcu = "arm_baseline", mcu = "arm_mainline", mcu = "riscv32"))]
mod packed;
#[cfg(feature = "rayon")]
pub mod parallel;
mod run;

if_target!(vectors {
    mod vector;
    pub(crate) use vector::{Lanes, Vectors};
});
if_target!(x86_vectors {
    mod avx512;
    mod avx512vl;
    mod x86_64;
});
if_target!(neon_vectors {
    mod aarch64;
});

#[doc(hidden)]
pub mod internals {
    pub use super::op::{Brev, Ctz, Op};
    #[cfg(feature = "rayon")]
    pub use super::parallel::TASK_BYTES;
    pub use super::run::{STREAM_BYTES, in_place, into, into_uninit};
}
