//! Times a GPU with events, or counts the emulator's memory traffic.

use anyhow::Result;
use bitrev_check_kernels::baseline::{self as abi, NaiveSwap};
use bitrev_cuda::Kernels;
use cust::event::{Event, EventFlags};
use cust::memory::{AsyncCopyDestination, DeviceBuffer};

use super::{Rig, race};
use crate::device::{Device, pointer};
use crate::operation::{Element, Operation};

const ROUNDS: usize = 21;
/// Calls between two events, so that the time to enqueue the first weighs little.
const CALLS: u32 = 5;
const SECTOR_BYTES: usize = 32;

impl Device {
    /// `moved` is the bytes that `enqueue` must read plus those that it must write. Waits for all work.
    fn beside_copy(&self, moved: usize, mut enqueue: impl FnMut() -> Result<()>) -> Result<String> {
        if self.is_emulator {
            bitrev_driver::take_traffic();
            enqueue()?;
            self.stream.synchronize()?;
            let (traffic, copy) = (bitrev_driver::take_traffic(), moved.div_ceil(SECTOR_BYTES));
            let (sectors, conflicts) = (traffic.sectors(), traffic.bank_conflicts);
            return Ok(format!(
                "{sectors:>9}{copy:>10}{:>16.3}{conflicts:>16}",
                sectors as f64 / copy as f64
            ));
        }
        let (from, mut to) = (DeviceBuffer::<u8>::zeroed(moved / 2)?, DeviceBuffer::zeroed(moved / 2)?);
        // SAFETY: `seconds` waits for the copy.
        let mut copy = || Ok(unsafe { to.async_copy_from(&from, &self.stream) }?);
        race(ROUNDS, || self.seconds(&mut enqueue), || self.seconds(&mut copy))
    }

    fn seconds(&self, mut enqueue: impl FnMut() -> Result<()>) -> Result<f64> {
        let (start, end) = (Event::new(EventFlags::DEFAULT)?, Event::new(EventFlags::DEFAULT)?);
        start.record(&self.stream)?;
        (0..CALLS).try_for_each(|_| enqueue())?;
        end.record(&self.stream)?;
        end.synchronize()?;
        Ok(f64::from(end.elapsed_time_f32(&start)?) / 1e3 / f64::from(CALLS))
    }
}

impl Rig for Device {
    fn map<T: Element>(&self, operation: impl Operation<T>, data: &[T]) -> Result<String> {
        let (source, mut destination) = (DeviceBuffer::from_slice(data)?, DeviceBuffer::from_slice(data)?);
        // SAFETY: the buffers outlive the wait.
        self.beside_copy(2 * size_of_val(data), || unsafe {
            operation.on_device(self, &source, &mut destination)
        })
    }

    fn naive_permute<T: Element>(&self, data: &[T]) -> Result<String> {
        let (buffer, bits) = (DeviceBuffer::from_slice(data)?, data.len().ilog2());
        // SAFETY: the length is a power of two above a block's threads, and the buffer outlives the wait.
        self.beside_copy(2 * size_of_val(data), || unsafe {
            match size_of::<T>() {
                4 => self.launch(abi::naive_swap_4, NaiveSwap { data: pointer(&buffer), bits }),
                8 => self.launch(abi::naive_swap_8, NaiveSwap { data: pointer(&buffer), bits }),
                16 => self.launch(abi::naive_swap_16, NaiveSwap { data: pointer(&buffer), bits }),
                _ => self.launch(abi::naive_swap_32, NaiveSwap { data: pointer(&buffer), bits }),
            }
        })
    }

    fn count_ones(&self, words: &[u64]) -> Result<String> {
        let (bitmap, mut count) = (DeviceBuffer::from_slice(words)?, DeviceBuffer::zeroed(1)?);
        self.beside_copy(size_of_val(words), || {
            // SAFETY: the buffers outlive the wait.
            Ok(unsafe { self.kernels.count_ones(&self.stream, &bitmap, 0, words.len() * 64, &mut count) }?)
        })
    }

    fn positions(&self, words: &[u64], ones: usize) -> Result<String> {
        let (bitmap, mut count, len) =
            (DeviceBuffer::from_slice(words)?, DeviceBuffer::zeroed(1)?, words.len() * 64);
        let mut positions = DeviceBuffer::<u32>::zeroed(ones)?;
        let mut scratch = DeviceBuffer::zeroed(Kernels::positions_scratch_len(len))?;
        let Self { kernels, stream, .. } = self;
        self.beside_copy(size_of_val(words) + ones * size_of::<u32>(), || {
            // SAFETY: the buffers outlive the wait.
            Ok(unsafe {
                kernels.positions_into(stream, &bitmap, 0, len, &mut positions, &mut count, &mut scratch)
            }?)
        })
    }
}
