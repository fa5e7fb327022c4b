//! The scalar, per-lane and element-wise functions.

#![no_std]
#![no_main]

use bitrev::{Word, soft};
use bitrev_no_panic::keep;

fn scalars<T: Word>() {
    keep!(bitrev::brev::<T>, bitrev::ctz::<T>, bitrev::clz::<T>, bitrev::popc::<T>, bitrev::ffs::<T>);
    keep!(bitrev::popc_below::<T>, bitrev::nth_one::<T>);
    keep!(bitrev::checked_brev_low::<T>, bitrev::lanes::brev::<T, 3>, bitrev::lanes::ctz::<T, 3>);
    keep!(bitrev::brev_each::<T>, bitrev::brev_each_into::<T>);
    keep!(bitrev::ctz_each::<T>, bitrev::ctz_each_into::<T>);
}

#[cfg_attr(target_arch = "avr", unsafe(export_name = "main"))]
#[cfg_attr(not(target_arch = "avr"), unsafe(export_name = "_start"))]
extern "C" fn start() {
    keep!(scalars::<u8>, scalars::<i16>, scalars::<u32>, scalars::<i64>, scalars::<u128>, scalars::<usize>);
    keep!(
        counts_as_indices::<u8, 9>,
        counts_as_indices::<u16, 17>,
        counts_as_indices::<u32, 33>,
        counts_as_indices::<u64, 65>
    );
    keep!(soft::brev_u8, soft::ctz_u8, soft::clz_u8, soft::popc_u8, soft::ffs_u8);
    keep!(soft::brev_u16, soft::ctz_u16, soft::clz_u16, soft::popc_u16, soft::ffs_u16);
    keep!(soft::brev_u32, soft::ctz_u32, soft::clz_u32, soft::popc_u32, soft::ffs_u32);
    keep!(soft::brev_u64, soft::ctz_u64, soft::clz_u64, soft::popc_u64, soft::ffs_u64);
    keep!(soft::brev_u128, soft::ctz_u128, soft::clz_u128, soft::popc_u128, soft::ffs_u128);
    keep!(soft::brev_usize, soft::ctz_usize, soft::clz_usize, soft::popc_usize, soft::ffs_usize);
    keep!(soft::popc_below_u8, soft::popc_below_u16, soft::popc_below_u32, soft::popc_below_u64);
    keep!(soft::nth_one_u8, soft::nth_one_u16, soft::nth_one_u32, soft::nth_one_u64);
    keep!(soft::popc_below_u128, soft::nth_one_u128, soft::popc_below_usize, soft::nth_one_usize);
    #[cfg(feature = "brev-low")]
    keep!(bitrev::brev_low::<u32>);
}

/// The compiler must know each count's range, or these keep a bounds check.
fn counts_as_indices<T: Word, const COUNTS: usize>(x: T, table: &[u8; COUNTS]) -> [u8; 4] {
    [
        table[bitrev::ctz(x) as usize],
        table[bitrev::clz(x) as usize],
        table[bitrev::popc(x) as usize],
        table[bitrev::ffs(x) as usize],
    ]
}
