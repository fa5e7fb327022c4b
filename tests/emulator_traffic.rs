//! How the kernels use memory. Only the emulator can count this, so these tests always run on it.

#[macro_use]
mod support;

use bitrev_conformance::for_each_int;
use bitrev_cuda::Kernels;
use bitrev_cuda::cust::prelude::*;
use bitrev_driver::take_traffic;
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
fn tiles_touch_the_sectors_of_a_copy_and_have_no_bank_conflict() {
    let gpu = Gpu::emulator();
    // Byte arrays, because the path must follow from size and address, not from the type's alignment.
    for_each_int!(T in [[u8; 4], [u8; 8], [u8; 16], [u8; 32]] => {
        let [source, mut data] = [1, 2].map(|seed| Placed::new(&random::<T>(1 << 16, seed), 0));
        for bits in 0..=16 {
            match bits {
                0 => run!(gpu, permute_into(&source.slice, &mut data.slice)),
                16 => run!(gpu, permute(&mut data.slice)),
                _ => run!(gpu, permute_chunks(&mut data.slice, 1 << bits)),
            }
            let (traffic, case) = (take_traffic(), format!("{} bytes, {bits} bits", size_of::<T>()));
            assert_within(traffic.sectors(), 1.0, 2 * (size_of::<T>() << 16) / 32, &case);
            assert!(traffic.shared_accesses > 0 && traffic.bank_conflicts == 0, "{case}: {traffic:?}");
        }
    });
}

#[test]
fn wide_rows_move_whole() {
    let (gpu, values) = (Gpu::emulator(), random::<u32>(1024 * 200, 1));
    let mut data = Placed::new(&values, 0);
    run!(gpu, permute_rows(&mut data.slice, 200));
    assert_within(take_traffic().sectors(), 1.1, 2 * size_of_val(&*values) / 32, "sectors");
}

#[test]
fn positions_are_written_in_whole_sectors() {
    let (gpu, bytes) = (Gpu::emulator(), random::<u8>(1 << 16, 1));
    let (words, len) = (Placed::new(&bytes, 0), bytes.len() * 8);
    let mut scratch = DeviceBuffer::zeroed(Kernels::positions_scratch_len(len)).unwrap();
    for_each_int!(P in [u32, u64] => {
        let (mut output, mut count) = (Placed::new(&vec![0 as P; len], 0), Placed::new(&[0], 0));
        run!(gpu, positions_into(&words.slice, 0, len, &mut output.slice, &mut count.slice, &mut scratch));
        assert_within(take_traffic().store_sectors, 1.02, count.read()[0] as usize * size_of::<P>() / 32, "sectors");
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
