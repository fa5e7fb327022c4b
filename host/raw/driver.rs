//! The driver's functions, with the signatures of `cuda.h`.

#![expect(non_snake_case, reason = "the names are the driver's")]

use std::ffi::{c_char, c_int, c_uint, c_void};

use crate::error::{Error, driver_error};

/// A context, module, function or stream.
pub type Handle = *mut c_void;

macro_rules! functions {
    ($($name:ident($($parameter:ident: $kind:ty),+);)+) => {
        #[derive(Debug)]
        pub struct Driver {
            $($name: unsafe extern "system" fn($($kind),+) -> u32,)+
        }

        impl Driver {
            /// cust has linked the driver, so these are the functions that the rest of the program calls.
            #[cfg(feature = "cust")]
            pub fn get() -> Result<&'static Self, Error> {
                unsafe extern "system" {
                    $(fn $name($($parameter: $kind),+) -> u32;)+
                }
                Ok(&Self { $($name),+ })
            }

            #[cfg(not(feature = "cust"))]
            pub fn get() -> Result<&'static Self, Error> {
                use std::sync::LazyLock;

                static DRIVER: LazyLock<Result<Driver, libloading::Error>> = LazyLock::new(|| {
                    let file = if cfg!(windows) { "nvcuda.dll" } else { "libcuda.so.1" };
                    // SAFETY: the library is made to be opened at run time, has these signatures, and is never
                    // closed.
                    unsafe {
                        let library = std::mem::ManuallyDrop::new(libloading::Library::new(file)?);
                        Ok(Driver { $($name: *library.get(stringify!($name))?),+ })
                    }
                });
                DRIVER.as_ref().map_err(|error| Error::NoDriver {
                    reason: std::error::Error::source(error).unwrap_or(error).to_string(),
                })
            }

            $(
                #[allow(clippy::too_many_arguments)]
                pub unsafe fn $name(&self, $($parameter: $kind),+) -> Result<(), Error> {
                    // SAFETY: the caller keeps the driver's rules for this function.
                    match unsafe { (self.$name)($($parameter),+) } {
                        0 => Ok(()),
                        code => Err(driver_error(stringify!($name), code)),
                    }
                }
            )+
        }
    };
}

functions! {
    cuCtxGetCurrent(context: *mut Handle);
    cuCtxGetDevice(device: *mut c_int);
    cuCtxPushCurrent_v2(context: Handle);
    cuCtxPopCurrent_v2(context: *mut Handle);
    cuDeviceGetAttribute(value: *mut c_int, attribute: c_uint, device: c_int);
    cuMemAlloc_v2(address: *mut u64, len: usize);
    cuMemFree_v2(address: u64);
    cuPointerGetAttributes(count: c_uint, attributes: *mut c_uint, values: *mut *mut c_void, address: u64);
    cuModuleLoadDataEx(module: *mut Handle, image: *const c_void, count: c_uint, options: *mut c_uint,
        values: *mut *mut c_void);
    cuModuleUnload(module: Handle);
    cuModuleGetFunction(function: *mut Handle, module: Handle, name: *const c_char);
    cuMemcpyDtoDAsync_v2(to: u64, from: u64, len: usize, stream: Handle);
    cuMemsetD8Async(address: u64, value: u8, len: usize, stream: Handle);
    cuLaunchKernel(function: Handle, grid_x: c_uint, grid_y: c_uint, grid_z: c_uint, block_x: c_uint,
        block_y: c_uint, block_z: c_uint, shared_bytes: c_uint, stream: Handle, parameters: *mut *mut c_void,
        extra: *mut *mut c_void);
}
