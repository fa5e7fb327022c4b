//! The kernels that run the conformance suite. All inputs come from the host, or the compiler would fold
//! them.

use bitrev_check_kernels::conformance::{self as contract, Lanes, Scalars, SelfCheck};
use bitrev_conformance::Int;
use bitrev_conformance::opencl::LaneOp;
use bitrev_conformance::scalar::Case;
use bitrev_device::{grid_thread, kernel, trap};

/// Repeats a statement as many times as the product of the lists' lengths. A loop would not be unrolled at
/// opt-level 0.
macro_rules! repeat {
    ($statement:block) => { $statement };
    ($statement:block [$($each:tt)+] $($lists:tt)*) => {
        repeat!({ $(repeat!(@once $each $statement);)+ } $($lists)*)
    };
    (@once $each:tt $statement:block) => { $statement };
}

macro_rules! self_check_kernel {
    ($name:ident $word:ty, $($lists:tt)+) => {
        kernel! {
            /// Reverses the first of each pair in `cases`, and traps unless that gives the second. Launched
            /// with one thread.
            fn $name(cases: *const [$word; 2], passed: *mut u32) as SelfCheck<$word> {
                let mut count = 0;
                repeat!({
                    // SAFETY: the launcher passes as many cases as are repeated here.
                    let [input, expected] = unsafe { *cases.add(count) };
                    if bitrev::brev(input) != expected {
                        trap();
                    }
                    count += 1;
                } $($lists)+);
                // SAFETY: the launcher passes room for the count.
                unsafe { *passed = count as u32 };
            }
        }
    };
}

self_check_kernel!(check_brev_32 u32, [1 2 3 4 5 6 7 8 9 10] [1 2 3 4]);
self_check_kernel!(check_brev_64 u64, [1 2 3 4 5 6 7 8 9 10] [1 2 3 4 5 6 7]);

macro_rules! scalar_kernels {
    ($($name:ident $int:ty),+) => {$(
        kernel! {
            /// One thread per case. `present` says whether the result is `Some`.
            fn $name(scalars: Scalars<$int>) {
                let Scalars { inputs, bits, results, present, len, op } = scalars;
                if grid_thread() < len {
                    let index = grid_thread() as usize;
                    // SAFETY: the launcher passes `len` elements in every buffer.
                    unsafe {
                        let result = op.call(Case { input: *inputs.add(index), bits: *bits.add(index) });
                        *results.add(index) = result.unwrap_or(0);
                        *present.add(index) = result.is_some().into();
                    }
                }
            }
        }
    )+};
}

scalar_kernels!(check_scalar_u8 u8, check_scalar_u16 u16, check_scalar_u32 u32, check_scalar_u64 u64,
    check_scalar_u128 u128);

/// Applies `op` to the vector of `lanes` lanes at `input`.
#[inline(always)]
unsafe fn map_vector<T: Int>(op: LaneOp, lanes: usize, input: *const T, result: *mut T) {
    #[inline(always)]
    unsafe fn map<T: Int, const N: usize>(op: LaneOp, input: *const T, result: *mut T) {
        // SAFETY: the caller passes `N` lanes at each pointer.
        unsafe { *result.cast::<[T; N]>() = op.call(*input.cast::<[T; N]>()) };
    }

    // SAFETY: the caller passes `lanes` lanes at each pointer.
    unsafe {
        match lanes {
            1 => map::<T, 1>(op, input, result),
            2 => map::<T, 2>(op, input, result),
            3 => map::<T, 3>(op, input, result),
            4 => map::<T, 4>(op, input, result),
            8 => map::<T, 8>(op, input, result),
            16 => map::<T, 16>(op, input, result),
            _ => trap(),
        }
    }
}

macro_rules! lane_kernels {
    ($($name:ident $int:ty),+) => {$(
        kernel! {
            /// One thread per vector.
            fn $name(arguments: Lanes<$int>) {
                let Lanes { inputs, results, vectors, lanes, op } = arguments;
                if grid_thread() < vectors {
                    let start = grid_thread() as usize * lanes as usize;
                    // SAFETY: the launcher passes `vectors * lanes` elements in both buffers.
                    unsafe {
                        let (lanes, input, result) = (lanes as usize, inputs.add(start), results.add(start));
                        match op {
                            LaneOp::Ctz => map_vector(LaneOp::Ctz, lanes, input, result),
                            LaneOp::Brev => map_vector(LaneOp::Brev, lanes, input, result),
                            // `soft` has no vector forms, and a loop keeps the module small.
                            LaneOp::SoftCtz => (0..lanes).for_each(|lane| {
                                map_vector(LaneOp::SoftCtz, 1, input.add(lane), result.add(lane))
                            }),
                        }
                    }
                }
            }
        }
    )+};
}

lane_kernels!(check_lanes_u8 u8, check_lanes_u16 u16, check_lanes_u32 u32, check_lanes_u64 u64);
