//! The exported symbols, each forwarding to the backend that the process chose first. Signatures are those of `cuda.h`.

#![expect(non_snake_case, reason = "the names are the driver's")]

use std::cell::Cell;
use std::ffi::{c_char, c_int, c_uint, c_void};
use std::sync::OnceLock;

use libloading::Library;

use crate::emulated::{api, context, stream};
use crate::handle::Handle;
use crate::select::{Backend, SelectError, select};
use crate::status::{NO_DEVICE, NOT_INITIALIZED, SUCCESS, Status};

/// `None` is the emulator.
type Selection = Result<Option<Table>, SelectError>;

static SELECTION: OnceLock<Selection> = OnceLock::new();

/// The backend that `BITREV_DEVICE` chooses: `auto` (the default), `cuda` or `emulator`.
pub fn backend() -> Result<Backend, SelectError> {
    selection()
        .map(|table| if table.is_some() { Backend::Cuda } else { Backend::Emulator })
        .map_err(Clone::clone)
}

/// Chooses the emulator whatever `BITREV_DEVICE` says, for tests of what only it can see.
///
/// # Panics
///
/// If this process has already chosen otherwise.
pub fn insist_on_emulator() {
    assert!(matches!(SELECTION.get_or_init(|| Ok(None)), Ok(None)), "another backend is already in use");
}

fn selection() -> Result<Option<&'static Table>, &'static SelectError> {
    SELECTION.get_or_init(|| select(Table::resolve)).as_ref().map(Option::as_ref)
}

/// A driver call that failed. cust turns several codes into `UnknownError`; this keeps them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Failure {
    /// The symbol.
    pub call: &'static str,
    /// Its `CUresult`.
    pub code: u32,
}

thread_local! {
    static FIRST_FAILURE: Cell<Option<Failure>> = const { Cell::new(None) };
}

/// Takes this thread's first failure since the previous take. Later ones are its consequences, such as failed
/// frees.
pub fn take_failure() -> Option<Failure> {
    FIRST_FAILURE.take()
}

fn note(call: &'static str, code: Status) -> Status {
    if code != SUCCESS && FIRST_FAILURE.get().is_none() {
        FIRST_FAILURE.set(Some(Failure { call, code }));
    }
    code
}

fn status_without_backend(error: &SelectError) -> Status {
    match *error {
        SelectError::NoDriver | SelectError::NoDevice => NO_DEVICE,
        SelectError::Refused(status) => status,
        SelectError::UnknownChoice(_) | SelectError::Broken(_) => NOT_INITIALIZED,
    }
}

macro_rules! symbols {
    ($($name:ident($($parameter:ident: $kind:ty),*) => $emulated:expr;)+) => {
        /// The name of every symbol that this crate defines.
        pub const SYMBOLS: &[&str] = &[$(stringify!($name)),+];

        /// The functions of NVIDIA's library.
        struct Table {
            $($name: unsafe extern "C" fn($($kind),*) -> Status,)+
        }

        impl Table {
            fn resolve(library: &'static Library) -> Result<Self, libloading::Error> {
                // SAFETY: the signatures are the driver's, and the library is never closed.
                Ok(unsafe { Self { $($name: *library.get(stringify!($name))?,)+ } })
            }
        }

        $(
            #[unsafe(no_mangle)]
            #[allow(unused_unsafe, reason = "some emulated calls take no pointer")]
            unsafe extern "C" fn $name($($parameter: $kind),*) -> Status {
                // SAFETY: the caller keeps the driver's rules for this function.
                let status = unsafe {
                    match selection() {
                        Ok(Some(table)) => (table.$name)($($parameter),*),
                        Ok(None) => $emulated.err().unwrap_or(SUCCESS),
                        Err(error) => status_without_backend(error),
                    }
                };
                note(stringify!($name), status)
            }
        )+
    };
}

