//! The GPU, or the emulator in its place.

use anyhow::{Result, anyhow};
use bitrev_cuda::Kernels;
use bitrev_cuda::internals::{Module, driver_error, from_module, module};
use bitrev_driver::{Backend, Failure, SelectError};
use cust::error::CudaError;
use cust::memory::{DeviceCopy, DeviceSlice};
use cust::prelude::{Context, Stream, StreamFlags};

const THREADS: u32 = 128;

/// A context with the kernels loaded. Fields drop in order, so the context is last.
pub struct Device {
    pub name: String,
    pub is_emulator: bool,
    pub kernels: Kernels,
    pub stream: Stream,
    _context: Context,
}

impl Device {
    pub fn open(ptx: &str) -> Result<Self> {
        let backend = bitrev_driver::backend().map_err(|error| match error {
            SelectError::Refused(code) => anyhow!(driver_error("cuInit", code)),
            other => anyhow!(other),
        })?;
        let context = cust::quick_init()?;
        Ok(Self {
            name: cust::device::Device::get_device(0)?.name()?,
            is_emulator: backend == Backend::Emulator,
            kernels: from_module(Module::load(ptx)?)?,
            stream: Stream::new(StreamFlags::DEFAULT, None)?,
            _context: context,
        })
    }

    /// Enqueues a private kernel with at least `threads` threads.
    ///
    /// # Safety
    ///
    /// The arguments are what the kernel needs, and its buffers outlive the work.
    pub unsafe fn launch<const N: usize>(
        &self,
        name: &str,
        threads: usize,
        arguments: [u64; N],
    ) -> Result<()> {
        let block = THREADS.min(threads.try_into().unwrap_or(THREADS));
        let blocks = threads.div_ceil(block as usize) as u64;
        // SAFETY: the caller's promise.
        Ok(unsafe { module(&self.kernels).function(name)?.launch(&self.stream, blocks, block, arguments) }?)
    }
}

/// A slice as a kernel argument.
pub fn address<T: DeviceCopy>(slice: &DeviceSlice<T>) -> u64 {
    slice.as_device_ptr().as_raw()
}

/// Replaces an error of cust's, which may have lost its cause and can panic when shown, with the driver's
/// own.
pub fn explain(error: anyhow::Error) -> anyhow::Error {
    if let Some(fault) = bitrev_driver::fault() {
        return anyhow!(fault);
    }
    match (error.downcast_ref::<CudaError>(), bitrev_driver::take_failure()) {
        (None, _) => error,
        (Some(_), Some(Failure { call, code })) => anyhow!(driver_error(call, code)),
        (Some(error), None) => anyhow!("cust gave {error:?}"),
    }
}
