//! Loads a module, and launches its kernels as their contracts say.

use std::collections::BTreeMap;
use std::ffi::{CStr, CString, c_uint};
use std::{array, ptr};

use bitrev_abi::{Arguments, Geometry, Kernel};

use super::Stream;
use super::context::{self, Witness};
use super::driver::{Driver, Handle};
use super::span::{Span, Transfer};
use crate::error::{Error, driver_error};

const JIT_ERROR_LOG_BUFFER: c_uint = 5;
const JIT_ERROR_LOG_BUFFER_SIZE: c_uint = 6;
const NOT_FOUND: u32 = 500;
const CONTEXT_IS_DESTROYED: u32 = 709;
const OLDEST_ARCHITECTURE: u32 = 75;
const MAX_PARAMETERS: usize = 5;

/// A module in the context that was current when it was loaded. Its methods work on any thread.
#[derive(Debug)]
pub struct Module {
    driver: &'static Driver,
    handle: Handle,
    pub(super) context: Witness,
    functions: BTreeMap<&'static str, Handle>,
}

// SAFETY: the driver's handles may be used from any thread.
unsafe impl Send for Module {}
// SAFETY: as above.
unsafe impl Sync for Module {}

impl Module {
    /// Compiles and loads PTX. Like the driver, it reads up to the first NUL.
    pub fn load(ptx: &str) -> Result<Self, Error> {
        let (driver, image) = (Driver::get()?, [ptx.as_bytes(), &[0]].concat());
        let (mut handle, mut said) = (ptr::null_mut(), [0_u8; 2048]);
        let mut options = [JIT_ERROR_LOG_BUFFER, JIT_ERROR_LOG_BUFFER_SIZE];
        let mut values = [said.as_mut_ptr().cast(), ptr::without_provenance_mut(said.len())];
        let (image, options, values) = (image.as_ptr().cast(), options.as_mut_ptr(), values.as_mut_ptr());
        // SAFETY: the image is terminated, and the options describe the log.
        match unsafe { driver.cuModuleLoadDataEx(&mut handle, image, 2, options, values) } {
            Err(Error::Driver { call, code, .. }) => {
                let said = CStr::from_bytes_until_nul(&said).unwrap_or_default().to_string_lossy();
                // The driver gives one code for a GPU that is too old and for text that is not PTX.
                let too_old = context::architecture(driver)
                    .ok()
                    .filter(|&found| found < OLDEST_ARCHITECTURE)
                    .map(|found| {
                        format!(
                            "this GPU is sm_{found}, and the kernels need sm_{OLDEST_ARCHITECTURE} or later\n"
                        )
                    });
                Err(Error::Driver {
                    call,
                    code,
                    log: (too_old.unwrap_or_default() + &said).trim().to_owned(),
                })
            }
            loaded => {
                // SAFETY: the module's context is still current.
                let unload = |_: &Error| _ = unsafe { driver.cuModuleUnload(handle) };
                let context = loaded.and_then(|()| Witness::of_current(driver).inspect_err(unload))?;
                Ok(Self { driver, handle, context, functions: BTreeMap::new() })
            }
        }
    }

    /// Makes a kernel ready to launch. This is not left to the launch, because under lazy loading it may
    /// allocate and synchronise.
    pub fn look_up(&mut self, name: &'static str) -> Result<(), Error> {
        let (mut function, c_name) = (ptr::null_mut(), CString::new(name).map_err(|_| missing(name))?);
        if !self.context.is_alive() {
            return Err(driver_error("cuModuleGetFunction", CONTEXT_IS_DESTROYED));
        }
        // SAFETY: the module lives as long as its context, and the name is terminated.
        match unsafe {
            self.context
                .within(|| self.driver.cuModuleGetFunction(&mut function, self.handle, c_name.as_ptr()))
        } {
            Err(Error::Driver { code: NOT_FOUND, .. }) => Err(missing(name)),
            found => found.map(|()| _ = self.functions.insert(name, function)),
        }
    }

    /// Enqueues a kernel that has been looked up, unless it has nothing to do.
    ///
    /// # Safety
    ///
    /// The context is alive, the arguments are as their type describes them, and the buffers outlive the work.
    pub unsafe fn launch<A: Arguments>(
        &self,
        stream: Stream,
        kernel: Kernel<A>,
        arguments: A,
    ) -> Result<(), Error> {
        let Geometry { blocks, threads, .. } = arguments.geometry();
        // The driver refuses a grid past 2^31 blocks, which would take terabytes of data.
        match blocks.try_into().unwrap_or(u32::MAX) {
            0 => Ok(()),
            // SAFETY: the caller's promise.
            blocks => unsafe { self.launch_in(stream, kernel, arguments, [blocks, 1, 1], [threads, 1, 1]) },
        }
    }

    /// Like `launch`, in the given grid and block.
    ///
    /// # Safety
    ///
    /// As for `launch`, and the kernel takes that shape.
    pub unsafe fn launch_in<A: Arguments>(
        &self,
        Stream(stream): Stream,
        kernel: Kernel<A>,
        mut arguments: A,
        [columns, rows, layers]: [u32; 3],
        [width, height, depth]: [u32; 3],
    ) -> Result<(), Error> {
        const { assert!(A::PARAMETERS.len() <= MAX_PARAMETERS) };
        let function = *self.functions.get(kernel.name).ok_or_else(|| missing(kernel.name))?;
        let shared = arguments.geometry().shared_bytes;
        let start: Handle = (&raw mut arguments).cast();
        let mut parameters: [_; MAX_PARAMETERS] = array::from_fn(|index| {
            A::PARAMETERS.get(index).map_or(ptr::null_mut(), |&offset| start.wrapping_byte_add(offset))
        });
        let (driver, parameters, extra) = (self.driver, parameters.as_mut_ptr(), ptr::null_mut());
        // SAFETY: the caller's promise.
        let mut launched = unsafe {
            self.context.within(|| {
                driver.cuLaunchKernel(
                    function, columns, rows, layers, width, height, depth, shared, stream, parameters, extra,
                )
            })
        };
        if let Err(Error::Driver { call: "cuLaunchKernel", log, .. }) = &mut launched {
            *log = format!(
                "the launch was of `{}`, in {columns}x{rows}x{layers} blocks of {width}x{height}x{depth} threads",
                kernel.name
            );
        }
        launched
    }

    /// Enqueues the zeroing of memory that outlives the work.
    pub(super) unsafe fn zero(&self, Stream(stream): Stream, span: Span) -> Result<(), Error> {
        // SAFETY: the caller's promise.
        unsafe {
            self.context.within(|| self.driver.cuMemsetD8Async(span.address, 0, span.bytes as usize, stream))
        }
    }

    /// Enqueues a copy between buffers that outlive the work.
    pub(super) unsafe fn copy(&self, Stream(stream): Stream, transfer: Transfer) -> Result<(), Error> {
        let Transfer { source, destination, bytes } = transfer;
        // SAFETY: the caller's promise.
        unsafe {
            self.context
                .within(|| self.driver.cuMemcpyDtoDAsync_v2(destination, source, bytes as usize, stream))
        }
    }
}

fn missing(name: &str) -> Error {
    Error::MissingKernel { name: name.to_owned() }
}

impl Drop for Module {
    fn drop(&mut self) {
        if self.context.is_alive() {
            // SAFETY: the module is not used again.
            let _ = unsafe { self.context.within(|| self.driver.cuModuleUnload(self.handle)) };
        }
    }
}
