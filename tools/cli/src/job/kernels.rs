//! Launches the permutations that are not the product's: a user's with `Tiles`, and the naive one.

use anyhow::{Result, bail};
use bitrev_check_kernels::baseline::{self, NaiveSwap};
use bitrev_check_kernels::tiles::{self, Permutation};
use cust::memory::DeviceSlice;

use super::Map;
use crate::device::{Device, pointer};

/// # Safety
///
/// The slices hold the map's elements, which are a power of two, and outlive the work.
pub unsafe fn with_tiles(
    device: &Device,
    map: Map,
    from: &DeviceSlice<u8>,
    to: &DeviceSlice<u8>,
) -> Result<()> {
    macro_rules! launch {
        ($kernel:ident) => {{
            let permutation =
                Permutation { source: pointer(from), destination: pointer(to), bits: map.len.ilog2() };
            // SAFETY: the caller's promise.
            unsafe { device.launch(tiles::$kernel, permutation) }
        }};
    }
    match map.element_bytes {
        4 => launch!(tiles_4),
        8 => launch!(tiles_8),
        16 => launch!(tiles_16),
        32 => launch!(tiles_32),
        bytes => bail!("no kernel uses Tiles on elements of {bytes} bytes"),
    }
}

/// # Safety
///
/// As for [`with_tiles`], and the elements fill whole blocks.
pub unsafe fn naive(device: &Device, map: Map, data: &DeviceSlice<u8>) -> Result<()> {
    let bits = map.len.ilog2();
    // SAFETY: the caller's promise.
    unsafe {
        match map.element_bytes {
            4 => device.launch(baseline::naive_swap_4, NaiveSwap { data: pointer(data), bits }),
            8 => device.launch(baseline::naive_swap_8, NaiveSwap { data: pointer(data), bits }),
            16 => device.launch(baseline::naive_swap_16, NaiveSwap { data: pointer(data), bits }),
            _ => device.launch(baseline::naive_swap_32, NaiveSwap { data: pointer(data), bits }),
        }
    }
}
