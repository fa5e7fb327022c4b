//! Runs a [`Map`] on either processor.

use anyhow::{Context, Result, bail};
use bitrev_abi::Kernel;
use bitrev_abi::each::{self, Each};
use bitrev_cuda::Batch;
use bytemuck::{cast_slice, cast_slice_mut};
use cust::memory::DeviceSlice;

use super::buffer::Buffer;
use super::{Map, Method, Verdict, expected, kernels};
use crate::device::{Device, Processor, pointer};

/// Evaluates an expression with `$alias` as the listed type that has `$bytes` bytes.
macro_rules! by_size {
    ($bytes:expr, $alias:ident in [$($element:ty),+] => $body:expr) => {
        match $bytes {
            $(bytes if bytes == size_of::<$element>() => {
                type $alias = $element;
                $body
            })+
            bytes => bail!("the command has no element of {bytes} bytes"),
        }
    };
    ($bytes:expr, word $alias:ident => $body:expr) => {
        by_size!($bytes, $alias in [u8, u16, u32, u64, u128] => $body)
    };
    ($bytes:expr, element $alias:ident => $body:expr) => {
        by_size!($bytes, $alias in [u8, u16, [u8; 3], u32, u64, [u32; 3], u128, [u32; 5], [u64; 3], [u128; 2],
            [u64; 5], [u128; 3], [u128; 16]] => $body)
    };
}

/// How a job is started.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Route {
    /// Through the API.
    Api,
    /// Through a public entry point, which must be right in any launch shape.
    EntryPoint { grid: [u32; 3], block: [u32; 3] },
    /// Not by the product: the permutation with one swap per element.
    Naive,
    /// Not by the product: the permutation as a user writes it with `Tiles`.
    Tiles,
}

/// An input, and room for the result of any [`Map`] on the start of it.
pub struct Mapping<'a> {
    processor: Processor<'a>,
    input: &'a [u8],
    source: Buffer<'a>,
    /// A job that is in place works on this alone.
    destination: Buffer<'a>,
}

impl<'a> Mapping<'a> {
    /// `shifts` are the misalignments of the source and the destination, in bytes.
    pub fn new(processor: Processor<'a>, input: &'a [u8], shifts: [usize; 2]) -> Result<Self> {
        let source = Buffer::holding(processor, input, shifts[0])?;
        let destination = Buffer::unwritten(processor, input.len(), shifts[1])?;
        Ok(Self { processor, input, source, destination })
    }

    /// Runs the job afresh, and compares its result with the oracle's.
    pub fn check(&mut self, map: Map, route: Route) -> Result<Verdict> {
        if map.into {
            self.destination.erase()?
        } else {
            self.copy(map.bytes())?
        }
        self.start(map, route)?;
        let actual = self.destination.read(map.bytes())?;
        Ok(actual.and_then(|actual| expected::compare(map, &self.input[..map.bytes()], actual)))
    }

    /// Runs or enqueues a plain copy.
    pub fn copy(&mut self, bytes: usize) -> Result<()> {
        self.destination.copy_from(&self.source, bytes)
    }

    /// Runs or enqueues the job.
    pub fn start(&mut self, map: Map, route: Route) -> Result<()> {
        match (self.processor, route) {
            (_, Route::Naive) => self.naive_permute(map),
            (Processor::Cpu, _) => self.on_cpu(map),
            (Processor::Device(device), Route::Api) => self.on_device(device, map),
            (Processor::Device(device), Route::Tiles) => {
                let [from, to] = self.ends(map);
                // SAFETY: the length is a power of two, and freeing the buffers waits for the work.
                unsafe { kernels::with_tiles(device, map, &from, &to) }
            }
            (Processor::Device(device), Route::EntryPoint { grid, block }) => {
                self.by_name(device, map, grid, block)
            }
        }
    }

    fn on_cpu(&mut self, map: Map) -> Result<()> {
        let (from, to) =
            (&self.source.on_cpu()[..map.bytes()], &mut self.destination.on_cpu_mut()[..map.bytes()]);
        macro_rules! call {
            ($kind:ident $function:ident($($argument:expr),+)) => {
                by_size!(map.element_bytes, $kind T => bitrev::$function::<T>($($argument),+))
            };
        }
        match (map.method, map.into) {
            (Method::Brev, false) => call!(word brev_each(cast_slice_mut(to))),
            (Method::Brev, true) => call!(word brev_each_into(cast_slice(from), cast_slice_mut(to)))?,
            (Method::Ctz, false) => call!(word ctz_each(cast_slice_mut(to))),
            (Method::Ctz, true) => call!(word ctz_each_into(cast_slice(from), cast_slice_mut(to)))?,
            (Method::Permute, false) => call!(element permute(cast_slice_mut(to)))?,
            (Method::Permute, true) => call!(element permute_into(cast_slice(from), cast_slice_mut(to)))?,
            (Method::Rows { width }, false) => call!(element permute_rows(cast_slice_mut(to), width))?,
            (Method::Chunks { len }, false) => call!(element permute_chunks(cast_slice_mut(to), len))?,
            _ => bail!("the CPU has no {}", map.function()),
        }
        Ok(())
    }

