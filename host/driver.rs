//! The driver calls whose raw status matters. cust turns the errors that new users meet into `UnknownError`.

use std::ffi::{CStr, CString, c_char, c_uint, c_void};
use std::ptr;

use cust::stream::Stream;

use crate::error::{Error, driver_error};
use crate::span::Span;

type Handle = *mut c_void;

const JIT_ERROR_LOG_BUFFER: c_uint = 5;
const JIT_ERROR_LOG_BUFFER_SIZE: c_uint = 6;
const NOT_FOUND: u32 = 500;

// cust links the library. These are declared here because its git version has no `sys` module.
unsafe extern "C" {
    fn cuModuleLoadDataEx(
        module: *mut Handle,
        image: *const c_void,
        count: c_uint,
        options: *mut c_uint,
        values: *mut *mut c_void,
    ) -> u32;
    fn cuModuleUnload(module: Handle) -> u32;
    fn cuModuleGetFunction(function: *mut Handle, module: Handle, name: *const c_char) -> u32;
    fn cuMemsetD8Async(address: u64, value: u8, len: usize, stream: Handle) -> u32;
    fn cuLaunchKernel(
        function: Handle,
        grid_x: c_uint,
        grid_y: c_uint,
        grid_z: c_uint,
        block_x: c_uint,
        block_y: c_uint,
        block_z: c_uint,
        shared_bytes: c_uint,
        stream: Handle,
        parameters: *mut *mut c_void,
        extra: *mut *mut c_void,
    ) -> u32;
}

fn status(call: &'static str, code: u32) -> Result<(), Error> {
    if code == 0 { Ok(()) } else { Err(driver_error(call, code)) }
}

/// A module in the context that was current when it was loaded.
#[derive(Debug)]
pub struct Module(Handle);

/// An entry point, valid while its module is.
#[derive(Clone, Copy, Debug)]
pub struct Function(Handle);

// SAFETY: the driver's handles may be used from any thread.
unsafe impl Send for Module {}
// SAFETY: as above.
unsafe impl Sync for Module {}
// SAFETY: as above.
unsafe impl Send for Function {}
// SAFETY: as above.
unsafe impl Sync for Function {}

impl Module {
    /// Compiles and loads PTX. Like the driver, it reads up to the first NUL.
    pub fn load(ptx: &str) -> Result<Self, Error> {
        let image = [ptx.as_bytes(), &[0]].concat();
        let (mut module, mut log) = (ptr::null_mut(), [0_u8; 2048]);
        let mut options = [JIT_ERROR_LOG_BUFFER, JIT_ERROR_LOG_BUFFER_SIZE];
        let mut values = [log.as_mut_ptr().cast(), ptr::without_provenance_mut(log.len())];
        // SAFETY: the image is terminated, and the options describe the log.
        let code = unsafe {
            cuModuleLoadDataEx(
                &mut module,
                image.as_ptr().cast(),
                2,
                options.as_mut_ptr(),
                values.as_mut_ptr(),
            )
        };
        if code != 0 {
            let log =
                CStr::from_bytes_until_nul(&log).unwrap_or_default().to_string_lossy().trim().to_owned();
            return Err(Error::Driver { call: "cuModuleLoadDataEx", code, log });
        }
        Ok(Self(module))
    }

    /// The entry point called `name`.
    pub fn function(&self, name: &str) -> Result<Function, Error> {
        let missing = || Error::MissingKernel { name: name.to_owned() };
        let (mut function, c_name) = (ptr::null_mut(), CString::new(name).map_err(|_| missing())?);
        // SAFETY: the module is loaded and the name is terminated.
        match unsafe { cuModuleGetFunction(&mut function, self.0, c_name.as_ptr()) } {
            NOT_FOUND => Err(missing()),
            code => status("cuModuleGetFunction", code).map(|()| Function(function)),
        }
    }
}

impl Drop for Module {
    fn drop(&mut self) {
        // SAFETY: the module is not used again. If its context has gone, the call only fails.
        unsafe { cuModuleUnload(self.0) };
    }
}

impl Function {
    /// Enqueues a one-dimensional launch. A parameter of 32 bits is the low half of its argument, since every
    /// CUDA host is little-endian.
    ///
    /// # Safety
    ///
    /// The module is loaded, the arguments are what the kernel needs, and its buffers outlive the work.
    pub unsafe fn launch<const N: usize>(
        self,
        stream: &Stream,
        blocks: u64,
        threads: u32,
        mut arguments: [u64; N],
    ) -> Result<(), Error> {
        let mut parameters = arguments.each_mut().map(|argument| ptr::from_mut(argument).cast());
        // The driver refuses a grid past 2^31 blocks, which would take terabytes of data.
        let blocks = blocks.try_into().unwrap_or(u32::MAX);
        let stream = stream.as_inner().cast();
        // SAFETY: the caller's promise.
        let code = unsafe {
            cuLaunchKernel(
                self.0,
                blocks,
                1,
                1,
                threads,
                1,
                1,
                0,
                stream,
                parameters.as_mut_ptr(),
                ptr::null_mut(),
            )
        };
        status("cuLaunchKernel", code)
    }
}

/// Enqueues the zeroing of memory that outlives the work.
pub unsafe fn zero(stream: &Stream, span: Span) -> Result<(), Error> {
    // SAFETY: the caller's promise.
    status("cuMemsetD8Async", unsafe {
        cuMemsetD8Async(span.address, 0, span.bytes as usize, stream.as_inner().cast())
    })
}
