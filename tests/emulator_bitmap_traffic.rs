//! What the bitmap kernels cost in instructions and memory traffic, which only the emulator can count.

#[macro_use]
mod support;

use std::collections::BTreeSet;

use bitrev_conformance::{for_each_int, oracle};
use bitrev_cuda::Kernels;
use bitrev_cuda::cust::prelude::*;
use bitrev_driver::{take_traffic, with_memory};
use bitrev_emulator::Traffic;
use support::{Gpu, Placed, slice_at};

const SECTOR_BYTES: usize = 32;

fn bitmap(len: usize, percent: f64) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(1);
    (0..len / 8)
        .map(|_| (0..8).fold(0, |byte, _| byte << 1 | u8::from(random.f64() * 100.0 < percent)))
        .collect()
}

/// The traffic of `positions_into`, and the bytes of its output.
fn positions(gpu: &Gpu, bytes: &[u8]) -> (Traffic, usize) {
    let (words, mut count, len) = (Placed::new(bytes, 0), Placed::new(&[0], 0), 8 * bytes.len());
    let mut output = DeviceBuffer::<u32>::zeroed(len).unwrap();
    let mut scratch = DeviceBuffer::zeroed(Kernels::positions_scratch_len(len)).unwrap();
    run!(gpu, positions_into(&words.slice, 0, len, &mut output, &mut count.slice, &mut scratch));
    (take_traffic(), 4 * count.read()[0] as usize)
}

#[test]
fn positions_read_the_bitmap_twice_and_write_whole_sectors() {
    let gpu = Gpu::emulator();
    // The most instructions for each KiB of bitmap and positions.
    for (bits, percent, most) in [
        (19, 1.0, 250),
        (23, 0.0, 250),
        (23, 0.01, 250),
        (23, 0.1, 250),
        (23, 0.5, 250),
        (23, 1.0, 250),
        (23, 2.0, 300),
        (23, 3.0, 300),
        (23, 4.0, 400),
        (26, 1.0, 210),
        (20, 10.0, 350),
        (20, 50.0, 250),
        (20, 100.0, 200),
    ] {
        let bytes = bitmap(1 << bits, percent);
        let (traffic, output) = positions(&gpu, &bytes);
        let case = format!("2^{bits} bits, {percent}%: {traffic:?}");
        assert!(traffic.instructions as usize * 1024 <= most * (bytes.len() + output), "{case}");
        assert!(
            traffic.sectors() as f64 <= 1.2 * ((2 * bytes.len() + output) / SECTOR_BYTES) as f64,
            "{case}"
        );
        assert!(
            percent < 50.0 || traffic.store_sectors as f64 <= 1.02 * (output / SECTOR_BYTES) as f64,
            "{case}"
        );
    }
}

#[test]
fn a_filter_reads_only_what_is_selected_and_writes_whole_sectors() {
    let gpu = Gpu::emulator();
    for_each_int!(T in [u8, u16, u32, u64, [u32; 3], u128, [u128; 2], [u128; 16]] => for percent in [1.0, 10.0, 50.0, 100.0] {
        let (size, len) = (size_of::<T>(), 1 << 16);
        let bytes = bitmap(len, percent);
        let selected: Vec<_> = oracle::positions(&bytes, 0, len).collect();
        // The emulator faults on reading what was never written.
        let values = with_memory(|memory| {
            let address = memory.allocate((len * size) as u64).unwrap();
            selected.iter().for_each(|at| memory.write(address + (at * size) as u64, &vec![0; size]).unwrap());
            address
        });
        let (words, mut count) = (Placed::new(&bytes, 0), Placed::new(&[0], 0));
        let mut output = DeviceBuffer::<T>::zeroed(selected.len()).unwrap();
        let mut scratch = DeviceBuffer::zeroed(Kernels::positions_scratch_len(len)).unwrap();
        run!(gpu, filter_into(&words.slice, 0, &slice_at(values, len), &mut output, &mut count.slice, &mut scratch));

        let sectors = |at: &usize| at * size / SECTOR_BYTES..=(at * size + size - 1) / SECTOR_BYTES;
        let read = selected.iter().flat_map(sectors).collect::<BTreeSet<_>>().len() + 2 * bytes.len() / SECTOR_BYTES;
        let (traffic, written) = (take_traffic(), selected.len() * size / SECTOR_BYTES);
        let case = format!("{size} bytes, {percent}%: {traffic:?}, ideally {read} and {written} sectors");
        // A sector in which one access ends and the next begins counts twice, though the cache serves it.
        assert!(traffic.load_sectors as f64 <= if size < 4 { 1.4 } else { 1.15 } * read as f64, "{case}");
        assert!(traffic.store_sectors as f64 <= 1.01 * written as f64 + 3.0 * (len / 8192) as f64, "{case}");
        // For each KiB of a copy that touches as many sectors.
        assert!(size < 4 || traffic.instructions as usize * 64 <= 300 * (read + written), "{case}");
    });
}
