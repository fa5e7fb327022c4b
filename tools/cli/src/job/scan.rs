//! Runs a job on a bitmap, on either processor.

use std::fmt;

use anyhow::Result;
use bitrev::Bitmap;
use bitrev_cuda::Kernels;
use bytemuck::cast_slice_mut;

use super::Verdict;
use super::buffer::Buffer;
use super::expected::Ones;
use crate::device::Processor;

/// One call on `len` bits from bit `offset`.
#[derive(Clone, Copy)]
pub struct Scan {
    pub offset: usize,
    pub len: usize,
    /// The misalignment of the bitmap in bytes, and of the output in positions.
    pub shift: usize,
    /// `None` is `count_ones`.
    pub output: Option<Output>,
}

#[derive(Clone, Copy)]
pub struct Output {
    /// 4 or 8.
    pub position_bytes: usize,
    /// Its length, from the count.
    pub capacity: fn(usize) -> usize,
}

impl Scan {
    pub fn job(self) -> &'static str {
        if self.output.is_some() { "positions_into" } else { "count_ones" }
    }
}

impl fmt::Display for Scan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = self.output.map(|output| format!(", u{}", 8 * output.position_bytes));
        f.pad(&format!("{}{}", self.job(), kind.unwrap_or_default()))
    }
}

/// A [`Scan`] and its buffers.
pub struct Scanning<'a> {
    processor: Processor<'a>,
    scan: Scan,
    ones: Ones<'a>,
    capacity: usize,
    bytes: usize,
    words: Buffer<'a>,
    positions: Buffer<'a>,
    count: Buffer<'a>,
    scratch: Buffer<'a>,
}

impl<'a> Scanning<'a> {
    pub fn new(processor: Processor<'a>, bytes: &'a [u8], scan: Scan) -> Result<Self> {
        let ones = Ones::new(bytes, scan.offset, scan.len);
        let (size, capacity) =
            scan.output.map_or((0, 0), |output| (output.position_bytes, (output.capacity)(ones.count())));
        Ok(Self {
            words: Buffer::holding(processor, bytes, scan.shift)?,
            positions: Buffer::unwritten(processor, capacity * size, scan.shift * size)?,
            count: Buffer::unwritten(processor, size_of::<u64>(), 0)?,
            scratch: Buffer::unwritten(
                processor,
                Kernels::positions_scratch_len(scan.len) * size_of::<u64>(),
                0,
            )?,
            bytes: bytes.len(),
            processor,
            scan,
            ones,
            capacity,
        })
    }

    fn position_bytes(&self) -> usize {
        self.scan.output.map_or(0, |output| output.position_bytes)
    }

    /// The bytes that the job must read, plus those that it must write.
    pub fn moved_bytes(&self) -> usize {
        self.bytes + self.capacity.min(self.ones.count()) * self.position_bytes()
    }

    /// Runs the job, and compares its result with the oracle's. Each bit is a case.
    pub fn check(&mut self) -> Result<Verdict> {
        self.start()?;
        let (size, right) = (self.position_bytes(), self.ones.count() as u64);
        let count = self.count.read(size_of::<u64>())?.map(bytemuck::pod_read_unaligned::<u64>);
        // The CPU may leave anything in an output that is too short.
        let is_specified =
            size > 0 && (self.capacity as u64 >= right || matches!(self.processor, Processor::Device(_)));
        let output = self.positions.read(self.capacity * size)?;
        Ok(count.and_then(|count| match output? {
            _ if count != right => Err(format!("expected a count of {right}, actual {count}")),
            _ if !is_specified => Ok(self.scan.len as u64),
            output => self.ones.compare(output, size).map(|()| self.scan.len as u64),
        }))
    }

    /// Runs or enqueues the job.
    pub fn start(&mut self) -> Result<()> {
        let (Scan { offset, len, .. }, size) = (self.scan, self.position_bytes());
        let Processor::Device(device) = self.processor else {
            let (bitmap, output) =
                (Bitmap::new(self.words.on_cpu(), offset, len)?, self.positions.on_cpu_mut());
            let count = match size {
                0 => Ok(bitmap.count_ones()),
                4 => bitmap.positions_into::<u32>(cast_slice_mut(output)),
                _ => bitmap.positions_into::<u64>(cast_slice_mut(output)),
            };
            let (Ok(count) | Err(bitrev::Error::OutputTooShort { needed: count, .. })) = count else {
                return Ok(count.map(drop)?);
            };
            self.count.on_cpu_mut().copy_from_slice(&(count as u64).to_ne_bytes());
            return Ok(());
        };
        let (kernels, stream, words) =
            (device.kernels()?, &device.stream, &self.words.on_device::<u8>(self.bytes));
        let (count, scratch) =
            (&mut self.count.on_device(1), &mut self.scratch.on_device(Kernels::positions_scratch_len(len)));
        macro_rules! positions {
            ($position:ty) => {{
                let output = &mut self.positions.on_device::<$position>(self.capacity);
                kernels.positions_into(stream, words, offset, len, output, count, scratch)
            }};
        }
        // SAFETY: freeing the buffers waits for the work on them.
        Ok(unsafe {
            match size {
                0 => kernels.count_ones(stream, words, offset, len, count),
                4 => positions!(u32),
                _ => positions!(u64),
            }
        }?)
    }
}
