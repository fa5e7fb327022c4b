//! The GPU, or the emulator in its place.

use anyhow::{Result, anyhow};
use bitrev_abi::{Arguments, Kernel};
use bitrev_check_kernels::{baseline, conformance};
use bitrev_cuda::internals::{Module, driver_error, from_module};
use bitrev_cuda::{Kernels, raw};
use bitrev_driver::{Backend, Failure, SelectError};
use cust::error::CudaError;
use cust::memory::{DeviceCopy, DeviceSlice};
use cust::prelude::{Context, Stream, StreamFlags};

/// A context with the kernels loaded. Fields drop in order, so the context is last.
pub struct Device {
    pub name: String,
    pub is_emulator: bool,
    pub kernels: Kernels,
    checks: Module,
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
        let mut checks =
            Module::load(if ptx.contains(".entry check_") { ptx } else { bitrev_check_kernels::PTX })?;
        conformance::NAMES.iter().chain(baseline::NAMES).try_for_each(|name| checks.look_up(name))?;
        Ok(Self {
            checks,
            name: cust::device::Device::get_device(0)?.name()?,
            is_emulator: backend == Backend::Emulator,
            kernels: from_module(Module::load(ptx)?)?,
            stream: Stream::new(StreamFlags::DEFAULT, None)?,
            _context: context,
        })
    }

    /// Enqueues one of the kernels that test the product.
    ///
    /// # Safety
    ///
    /// The arguments are as their type describes them, and the buffers outlive the work.
    pub unsafe fn launch<A: Arguments>(&self, kernel: Kernel<A>, arguments: A) -> Result<()> {
        // SAFETY: the caller's promise.
        Ok(unsafe { self.checks.launch(raw::Stream::new(self.stream.as_inner().cast()), kernel, arguments) }?)
    }
}

/// A slice as a kernel's argument, of whichever element type the kernel has.
pub fn pointer<T: DeviceCopy, U>(slice: &DeviceSlice<T>) -> *mut U {
    slice.as_device_ptr().as_raw() as _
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
