//! The GPU, or the emulator in its place.

use anyhow::{Context as _, Result, anyhow};
use bitrev_abi::{Arguments, Kernel};
use bitrev_cuda::internals::{Module, driver_error};
use bitrev_cuda::{Error, Kernels, raw};
use bitrev_driver::{Failure, SelectError};
use cust::error::CudaError;
use cust::memory::{DeviceCopy, DeviceSlice};
use cust::prelude::{Context, Stream, StreamFlags};

/// A context, and the modules that have been loaded in it.
pub struct Device {
    pub name: String,
    pub is_emulator: bool,
    pub product: Option<Kernels>,
    /// The kernels that test the product.
    pub checks: Option<Module>,
    pub stream: Stream,
    // Last, so that it outlives the stream.
    _context: Context,
}

/// Where a job runs.
#[derive(Clone, Copy)]
pub enum Processor<'a> {
    Cpu,
    Device(&'a Device),
}

impl<'a> Processor<'a> {
    pub fn name(self) -> &'a str {
        match self {
            Self::Cpu => "CPU",
            Self::Device(device) => &device.name,
        }
    }
}

impl Device {
    pub fn open() -> Result<Self> {
        let backend = bitrev_driver::backend().map_err(|error| match error {
            SelectError::Refused(code) => anyhow!(driver_error("cuInit", code)),
            other => anyhow!(other),
        })?;
        let context = cust::quick_init()?;
        Ok(Self {
            name: cust::device::Device::get_device(0)?.name()?,
            is_emulator: backend == bitrev_driver::Backend::Emulator,
            product: None,
            checks: None,
            stream: Stream::new(StreamFlags::DEFAULT, None)?,
            _context: context,
        })
    }

    pub fn kernels(&self) -> Result<&Kernels> {
        self.product.as_ref().context("the product's kernels are not loaded")
    }

    pub fn raw_stream(&self) -> raw::Stream {
        raw::Stream::new(self.stream.as_inner().cast())
    }

    /// Enqueues one of the kernels that test the product.
    ///
    /// # Safety
    ///
    /// The arguments are as their type describes them, and the buffers outlive the work.
    pub unsafe fn launch<A: Arguments>(&self, kernel: Kernel<A>, arguments: A) -> Result<()> {
        let module = self.checks.as_ref().context("the conformance kernels are not loaded")?;
        // SAFETY: the caller's promise.
        Ok(unsafe { module.launch(self.raw_stream(), kernel, arguments) }?)
    }
}

/// A slice as a kernel's argument, of whichever element type the kernel has.
pub fn pointer<T: DeviceCopy, U>(slice: &DeviceSlice<T>) -> *mut U {
    slice.as_device_ptr().as_raw() as _
}

/// Whether a kernel did something wrong.
pub fn is_kernel_fault(error: &anyhow::Error) -> bool {
    let code = match (error.downcast_ref::<CudaError>(), error.downcast_ref()) {
        (Some(&error), _) => error as u32,
        (_, Some(&Error::Driver { code, .. })) => code,
        _ => return false,
    };
    // An illegal address, a timeout, and the statuses from a stack error to a trap.
    matches!(code, 700 | 702 | 714..=719)
}

/// An error in words. cust's may have lost its cause and can panic when shown, so the driver's takes its place.
pub fn explain(error: &anyhow::Error) -> String {
    if let Some(fault) = bitrev_driver::fault() {
        return fault.to_string();
    }
    match (error.downcast_ref::<CudaError>(), bitrev_driver::take_failure()) {
        (None, _) => format!("{error:#}"),
        (Some(_), Some(Failure { call, code })) => driver_error(call, code).to_string(),
        (Some(&error), None) => Error::from(error).to_string(),
    }
}
