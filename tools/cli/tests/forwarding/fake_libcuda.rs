//! A `libcuda.so.1` for tests. It prints each call, fails where `FAKE_FAILURE=SYMBOL:STATUS` says, and
//! otherwise does just enough to keep a program going. Its kernels do nothing. It shares no declaration with
//! the shim.

#![allow(non_snake_case)]

use std::{env, ptr};

unsafe extern "C" {
    fn calloc(count: usize, size: usize) -> u64;
    fn free(address: u64);
}

unsafe fn put<T>(address: u64, value: T) {
    unsafe { (address as *mut T).write(value) }
}

unsafe fn copy(to: u64, from: u64, len: u64) {
    unsafe { ptr::copy(from as *const u8, to as *mut u8, len as usize) }
}

macro_rules! symbols {
    ($($(#[$attribute:meta])* $name:ident($($parameter:ident: $kind:ty),*) $($effect:block)?)+) => {$(
        $(#[$attribute])*
        #[unsafe(no_mangle)]
        #[allow(unused_unsafe)]
        unsafe extern "C" fn $name($($parameter: $kind),*) -> u32 {
            let failure = env::var("FAKE_FAILURE").unwrap_or_default();
            let code = failure.strip_prefix(concat!(stringify!($name), ":"));
            let status = code.map_or(0, |code| code.parse().unwrap());
            if env::var_os("FAKE_ECHO").is_some() {
                // The arguments are not real pointers then.
                println!("got {} {:?}", stringify!($name), &[$(u64::from($parameter)),*] as &[u64]);
                return if stringify!($name) == "cuInit" { 0 } else { 1 };
            }
            $(if status == 0 { unsafe { $effect } })?
            status
        }
    )+};
}

symbols! {
    cuInit(flags: u32)
    cuGetErrorString(status: u32, text: u64) { put(text, c"fake error".as_ptr()) }
    cuDeviceGet(device: u64, ordinal: u32) { put(device, ordinal) }
    cuDeviceGetName(name: u64, capacity: u32, device: u32) { put(name, *b"fake\0") }
    cuDeviceGetAttribute(value: u64, attribute: u32, device: u32) {
        put(value, if attribute == 75 && env::var_os("FAKE_OLD_GPU").is_some() { 6 } else { 8_u32 })
    }
    cuDevicePrimaryCtxRetain(context: u64, device: u32) { put(context, 1_u64) }
    cuDevicePrimaryCtxRelease_v2(device: u32)
    cuDevicePrimaryCtxSetFlags_v2(device: u32, flags: u32)
    cuCtxCreate_v2(context: u64, flags: u32, device: u32)
    cuCtxDestroy_v2(context: u64)
    cuCtxGetCurrent(context: u64)
    cuCtxSetCurrent(context: u64)
    cuCtxPushCurrent_v2(context: u64)
    cuCtxPopCurrent_v2(context: u64)
    cuCtxGetDevice(device: u64)
    cuCtxSynchronize()
    cuModuleLoadDataEx(module: u64, image: u64, count: u32, options: u64, values: u64) { put(module, 1_u64) }
    cuModuleUnload(module: u64)
    cuModuleGetFunction(function: u64, module: u64, name: u64) { put(function, 1_u64) }
    #[cfg(not(incomplete))]
    cuLaunchKernel(function: u64, a: u32, b: u32, c: u32, d: u32, e: u32, f: u32, shared: u32, stream: u64,
        parameters: u64, extra: u64)
    cuStreamCreate(stream: u64, flags: u32)
    cuStreamCreateWithPriority(stream: u64, flags: u32, priority: u32) { put(stream, 1_u64) }
    cuStreamWaitEvent(stream: u64, event: u64, flags: u32)
    cuStreamSynchronize(stream: u64)
    cuStreamDestroy_v2(stream: u64)
    cuStreamBeginCapture_v2(stream: u64, mode: u32)
    cuStreamEndCapture(stream: u64, graph: u64)
    cuGraphInstantiateWithFlags(executable: u64, graph: u64, flags: u64)
    cuGraphLaunch(executable: u64, stream: u64)
    cuGraphExecDestroy(executable: u64)
    cuGraphDestroy(graph: u64)
    cuMemAlloc_v2(address: u64, len: u64) { put(address, calloc(1, len as usize)) }
    cuMemFree_v2(address: u64) { free(address) }
    cuPointerGetAttributes(count: u32, attributes: u64, values: u64, address: u64)
    cuMemcpyHtoD_v2(to: u64, from: u64, len: u64) { copy(to, from, len) }
    cuMemcpyDtoH_v2(to: u64, from: u64, len: u64) { copy(to, from, len) }
    cuMemcpyHtoDAsync_v2(to: u64, from: u64, len: u64, stream: u64)
    cuMemcpyDtoHAsync_v2(to: u64, from: u64, len: u64, stream: u64)
    cuMemcpyDtoDAsync_v2(to: u64, from: u64, len: u64, stream: u64)
    cuMemsetD8_v2(to: u64, value: u8, len: u64) { ptr::write_bytes(to as *mut u8, value, len as usize) }
    cuMemsetD8Async(to: u64, value: u8, len: u64, stream: u64)
    cuEventCreate(event: u64, flags: u32) { put(event, 1_u64) }
    cuEventRecord(event: u64, stream: u64)
    cuEventSynchronize(event: u64)
    cuEventElapsedTime(milliseconds: u64, start: u64, end: u64) { put(milliseconds, 10.0_f32) }
    cuEventDestroy_v2(event: u64)
}

/// When preloaded, answers as glibc does for a library that is not installed.
#[cfg(absent)]
mod loader {
    #[unsafe(no_mangle)]
    extern "C" fn dlopen(_name: u64, _flags: u32) -> u64 {
        0
    }

    #[unsafe(no_mangle)]
    extern "C" fn dlerror() -> *const std::ffi::c_char {
        c"libcuda.so.1: cannot open shared object file: No such file or directory".as_ptr()
    }
}
