//! A context with the kernels loaded, and buffers with watched margins.

#![allow(dead_code, unused_macros, reason = "each test file uses a part")]

use std::fmt::Debug;

use bitrev_cuda::cust::memory::{DeviceCopy, DevicePointer, DeviceSlice};
use bitrev_cuda::cust::prelude::*;
use bitrev_cuda::{Kernels, cust};
use bitrev_driver as _;
use bytemuck::Pod;

const MARGIN: usize = 256;
const MARGIN_BYTE: u8 = 0xa5;

pub trait Element: DeviceCopy + Pod + PartialEq + Debug {}
impl<T: DeviceCopy + Pod + PartialEq + Debug> Element for T {}

/// Fields drop in order, so the context is last.
pub struct Gpu {
    pub kernels: Kernels,
    pub stream: Stream,
    _context: Context,
}

impl Gpu {
    /// The device that `BITREV_DEVICE` chooses.
    pub fn open() -> Self {
        bitrev_driver::backend().unwrap();
        let _context = cust::quick_init().unwrap();
        Self {
            kernels: Kernels::load().unwrap(),
            stream: Stream::new(StreamFlags::DEFAULT, None).unwrap(),
            _context,
        }
    }

    pub fn emulator() -> Self {
        bitrev_driver::insist_on_emulator();
        Self::open()
    }

    /// Runs one of the `Kernels` methods to its end.
    pub fn run(&self, enqueue: impl FnOnce(&Kernels, &Stream) -> Result<(), bitrev_cuda::Error>) {
        enqueue(&self.kernels, &self.stream).unwrap();
        self.stream.synchronize().unwrap();
    }
}

/// Values on the device, `shift` bytes past a 256-byte boundary.
pub struct Placed<T: Element> {
    pub slice: DeviceSlice<T>,
    buffer: DeviceBuffer<u8>,
    start: usize,
}

impl<T: Element> Placed<T> {
    pub fn new(values: &[T], shift: usize) -> Self {
        let start = MARGIN + shift;
        let bytes =
            [&vec![MARGIN_BYTE; start], bytemuck::cast_slice(values), &[MARGIN_BYTE; MARGIN]].concat();
        let buffer = DeviceBuffer::from_slice(&bytes).unwrap();
        Self { slice: slice_at(buffer.as_device_ptr().as_raw() + start as u64, values.len()), buffer, start }
    }

    /// The values, after checking that nothing around them was written.
    pub fn read(&self) -> Vec<T> {
        let bytes = self.buffer.as_host_vec().unwrap();
        let (before, rest) = bytes.split_at(self.start);
        let (values, after) = rest.split_at(rest.len() - MARGIN);
        assert!(
            before.iter().chain(after).all(|&byte| byte == MARGIN_BYTE),
            "a write went outside the slice"
        );
        bytemuck::pod_collect_to_vec(values)
    }
}

pub fn slice_at<T: DeviceCopy>(address: u64, len: usize) -> DeviceSlice<T> {
    // SAFETY: a device slice is only an address and a length.
    unsafe { DeviceSlice::from_raw_parts(DevicePointer::from_raw(address), len) }
}

pub fn random<T: Pod>(len: usize, seed: u64) -> Vec<T> {
    let mut values = vec![T::zeroed(); len];
    fastrand::Rng::with_seed(seed).fill(bytemuck::cast_slice_mut(&mut values));
    values
}

/// A bitmap whose bits are set with a chance that depends on their byte's index.
pub fn with_density(bytes: usize, percent: impl Fn(usize) -> u32) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(bytes as u64);
    let mut byte =
        |index| (0..8).fold(0, |byte, _| (byte << 1) | u8::from(random.u32(..100) < percent(index)));
    (0..bytes).map(&mut byte).collect()
}

/// Calls a `Kernels` method and waits for it.
macro_rules! run {
    ($gpu:expr, $method:ident($($argument:expr),*)) => {
        // SAFETY: `run` waits for the work while the arguments are borrowed.
        $gpu.run(|kernels, stream| unsafe { kernels.$method(stream, $($argument),*) })
    };
}
