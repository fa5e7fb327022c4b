//! All that the GPU kernels and their launcher must agree on: each kernel's name, arguments and geometry. Both
//! sides compile it. Not a stable API.

#![no_std]

pub mod arithmetic;
pub mod bitmap;
pub mod each;
pub mod permute;

use core::marker::PhantomData;

/// Threads that execute together.
pub const WARP_THREADS: u32 = 32;
/// Threads per block, unless a kernel says otherwise.
pub const BLOCK_THREADS: u32 = 256;
/// The most blocks in a one-dimensional grid.
pub const MAX_BLOCKS: u64 = (1 << 31) - 1;
/// The widest access that one thread can make.
pub const VECTOR_BYTES: usize = 16;

/// The name of each of the product's kernels.
pub fn names() -> impl Iterator<Item = &'static str> + Clone {
    each::NAMES.iter().chain(permute::NAMES).chain(bitmap::NAMES).copied()
}

/// An entry point that takes an `A`.
#[derive(Clone, Copy, Debug)]
pub struct Kernel<A> {
    /// Its name in the module.
    pub name: &'static str,
    arguments: PhantomData<fn(A)>,
}

impl<A: Arguments> Kernel<A> {
    /// For [`kernels`].
    pub const fn named(name: &'static str) -> Self {
        Self { name, arguments: PhantomData }
    }

    /// Whether its parameters lie at these offsets in `A`.
    pub const fn has_parameters(self, offsets: &[usize]) -> bool {
        let mut same = 0;
        while same < offsets.len() && same < A::PARAMETERS.len() && offsets[same] == A::PARAMETERS[same] {
            same += 1;
        }
        same == offsets.len() && same == A::PARAMETERS.len()
    }
}

/// A kernel's arguments: a `repr(C)` struct, whose pointers are device addresses.
pub trait Arguments: Copy {
    /// Where each parameter lies in the struct. Most kernels take it whole.
    const PARAMETERS: &[usize] = &[0];

    /// The launch that these arguments need.
    fn geometry(&self) -> Geometry;
}

/// A one-dimensional launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Geometry {
    /// Blocks in the grid.
    pub blocks: u64,
    /// Threads in each.
    pub threads: u32,
    /// Shared memory for each.
    pub shared_bytes: u32,
}

impl Geometry {
    /// At least `total` threads, in blocks of `threads`.
    #[inline]
    pub const fn covering(total: u64, threads: u32) -> Self {
        Self { blocks: total.div_ceil(threads as u64), threads, shared_bytes: 0 }
    }
}

/// Declares a constant per kernel, and `NAMES`. A constant is spelled as its entry point is, so that one search
/// finds the contract, the body and the launch.
#[macro_export]
macro_rules! kernels {
    ($($name:ident($arguments:ty);)+) => {
        $(
            /// The entry point of this name.
            #[expect(non_upper_case_globals)]
            pub const $name: $crate::Kernel<$arguments> = $crate::Kernel::named(stringify!($name));
        )+

        /// The kernels of this module.
        pub const NAMES: &[&str] = &[$(stringify!($name)),+];
    };
}
