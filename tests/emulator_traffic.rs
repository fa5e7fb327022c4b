//! What the kernels cost in instructions and memory traffic. Only the emulator can count this, so these tests always run on it.

#[macro_use]
mod support;

use bitrev_conformance::for_each_int;
use bitrev_cuda::Batch;
use bitrev_cuda::cust::prelude::*;
use bitrev_driver::take_traffic;
use bitrev_emulator::Traffic;
use support::{Gpu, Placed, random, slice_at};

const MIB: usize = 1 << 20;

fn assert_within(count: u64, factor: f64, ideal: usize, what: &str) {
    assert!(
        (ideal as f64..=ideal as f64 * factor).contains(&(count as f64)),
        "{what}: {count}, ideally {ideal}"
    );
}

#[test]
fn element_wise_kernels_move_memory_as_a_copy_does() {
    let gpu = Gpu::emulator();
    for_each_int!(T in [u8, u16, u32, u64, u128] => {
        let [source, mut data] = [1, 2].map(|seed| Placed::new(&random::<T>(MIB / size_of::<T>(), seed), 0));
        for kernel in 0..4 {
            match kernel {
                0 => run!(gpu, brev_each(&mut data.slice)),
                1 => run!(gpu, ctz_each(&mut data.slice)),
                2 => run!(gpu, brev_each_into(&source.slice, &mut data.slice)),
                _ => run!(gpu, ctz_each_into(&source.slice, &mut data.slice)),
            }
            let traffic = take_traffic();
            assert_within(traffic.sectors(), 1.05, 2 * MIB / 32, "sectors");
            assert_within(traffic.loads, 1.05, MIB / 512, "loads");
            assert_within(traffic.stores, 1.05, MIB / 512, "stores");
        }
    });
}

#[test]
fn differently_aligned_buffers_still_get_vector_accesses() {
    let gpu = Gpu::emulator();
    let (source, mut destination) =
        (Placed::new(&random::<u8>(MIB, 1), 3), Placed::new(&random::<u8>(MIB, 2), 0));
    run!(gpu, brev_each_into(&source.slice, &mut destination.slice));
    let traffic = take_traffic();
    assert_within(traffic.loads, 1.05, 2 * MIB / 512, "loads");
    assert_within(traffic.stores, 1.05, MIB / 512, "stores");
}

#[test]
fn common_sizes_touch_the_sectors_of_a_copy_and_have_no_bank_conflict() {
    let gpu = Gpu::emulator();
    // Byte arrays, because the path must follow from size and address, not from the type's alignment.
    for_each_int!(T in [[u8; 4], [u8; 8], [u8; 16], [u8; 32]] => {
        let [source, mut data] = [1, 2].map(|seed| Placed::new(&random::<T>(1 << 16, seed), 0));
        for bits in 1..=16 {
            match bits {
                1 => run!(gpu, permute_into(&source.slice, &mut data.slice)),
                16 => run!(gpu, permute(&mut data.slice)),
                _ => run!(gpu, permute_chunks(&mut data.slice, 1 << bits)),
            }
            let (traffic, case) = (take_traffic(), format!("{} bytes, {bits} bits", size_of::<T>()));
            assert_within(traffic.sectors(), 1.0, 2 * (size_of::<T>() << 16) / 32, &case);
            assert!(traffic.shared_accesses > 0 && traffic.bank_conflicts == 0, "{case}: {traffic:?}");
        }
    });
}

/// The limits within which a permutation of `bytes` bytes is bound by memory, beside a copy that touches
/// `copy_sectors` in each direction.
fn assert_memory_bound(traffic: Traffic, item_bytes: usize, bytes: usize, copy_sectors: usize, case: &str) {
    let per_kib = if item_bytes.is_multiple_of(16) { 200 } else { 300 };
    // Rust-CUDA unpacks the arguments with more instructions.
    let per_kib = if cfg!(feature = "rust-cuda") { per_kib * 5 / 4 } else { per_kib };
    assert!(traffic.instructions <= (per_kib * bytes / 1024) as u64, "{case}: {traffic:?}");
    assert!(traffic.sectors() as f64 <= 1.15 * 2.0 * copy_sectors as f64, "{case}: {traffic:?}");
    assert!(traffic.bytes_per_access() >= 100.0 && traffic.worst_conflict <= 2, "{case}: {traffic:?}");
}

/// Two zeroed buffers. The cost of a permutation does not depend on the data.
fn buffers() -> ([DeviceBuffer<u8>; 2], [u64; 2]) {
    let buffers = [(); 2].map(|()| DeviceBuffer::zeroed(2 * MIB).unwrap());
    let addresses = buffers.each_ref().map(|buffer| buffer.as_device_ptr().as_raw());
    (buffers, addresses)
}

#[test]
fn elements_and_rows_of_every_size_are_bound_by_memory() {
    let (gpu, (_buffers, [from, to])) = (Gpu::emulator(), buffers());
    // All sizes up to 256 bytes, then the widths on each side of a change of plan.
    let words =
        (1..=64).chain([65, 95, 97, 98, 129, 190, 255, 257, 383, 385, 386, 388, 513, 770, 1025, 2049, 4099]);
    for (turn, width) in [1, 2].into_iter().chain(words.map(|words| 4 * words)).enumerate() {
        let bytes = (MIB / 8).div_ceil(width).next_power_of_two() * width;
        if turn % 2 == 0 {
            run!(gpu, permute_rows(&mut slice_at::<u8>(to, bytes), width));
        } else {
            run!(gpu, permute_rows_into(&slice_at::<u8>(from, bytes), &mut slice_at(to, bytes), width));
        }
        assert_memory_bound(take_traffic(), width, bytes, bytes / 32, &format!("items of {width} bytes"));
    }
}