symbols! {
    cuInit(flags: c_uint) => api::init(flags);
    cuGetErrorString(status: Status, text: *mut *const c_char)
        => api::put(text, Ok(c"emulator error".as_ptr()));
    cuDeviceGet(device: *mut c_int, ordinal: c_int) => api::put(device, api::device(ordinal));
    cuDeviceGetName(name: *mut c_char, capacity: c_int, device: c_int)
        => api::device_name(name, capacity, device);
    cuDeviceGetAttribute(value: *mut c_int, attribute: c_uint, device: c_int)
        => api::put(value, api::device_attribute(attribute, device));

    cuDevicePrimaryCtxRetain(context: *mut Handle, device: c_int)
        => api::put(context, api::device(device).and_then(|_| context::retain_primary()));
    cuDevicePrimaryCtxRelease_v2(device: c_int) => api::device(device).and_then(|_| context::release_primary());
    cuDevicePrimaryCtxSetFlags_v2(device: c_int, flags: c_uint) => api::device(device);
    cuCtxCreate_v2(context: *mut Handle, flags: c_uint, device: c_int)
        => api::put(context, api::device(device).and_then(|_| context::create()));
    cuCtxDestroy_v2(context: Handle) => context::destroy(context);
    cuCtxGetCurrent(context: *mut Handle) => api::put(context, context::handle(context::current()));
    cuCtxSetCurrent(context: Handle) => context::set_current(context);
    cuCtxPushCurrent_v2(context: Handle) => context::push(context);
    cuCtxPopCurrent_v2(context: *mut Handle) => api::put(context, context::pop());
    cuCtxGetDevice(device: *mut c_int) => api::put(device, context::in_context().map(|_| 0));
    cuCtxSynchronize() => context::in_context();

    cuModuleLoadDataEx(module: *mut Handle, image: *const c_void, count: c_uint, options: *mut c_uint,
        values: *mut *mut c_void) => api::put(module, api::load_module(image, count, options, values));
    cuModuleUnload(module: Handle) => api::unload_module(module);
    cuModuleGetFunction(function: *mut Handle, module: Handle, name: *const c_char)
        => api::put(function, api::function(module, name));
    cuLaunchKernel(function: Handle, grid_x: c_uint, grid_y: c_uint, grid_z: c_uint, block_x: c_uint,
        block_y: c_uint, block_z: c_uint, shared_bytes: c_uint, stream: Handle, parameters: *mut *mut c_void,
        extra: *mut *mut c_void)
        => api::launch(function, [grid_x, grid_y, grid_z], [block_x, block_y, block_z], shared_bytes, stream,
            parameters);

    cuStreamCreate(stream: *mut Handle, flags: c_uint) => api::put(stream, stream::create());
    cuStreamCreateWithPriority(stream: *mut Handle, flags: c_uint, priority: c_int)
        => api::put(stream, stream::create());
    cuStreamWaitEvent(stream: Handle, event: Handle, flags: c_uint) => stream::require_idle(stream);
    cuStreamSynchronize(stream: Handle) => stream::require_idle(stream);
    cuStreamDestroy_v2(stream: Handle) => stream::destroy(stream);
    cuStreamBeginCapture_v2(stream: Handle, mode: c_uint) => stream::begin_capture(stream);
    cuStreamEndCapture(stream: Handle, graph: *mut Handle) => api::put(graph, stream::end_capture(stream));

    cuGraphInstantiateWithFlags(executable: *mut Handle, graph: Handle, flags: u64)
        => api::put(executable, stream::instantiate(graph));
    cuGraphLaunch(executable: Handle, stream: Handle) => stream::launch_graph(executable, stream);
    cuGraphExecDestroy(executable: Handle) => stream::destroy_graph(executable);
    cuGraphDestroy(graph: Handle) => stream::destroy_graph(graph);

    cuMemAlloc_v2(address: *mut u64, len: usize) => api::put(address, api::allocate(len));
    cuMemFree_v2(address: u64) => api::free(address);
    cuPointerGetAttributes(count: c_uint, attributes: *mut c_uint, values: *mut *mut c_void, address: u64)
        => api::pointer_attributes(count, attributes, values, address);
    cuMemcpyHtoD_v2(to: u64, from: *const c_void, len: usize) => api::upload(to, from, len);
    cuMemcpyDtoH_v2(to: *mut c_void, from: u64, len: usize) => api::download(to, from, len);
    cuMemcpyHtoDAsync_v2(to: u64, from: *const c_void, len: usize, stream: Handle)
        => stream::require_idle(stream).and_then(|()| api::upload(to, from, len));
    cuMemcpyDtoHAsync_v2(to: *mut c_void, from: u64, len: usize, stream: Handle)
        => stream::require_idle(stream).and_then(|()| api::download(to, from, len));
    cuMemcpyDtoDAsync_v2(to: u64, from: u64, len: usize, stream: Handle)
        => stream::enqueue(stream, move || api::copy(to, from, len));
    cuMemsetD8_v2(to: u64, value: u8, len: usize) => api::fill(to, value, len);
    cuMemsetD8Async(to: u64, value: u8, len: usize, stream: Handle)
        => stream::enqueue(stream, move || api::fill(to, value, len));

    cuEventCreate(event: *mut Handle, flags: c_uint) => api::put(event, api::event());
    cuEventRecord(event: Handle, stream: Handle) => stream::require_idle(stream);
    cuEventSynchronize(event: Handle) => context::in_context();
    cuEventElapsedTime(milliseconds: *mut f32, start: Handle, end: Handle) => api::no_clock();
    cuEventDestroy_v2(event: Handle) => context::in_context();
}
