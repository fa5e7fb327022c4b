//! Indices past 2^32. The emulator stores only the pages that are written, and runs only some of the blocks.

#[macro_use]
mod support;

use bitrev_conformance::{for_each_int, oracle};
use bitrev_cuda::Kernels;
use bitrev_cuda::cust::memory::{DeviceCopy, DeviceSlice};
use bitrev_cuda::cust::prelude::*;
use bitrev_driver::{sample_blocks, with_memory};
use support::{Gpu, slice_at};

const LEN: usize = 1 << 34;

/// Depends on every bit of the offset.
fn pattern(offset: u64) -> u8 {
    (offset.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 56) as u8
}

fn patterned<T: DeviceCopy>(len: usize, pattern: fn(u64) -> u8) -> DeviceSlice<T> {
    with_memory(|memory| {
        let address = memory.allocate((len * size_of::<T>()) as u64).unwrap();
        memory.set_pattern(address, pattern).unwrap();
        slice_at(address, len)
    })
}

/// Checks each byte that was written, and that some are of elements past 2^33.
fn assert_written<T: DeviceCopy>(slice: &DeviceSlice<T>, expected: impl Fn(u64) -> u8) {
    let written: Vec<_> =
        with_memory(|memory| memory.written(slice.as_device_ptr().as_raw()).unwrap().collect());
    assert!(written.last().unwrap().0 / size_of::<T>() as u64 > 1 << 33);
    for (offset, byte) in written {
        assert_eq!(byte, expected(offset), "byte {offset:#x} of {}-byte elements", size_of::<T>());
    }
}

#[test]
fn element_wise() {
    let gpu = Gpu::emulator();
    sample_blocks(Some(4));
    let (source, mut destination) = (patterned::<u8>(LEN + 5, pattern), patterned(LEN + 5, |_| 0));
    run!(gpu, brev_each_into(&source, &mut destination));
    assert_written(&destination, |offset| oracle::brev(pattern(offset)));
}

#[test]
fn permutation() {
    let gpu = Gpu::emulator();
    sample_blocks(Some(8));
    for_each_int!(T in [u8, u16, u32, u64, [u32; 3], u128, [u128; 2]] => for chunk_len in [LEN, 1 << 20, 16] {
        let (mut data, size) = (patterned::<T>(LEN, pattern), size_of::<T>());
        run!(gpu, permute_chunks(&mut data, chunk_len));
        assert_written(&data, |offset| {
            let (index, byte) = (offset as usize / size, offset as usize % size);
            let from = index / chunk_len * chunk_len + oracle::permuted_index(index % chunk_len, chunk_len);
            pattern((from * size + byte) as u64)
        });
    });
}

#[test]
fn positions() {
    let gpu = Gpu::emulator();
    // All set bits are in the first and the last block, which are the two that run.
    const ONES: [u64; 3] = [8, LEN as u64 - 8000, LEN as u64 - 8];
    let words = patterned::<u8>(LEN / 8, |offset| ONES.contains(&(offset * 8)).into());
    let (mut output, mut count) = (DeviceBuffer::<u64>::zeroed(3).unwrap(), DeviceBuffer::zeroed(1).unwrap());
    let mut scratch = DeviceBuffer::zeroed(Kernels::positions_scratch_len(LEN)).unwrap();
    sample_blocks(Some(2));
    run!(gpu, positions_into(&words, 3, LEN - 3, &mut output, &mut count, &mut scratch));
    assert_eq!(
        (count.as_host_vec().unwrap(), output.as_host_vec().unwrap()),
        (vec![3], ONES.map(|at| at - 3).to_vec())
    );
}