    fn on_device(&self, device: &Device, map: Map) -> Result<()> {
        let (kernels, stream) = (device.kernels()?, &device.stream);
        macro_rules! call {
            ($kind:ident $in_place:ident $($into:ident)? ($($size:expr),*)) => {
                by_size!(map.element_bytes, $kind T => {
                    let (from, mut to) = (self.source.on_device::<T>(map.len), self.destination.on_device::<T>(map.len));
                    // SAFETY: freeing the buffers waits for the work on them.
                    unsafe { call!(@form from, to, $in_place $($into)? ($($size),*))? }
                })
            };
            (@form $from:ident, $to:ident, $in_place:ident $into:ident ($($size:expr),*)) => {
                if map.into {
                    kernels.$into(stream, &$from, &mut $to, $($size),*)
                } else {
                    kernels.$in_place(stream, &mut $to, $($size),*)
                }
            };
            (@form $from:ident, $to:ident, $in_place:ident ($($size:expr),*)) => {{
                let _ = $from;
                kernels.$in_place(stream, &mut $to, $($size),*)
            }};
        }
        match map.method {
            Method::Brev => call!(word brev_each brev_each_into()),
            Method::Ctz => call!(word ctz_each ctz_each_into()),
            Method::Permute => call!(element permute permute_into()),
            Method::Rows { width } => call!(element permute_rows permute_rows_into(width)),
            Method::Chunks { len } => call!(element permute_chunks permute_chunks_into(len)),
            Method::Strided { len, stride } => call!(element permute_strided(len, stride)),
            Method::Padded { len, source_len, width } => by_size!(map.element_bytes, element T => {
                let batch = Batch::new(len).source_len(source_len).width(width).count(map.len / (len * width));
                let from = self.source.on_device::<T>(map.len / len * source_len);
                // SAFETY: freeing the buffers waits for the work on them.
                unsafe { kernels.permute_batch(stream, &from, &mut self.destination.on_device(map.len), batch)? }
            }),
        }
        Ok(())
    }

    /// What the job reads and what it writes, on the device.
    fn ends(&self, map: Map) -> [DeviceSlice<u8>; 2] {
        [if map.into { &self.source } else { &self.destination }, &self.destination]
            .map(|buffer| buffer.on_device(map.bytes()))
    }

    /// By its public name, as a program in another language would.
    fn by_name(&self, device: &Device, map: Map, grid: [u32; 3], block: [u32; 3]) -> Result<()> {
        let name = format!("bitrev_{}_u{}", map.job(), 8 * map.element_bytes);
        let name =
            each::NAMES.iter().find(|&&public| public == name).context("no such public entry point")?;
        let [source, destination] = self.ends(map).map(|slice| pointer::<u8, u8>(&slice));
        let (module, each) = (
            bitrev_cuda::internals::module(device.kernels()?),
            Each { source, destination, len: map.len as u64 },
        );
        // SAFETY: every width has these parameters, and freeing the buffers waits for the work on them.
        Ok(unsafe { module.launch_in(device.raw_stream(), Kernel::named(name), each, grid, block) }?)
    }

    fn naive_permute(&mut self, map: Map) -> Result<()> {
        let Processor::Device(device) = self.processor else {
            let shift = usize::BITS - map.len.ilog2();
            let pairs = (0..map.len).map(|index| (index, index.reverse_bits() >> shift));
            by_size!(map.element_bytes, T in [u32, u64, u128, [u128; 2]] => {
                let data: &mut [T] = cast_slice_mut(&mut self.destination.on_cpu_mut()[..map.bytes()]);
                pairs.filter(|(low, high)| low < high).for_each(|(low, high)| data.swap(low, high));
            });
            return Ok(());
        };
        // SAFETY: the length is a power of two above a block's threads, and freeing the buffer waits for the work.
        unsafe { kernels::naive(device, map, &self.destination.on_device(map.bytes())) }
    }
}
