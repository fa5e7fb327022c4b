//! Bytes on either processor, at a chosen alignment.

use anyhow::Result;
use cust::memory::{
    AsyncCopyDestination, CopyDestination, DeviceBuffer, DeviceCopy, DevicePointer, DeviceSlice,
};

use crate::device::{Device, Processor};

/// CUDA aligns allocations to this.
const ALIGNMENT: usize = 256;
/// What a buffer holds until it is written. No count is made of these bytes.
pub const UNWRITTEN: u8 = 0xa5;

/// It starts `shift` bytes past an aligned address. On the device it ends where its allocation does, so that the
/// emulator or a sanitizer sees any access past it.
pub struct Buffer<'a> {
    /// The bytes, or for the device what was last read of them.
    host: Vec<u8>,
    host_start: usize,
    shift: usize,
    len: usize,
    device: Option<(&'a Device, DeviceBuffer<u8>)>,
}

impl<'a> Buffer<'a> {
    pub fn unwritten(processor: Processor<'a>, len: usize, shift: usize) -> Result<Self> {
        // Zeros, so that pages which are never used take no memory.
        let host = vec![0; ALIGNMENT + shift + len];
        let device = match processor {
            Processor::Cpu => None,
            // SAFETY: `erase` writes it.
            Processor::Device(device) => Some((device, unsafe { DeviceBuffer::uninitialized(shift + len) }?)),
        };
        let mut buffer = Self { host_start: host.as_ptr().align_offset(ALIGNMENT), host, shift, len, device };
        buffer.erase()?;
        Ok(buffer)
    }

    pub fn holding(processor: Processor<'a>, bytes: &[u8], shift: usize) -> Result<Self> {
        let mut buffer = Self::unwritten(processor, bytes.len(), shift)?;
        match buffer.device {
            None => buffer.on_cpu_mut().copy_from_slice(bytes),
            Some(_) => buffer.on_device::<u8>(bytes.len()).copy_from(bytes)?,
        }
        Ok(buffer)
    }

    pub fn erase(&mut self) -> Result<()> {
        match &mut self.device {
            None => self.host.fill(UNWRITTEN),
            Some((_, memory)) if memory.is_empty() => {}
            Some((_, memory)) => memory.set_8(UNWRITTEN)?,
        }
        Ok(())
    }

    /// Copies, or enqueues a copy of, the first `len` bytes of a buffer on the same processor.
    pub fn copy_from(&mut self, source: &Self, len: usize) -> Result<()> {
        match self.device {
            None => self.on_cpu_mut()[..len].copy_from_slice(&source.on_cpu()[..len]),
            // SAFETY: freeing device memory waits for the work on it.
            Some((device, _)) => unsafe {
                self.on_device::<u8>(len).async_copy_from(&source.on_device(len), &device.stream)?
            },
        }
        Ok(())
    }

    pub fn on_cpu(&self) -> &[u8] {
        &self.host[self.host_start + self.shift..][..self.len]
    }

    pub fn on_cpu_mut(&mut self) -> &mut [u8] {
        &mut self.host[self.host_start + self.shift..][..self.len]
    }

    /// Its first `len` elements. Empty, if the buffer is the CPU's.
    pub fn on_device<T: DeviceCopy>(&self, len: usize) -> DeviceSlice<T> {
        assert!(len * size_of::<T>() <= self.len);
        let (address, len) = self
            .device
            .as_ref()
            .map_or((0, 0), |(_, memory)| (memory.as_device_ptr().as_raw() + self.shift as u64, len));
        // SAFETY: the elements lie in the allocation.
        unsafe { DeviceSlice::from_raw_parts(DevicePointer::from_raw(address), len) }
    }

    /// Waits for all work, and gives the first `len` bytes; or says that something wrote before the start.
    pub fn read(&mut self, len: usize) -> Result<Result<&[u8], String>> {
        let bytes = &mut self.host[self.host_start..][..self.shift + len];
        if let Some((device, memory)) = &self.device {
            device.stream.synchronize()?;
            if !bytes.is_empty() {
                memory.index(..bytes.len()).copy_to(bytes)?;
            }
        }
        let (before, bytes) = bytes.split_at(self.shift);
        let is_clean = before.iter().all(|&byte| byte == UNWRITTEN);
        Ok(if is_clean { Ok(bytes) } else { Err("a write went before the start of the slice".to_owned()) })
    }
}
