//! The element-wise kernels, at every alignment and in any launch shape.

#[macro_use]
mod support;

use bitrev_conformance::inputs::Random;
use bitrev_conformance::{Int, for_each_int, oracle};
use bitrev_cuda::cust::prelude::*;
use support::{Element, Gpu, Placed};

fn values<T: Int>(len: usize) -> Vec<T> {
    let mut random = Random::new(len as u16);
    (0..len).map(|index| random.with_trailing_zeros(index as u32 % (T::BITS + 1))).collect()
}

fn expected<T: Int>(values: &[T]) -> [Vec<T>; 2] {
    [oracle::brev, oracle::ctz_lane].map(|function| values.iter().copied().map(function).collect())
}

fn check_in_place<T: Element + Int>(gpu: &Gpu, values: &[T], shift: usize) {
    let [mut reversed, mut counted] = [(); 2].map(|()| Placed::new(values, shift));
    run!(gpu, brev_each(&mut reversed.slice));
    run!(gpu, ctz_each(&mut counted.slice));
    assert!(
        [reversed.read(), counted.read()] == expected(values),
        "{} x {} at {shift}",
        values.len(),
        T::NAME
    );
}

fn check_into<T: Element + Int>(gpu: &Gpu, values: &[T], from: usize, to: usize) {
    let source = Placed::new(values, from);
    let [mut reversed, mut counted] =
        [(); 2].map(|()| Placed::new(&support::random::<T>(values.len(), 1), to));
    run!(gpu, brev_each_into(&source.slice, &mut reversed.slice));
    run!(gpu, ctz_each_into(&source.slice, &mut counted.slice));
    assert!(
        [reversed.read(), counted.read()] == expected(values),
        "{} x {}, {from} to {to}",
        values.len(),
        T::NAME
    );
    assert!(source.read() == values);
}

#[test]
fn in_place_at_every_start_and_short_length() {
    let gpu = Gpu::open();
    for_each_int!(T => for shift in (0..16).step_by(size_of::<T>()) {
        for len in (0..=48 / size_of::<T>() + 1).chain([1000]) {
            check_in_place::<T>(&gpu, &values(len), shift);
        }
    });
}

#[test]
fn into_between_every_pair_of_starts() {
    let (gpu, mut random) = (Gpu::open(), fastrand::Rng::with_seed(1));
    for_each_int!(T in [u8, i16, u32, i64, u128] => for from in (0..16).step_by(size_of::<T>()) {
        for to in (0..16).step_by(size_of::<T>()) {
            for bytes in [random.usize(..80), random.usize(80..2000)] {
                check_into::<T>(&gpu, &values(bytes / size_of::<T>()), from, to);
            }
        }
    });
}

#[test]
fn lengths_around_whole_blocks() {
    let gpu = Gpu::open();
    for_each_int!(T in [u8, u64] => for bytes in [12 << 10, 16 << 10, 33 << 10] {
        for len in bytes / size_of::<T>() - 1..=bytes / size_of::<T>() + 1 {
            check_in_place::<T>(&gpu, &values(len), 0);
            check_into::<T>(&gpu, &values(len), 8, 0);
        }
    });
}

#[test]
fn every_narrow_value_in_every_lane() {
    let gpu = Gpu::open();
    for lane in 0..4 {
        check_in_place(&gpu, &(0..=u8::MAX).cycle().skip(lane).take(512).collect::<Vec<_>>(), 0);
    }
    for lane in 0..2 {
        check_in_place(&gpu, &(0..=u16::MAX).cycle().skip(lane).take(1 << 16).collect::<Vec<_>>(), 0);
    }
}

#[test]
fn public_entry_points_take_any_launch_shape() {
    let gpu = Gpu::open();
    let module = Module::from_ptx(bitrev_cuda::PTX, &[]).unwrap();
    let shapes =
        [((1, 1, 1), (1, 1, 1)), ((3, 1, 1), (33, 1, 1)), ((2, 3, 2), (5, 3, 2)), ((70, 1, 1), (1024, 1, 1))];
    for_each_int!(T in [u8, u16, u32, u64, u128] => for (grid, block) in shapes {
        let values = values::<T>(3001);
        for (operation, expected) in ["brev", "ctz"].into_iter().zip(expected(&values)) {
            let kernel = module.get_function(format!("bitrev_{operation}_each_{}", T::NAME)).unwrap();
            let (data, stream) = (Placed::new(&values, size_of::<T>()), &gpu.stream);
            let address = data.slice.as_device_ptr();
            // SAFETY: the arguments are as documented, and `data` outlives the wait.
            unsafe { launch!(kernel<<<grid, block, 0, stream>>>(address, address, values.len() as u64)) }.unwrap();
            stream.synchronize().unwrap();
            assert!(data.read() == expected, "{operation} {} on {grid:?} x {block:?}", T::NAME);
        }
    });
}