#[test]
fn chunks_of_every_length_are_bound_by_memory() {
    let (gpu, (_buffers, [from, to])) = (Gpu::emulator(), buffers());
    for_each_int!(T in [u8, u16, u32, u64, [u32; 3], [u32; 5], [u64; 3], [u32; 7], [u128; 3], [u32; 33], [u128; 16]] => {
        let size = size_of::<T>();
        for chunk_len in (2..=15).map(|bits| 1 << bits).filter(|chunk_len| chunk_len * size <= MIB / 4) {
            let len = (MIB / 4 / size).next_multiple_of(chunk_len);
            run!(gpu, permute_chunks_into(&slice_at::<T>(from, len), &mut slice_at(to, len), chunk_len));
            assert_memory_bound(take_traffic(), size, len * size, len * size / 32, &format!("chunks of {chunk_len} x {size} bytes"));
        }
    });
}

#[test]
fn strided_chunks_are_bound_by_memory() {
    let (gpu, (_buffers, [data, _])) = (Gpu::emulator(), buffers());
    for_each_int!(T in [u32, u64, u128, [u32; 5], [u128; 2]] => for chunk_len in [32, 256, 4096, 1 << 13] {
        for stride in [1, 8, 100].map(|gap| chunk_len + gap) {
            let (size, chunks) = (size_of::<T>(), (MIB / 4).div_ceil(chunk_len * size_of::<T>()));
            run!(gpu, permute_strided(&mut slice_at::<T>(data, chunks * stride), chunk_len, stride));
            // A copy of the chunks alone.
            let starts = (0..chunks).map(|chunk| chunk * stride * size);
            let sectors = starts.map(|start| (start + chunk_len * size).div_ceil(32) - start / 32).sum();
            assert_memory_bound(take_traffic(), size, chunks * chunk_len * size, sectors, &format!("{chunk_len} x {size} bytes in {stride}"));
        }
    });
}

#[test]
fn gaps_are_not_read() {
    let gpu = Gpu::emulator();
    for (chunk_len, stride, chunks) in [(4, 5, 300), (64, 67, 21), (1 << 14, (1 << 14) + 1, 2)] {
        // The emulator faults on reading what was never written.
        let address = bitrev_driver::with_memory(|memory| {
            let address = memory.allocate(4 * chunks * stride).unwrap();
            (0..chunks).for_each(|chunk| {
                memory.write(address + 4 * chunk * stride, &vec![0; 4 * chunk_len]).unwrap()
            });
            address
        });
        run!(
            gpu,
            permute_strided(
                &mut slice_at::<u32>(address, (chunks * stride) as usize),
                chunk_len,
                stride as usize
            )
        );
        assert_eq!(take_traffic().bytes, 2 * 4 * chunks * chunk_len as u64);
    }
}

#[test]
fn padded_batches_are_bound_by_memory_and_read_only_their_source() {
    let (gpu, (_buffers, [from, to])) = (Gpu::emulator(), buffers());
    for_each_int!(T in [u32, u64, u128, [u128; 2]] => for (chunk_len, width) in [(256, 1), (1024, 1), (1 << 14, 1), (1 << 11, 3), (64, 33), (8, 1001)] {
        for source_len in [chunk_len / 4, chunk_len / 2 + 1, chunk_len - 1] {
            let item_bytes = width * size_of::<T>();
            let count = (MIB / 4).div_ceil(chunk_len * item_bytes);
            let [read, written] = [source_len, chunk_len].map(|items| count * items * width);
            let batch = Batch::new(chunk_len).source_len(source_len).width(width).count(count);
            run!(gpu, permute_batch(&slice_at::<T>(from, read), &mut slice_at(to, written), batch));
            let (traffic, [read, written]) = (take_traffic(), [read, written].map(|len| len * size_of::<T>()));
            let case = format!("{batch:?} of {} bytes", size_of::<T>());
            assert_eq!(traffic.bytes, (read + written) as u64, "{case}");
            assert_memory_bound(traffic, item_bytes, written, (read + written) / 64, &case);
        }
    });
}

#[test]
fn nothing_outside_a_slice_is_read() {
    let gpu = Gpu::emulator();
    let (mut count, mut output) =
        (DeviceBuffer::zeroed(1).unwrap(), DeviceBuffer::<u32>::zeroed(800).unwrap());
    let destination = DeviceBuffer::<u8>::zeroed(100).unwrap();
    for (shift, len) in (0..16).flat_map(|shift| (81..100).step_by(3).map(move |len| (shift, len))) {
        // The bytes around the slice and the scratch stay unwritten, and the emulator faults on reading such.
        let [address, scratch] = bitrev_driver::with_memory(|memory| {
            let addresses = [256, 24].map(|bytes| memory.allocate(bytes).unwrap());
            memory.write(addresses[0] + shift, &vec![0xff; len]).unwrap();
            addresses
        });
        let source = slice_at::<u8>(address + shift, len);
        run!(gpu, brev_each_into(&source, &mut destination.index(..len)));
        run!(gpu, positions_into(&source, 0, len * 8, &mut output, &mut count, &mut slice_at(scratch, 3)));
        assert_eq!(count.as_host_vec().unwrap(), [len as u64 * 8]);
    }
}
