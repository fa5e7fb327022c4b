//! Runs a job on a bitmap, on either processor.

use std::fmt;

use anyhow::{Result, bail};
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
    /// The misalignment of the bitmap and of a filter's buffers in bytes, and of positions in elements.
    pub shift: usize,
    pub output: Output,
    /// The output's length, from the count.
    pub capacity: fn(usize) -> usize,
}

/// What is written for each set bit.
#[derive(Clone, Copy, PartialEq)]
pub enum Output {
    Nothing,
    /// Of 4 or 8 bytes.
    Positions(usize),
    /// Of that many bytes.
    Values(usize),
}

impl Output {
    pub fn element_bytes(self) -> usize {
        match self {
            Self::Nothing => 0,
            Self::Positions(bytes) | Self::Values(bytes) => bytes,
        }
    }
}

impl Scan {
    /// Aligned, and with an output that is just long enough.
    pub fn plain(offset: usize, len: usize, output: Output) -> Self {
        Self { offset, len, shift: 0, output, capacity: |count| count }
    }

    pub fn job(self) -> &'static str {
        match self.output {
            Output::Nothing => "count_ones",
            Output::Positions(_) => "positions_into",
            Output::Values(_) => "filter_into",
        }
    }

    /// The size of the values that it takes.
    pub fn value_bytes(self) -> usize {
        if let Output::Values(bytes) = self.output { bytes * self.len } else { 0 }
    }

    pub fn runs_on_cpu(self) -> bool {
        !matches!(self.output, Output::Values(_))
    }
}

impl fmt::Display for Scan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = match self.output {
            Output::Nothing => String::new(),
            Output::Positions(bytes) => format!(", u{}", 8 * bytes),
            Output::Values(bytes) => format!(", {bytes}-byte elements"),
        };
        f.pad(&format!("{}{kind}", self.job()))
    }
}

/// A [`Scan`] and its buffers.
pub struct Scanning<'a> {
    processor: Processor<'a>,
    scan: Scan,
    ones: Ones<'a>,
    capacity: usize,
    bytes: usize,
    given_values: &'a [u8],
    words: Buffer<'a>,
    values: Buffer<'a>,
    output: Buffer<'a>,
    count: Buffer<'a>,
    scratch: Buffer<'a>,
}

impl<'a> Scanning<'a> {
    /// A filter takes the start of `values`.
    pub fn new(processor: Processor<'a>, bytes: &'a [u8], values: &'a [u8], scan: Scan) -> Result<Self> {
        let (ones, size) = (Ones::new(bytes, scan.offset, scan.len), scan.output.element_bytes());
        let (capacity, given_values) = ((scan.capacity)(ones.count()), &values[..scan.value_bytes()]);
        let output_shift = if let Output::Values(_) = scan.output { scan.shift } else { scan.shift * size };
        let scratch_bytes = Kernels::positions_scratch_len(scan.len) * size_of::<u64>();
        Ok(Self {
            words: Buffer::holding(processor, bytes, scan.shift)?,
            values: Buffer::holding(processor, given_values, scan.shift)?,
            output: Buffer::unwritten(processor, capacity * size, output_shift)?,
            count: Buffer::unwritten(processor, size_of::<u64>(), 0)?,
            scratch: Buffer::unwritten(processor, scratch_bytes, 0)?,
            bytes: bytes.len(),
            processor,
            scan,
            ones,
            capacity,
            given_values,
        })
    }

    /// The bytes that the job must read, plus those that it must write.
    pub fn moved_bytes(&self) -> usize {
        let written = self.capacity.min(self.ones.count()) * self.scan.output.element_bytes();
        self.bytes + if self.given_values.is_empty() { written } else { 2 * written }
    }

    /// Runs the job, and compares its result with the oracle's. Each bit is a case.
    pub fn check(&mut self) -> Result<Verdict> {
        self.start()?;
        let (size, right) = (self.scan.output.element_bytes(), self.ones.count() as u64);
        let count = self.count.read(size_of::<u64>())?.map(bytemuck::pod_read_unaligned::<u64>);
        // The CPU may leave anything in an output that is too short.
        let is_specified =
            size > 0 && (self.capacity as u64 >= right || matches!(self.processor, Processor::Device(_)));
        let output = self.output.read(self.capacity * size)?;
        let checked = count.and_then(|count| match (output?, self.scan.output) {
            _ if count != right => Err(format!("expected a count of {right}, actual {count}")),
            _ if !is_specified => Ok(()),
            (output, Output::Values(_)) => self.ones.compare_values(output, size, self.given_values),
            (output, _) => self.ones.compare_positions(output, size),
        });
        Ok(checked.map(|()| self.scan.len as u64))
    }

    /// Runs or enqueues the job.
    pub fn start(&mut self) -> Result<()> {
        let Scan { offset, len, output: kind, .. } = self.scan;
        let Processor::Device(device) = self.processor else {
            let (bitmap, output) = (Bitmap::new(self.words.on_cpu(), offset, len)?, self.output.on_cpu_mut());
            let count = match kind {
                Output::Nothing => Ok(bitmap.count_ones()),
                Output::Positions(4) => bitmap.positions_into::<u32>(cast_slice_mut(output)),
                Output::Positions(_) => bitmap.positions_into::<u64>(cast_slice_mut(output)),
                Output::Values(_) => bail!("the CPU has no {}", self.scan.job()),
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
                let output = &mut self.output.on_device::<$position>(self.capacity);
                kernels.positions_into(stream, words, offset, len, output, count, scratch)
            }};
        }
        macro_rules! filter {
            ($bytes:ident in $($size:literal)+) => {
                match $bytes {
                    $($size => {
                        let (values, output) = (&self.values.on_device(len), &mut self.output.on_device(self.capacity));
                        kernels.filter_into::<u8, [u8; $size]>(stream, words, offset, values, output, count, scratch)
                    })+
                    _ => bail!("the command filters no element of {} bytes", $bytes),
                }
            };
        }
        // SAFETY: freeing the buffers waits for the work on them.
        Ok(unsafe {
            match kind {
                Output::Nothing => kernels.count_ones(stream, words, offset, len, count),
                Output::Positions(4) => positions!(u32),
                Output::Positions(_) => positions!(u64),
                Output::Values(bytes) => filter!(bytes in 1 2 4 8 16 32 48),
            }
        }?)
    }
}
