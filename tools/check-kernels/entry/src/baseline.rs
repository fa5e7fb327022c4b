//! The permutation as most libraries write it, for `bitrev bench` to compare with.

use bitrev_check_kernels::baseline::{self as contract, NaiveSwap};
use bitrev_device::{grid_thread, kernel};

macro_rules! naive_kernels {
    ($($name:ident: $units:literal x $unit:ty),+) => {$(
        kernel! {
            /// One thread per element of `2^bits`.
            fn $name(swap: NaiveSwap<[$unit; $units]>) {
                let NaiveSwap { data, bits } = swap;
                let index = grid_thread();
                let mirrored = bitrev::checked_brev_low(index, bits).unwrap_or(0);
                if index < mirrored {
                    let [here, there] = [index, mirrored].map(|at| data.wrapping_add(at as usize));
                    for unit in 0..$units {
                        // SAFETY: both indices are below `2^bits`, and belong to this thread alone.
                        unsafe { ((*here)[unit], (*there)[unit]) = ((*there)[unit], (*here)[unit]) };
                    }
                }
            }
        }
    )+};
}

naive_kernels!(naive_swap_4: 1 x u32, naive_swap_8: 1 x u64, naive_swap_16: 1 x u128,
    naive_swap_32: 2 x u128);
