//! The driver calls on the emulator. Pointers are valid as the driver's documentation requires.

use std::collections::BTreeMap;
use std::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::io::{self, Write};
use std::slice;

use bitrev_emulator::{Kernel, Launch, LaunchError, Module, Problem};

use super::context::{self, handle, in_context};
use super::state::{self, Loaded, REFUSAL, Result, SAMPLED_BLOCKS, TRAFFIC, require};
use super::stream;
use crate::handle::Handle;
use crate::status::{self, Status};

const JIT_ERROR_LOG_BUFFER: c_uint = 5;
const JIT_ERROR_LOG_BUFFER_SIZE: c_uint = 6;
const POINTER_BUFFER_ID: c_uint = 7;
/// Multiprocessors, the compute capability, and no memory pools.
const DEVICE_ATTRIBUTES: [(c_uint, c_int); 4] = [(16, 1), (75, 7), (76, 5), (115, 0)];

/// Writes a call's result to its output parameter.
pub unsafe fn put<T>(output: *mut T, result: Result<T>) -> Result {
    // SAFETY: the caller's promise.
    result.map(|value| unsafe { output.write(value) })
}

/// A status cannot carry the details, so they go to standard error, past the test harness's capture.
fn report(problem: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "emulator: {problem}");
}

fn refuse_copy(problem: Problem) -> Status {
    report(problem);
    status::INVALID_VALUE
}

/// Writes as much of `text` as fits, and a terminator.
unsafe fn write_text(text: &str, buffer: *mut c_char, capacity: usize) -> Result {
    let len = text.len().min(capacity.checked_sub(1).ok_or(status::INVALID_VALUE)?);
    // SAFETY: `len + 1` bytes fit the caller's buffer.
    unsafe {
        buffer.copy_from_nonoverlapping(text.as_ptr().cast(), len);
        buffer.add(len).write(0);
    }
    Ok(())
}

pub fn init(flags: c_uint) -> Result {
    require(flags == 0, status::INVALID_VALUE)
}

pub fn device(ordinal: c_int) -> Result<c_int> {
    require(ordinal == 0, status::INVALID_DEVICE).map(|()| ordinal)
}

pub unsafe fn device_name(name: *mut c_char, capacity: c_int, ordinal: c_int) -> Result {
    device(ordinal)?;
    // SAFETY: the caller's promise.
    unsafe { write_text("emulator", name, capacity.try_into().unwrap_or(0)) }
}

pub fn device_attribute(attribute: c_uint, ordinal: c_int) -> Result<c_int> {
    device(ordinal)?;
    Ok(DEVICE_ATTRIBUTES.iter().find(|known| known.0 == attribute).ok_or(status::NOT_SUPPORTED)?.1)
}

/// All work runs at once, so an event orders nothing.
pub fn event() -> Result<Handle> {
    handle(in_context()?.new_handle())
}

/// The emulator's time means nothing.
pub fn no_clock() -> Result {
    Err(status::NOT_SUPPORTED)
}

pub unsafe fn load_module(
    image: *const c_void,
    count: c_uint,
    options: *mut c_uint,
    values: *mut *mut c_void,
) -> Result<Handle> {
    let mut device = in_context()?;
    // SAFETY: the image is a C string, and the caller passes `count` options and values.
    unsafe {
        let option =
            |wanted| (0..count as usize).find(|&at| *options.add(at) == wanted).map(|at| *values.add(at));
        match Module::parse(&CStr::from_ptr(image.cast()).to_string_lossy()) {
            Ok(module) => {
                let key = device.new_handle();
                device.modules.insert(key, Loaded { context: context::current(), module });
                handle(key)
            }
            Err(error) => {
                match option(JIT_ERROR_LOG_BUFFER).zip(option(JIT_ERROR_LOG_BUFFER_SIZE)) {
                    Some((log, capacity)) => write_text(&error.to_string(), log.cast(), capacity.addr())?,
                    None => report(error),
                }
                Err(status::INVALID_PTX)
            }
        }
    }
}

pub fn unload_module(module: Handle) -> Result {
    let mut device = in_context()?;
    let owner = device.modules.get(&module.addr()).map(|loaded| loaded.context);
    require(owner == Some(context::current()), status::INVALID_HANDLE)?;
    if let Some(loaded) = device.modules.remove(&module.addr()) {
        loaded.module.unload(&mut device.memory);
    }
    device.functions.retain(|_, function| function.0 != module.addr());
    Ok(())
}

pub unsafe fn function(module: Handle, name: *const c_char) -> Result<Handle> {
    let mut device = in_context()?;
    // SAFETY: the name is a C string.
    let name = unsafe { CStr::from_ptr(name) }.to_string_lossy().into_owned();
    let loaded = device.modules.get(&module.addr()).ok_or(status::INVALID_HANDLE)?;
    loaded.module.kernel(&name).ok_or(status::NOT_FOUND)?;
    let key = device.new_handle();
    device.functions.insert(key, (module.addr(), name));
    handle(key)
}

/// The kernel of a function, if its module is loaded in the current context.
fn kernel_of<'a>(
    functions: &BTreeMap<usize, (usize, String)>,
    modules: &'a BTreeMap<usize, Loaded>,
    function: usize,
) -> Result<&'a Kernel> {
    let kernel = functions.get(&function).and_then(|(module, name)| {
        modules.get(module).filter(|loaded| loaded.context == context::current())?.module.kernel(name)
    });
    Ok(kernel.ok_or(status::INVALID_HANDLE)?)
}

pub unsafe fn launch(
    function: Handle,
    grid: [u32; 3],
    block: [u32; 3],
    shared_bytes: u32,
    stream: Handle,
    parameters: *mut *mut c_void,
) -> Result {
    REFUSAL.set(None);
    let (device, function) = (in_context()?, function.addr());
    let sizes = kernel_of(&device.functions, &device.modules, function)?.parameter_sizes().iter().enumerate();
    // SAFETY: the caller passes a pointer to each of the kernel's parameters.
    let values =
        sizes.map(|(index, &size)| unsafe { slice::from_raw_parts((*parameters.add(index)).cast(), size) });
    let launch = Launch::new(grid, block, values.map(<[u8]>::to_vec).collect());
    let launch = Launch { shared_bytes, sampled_blocks: SAMPLED_BLOCKS.get(), ..launch };
    drop(device);
    stream::enqueue(stream, move || run(function, &launch))
}

/// As on a GPU, a fault is the status of the calls that follow, not of this one. A refusal is no
/// fault of the kernel, so it fails this call alone.
fn run(function: usize, launch: &Launch) -> Result {
    let device = &mut *in_context()?;
    match launch.run(kernel_of(&device.functions, &device.modules, function)?, &mut device.memory) {
        Ok(mut traffic) => {
            traffic += TRAFFIC.get();
            TRAFFIC.set(traffic);
        }
        Err(invalid @ LaunchError::Invalid { .. }) => {
            report(invalid);
            return Err(status::INVALID_VALUE);
        }
        Err(LaunchError::Fault(fault)) => {
            report(&fault);
            if fault.problem.is_refusal() {
                REFUSAL.set(Some(*fault));
                return Err(status::NOT_SUPPORTED);
            }
            device.fault = Some(*fault);
        }
    }
    Ok(())
}

pub fn allocate(len: usize) -> Result<u64> {
    require(len > 0, status::INVALID_VALUE)?;
    let mut device = in_context()?;
    let address = device.memory.allocate(len as u64).ok_or(status::OUT_OF_MEMORY)?;
    device.allocations.insert(address, context::current());
    Ok(address)
}

pub fn free(address: u64) -> Result {
    let mut device = in_context()?;
    device.allocations.remove(&address);
    require(device.memory.free(address), status::INVALID_VALUE)
}

/// Only the start of an allocation is known. As from the driver, any other address has attributes of zero.
pub unsafe fn pointer_attributes(
    count: c_uint,
    attributes: *mut c_uint,
    values: *mut *mut c_void,
    address: u64,
) -> Result {
    // Addresses are never reused, so one serves as its buffer's identity.
    let id = if state::device().allocations.contains_key(&address) { address } else { 0 };
    // SAFETY: the caller passes `count` attributes, and for each a place of eight bytes.
    (0..count as usize).try_for_each(|at| unsafe {
        require(*attributes.add(at) == POINTER_BUFFER_ID, status::NOT_SUPPORTED)?;
        put((*values.add(at)).cast(), Ok(id))
    })
}

fn write(to: u64, bytes: &[u8]) -> Result {
    let mut device = in_context()?;
    if bytes.is_empty() { Ok(()) } else { device.memory.write(to, bytes).map_err(refuse_copy) }
}

fn read(from: u64, len: usize) -> Result<Vec<u8>> {
    let (device, mut bytes) = (in_context()?, vec![0; len]);
    if len > 0 {
        device.memory.read(from, &mut bytes).map_err(refuse_copy)?;
    }
    Ok(bytes)
}

pub unsafe fn upload(to: u64, from: *const c_void, len: usize) -> Result {
    // SAFETY: the caller passes `len` bytes.
    write(to, unsafe { slice::from_raw_parts(from.cast(), len) })
}

pub unsafe fn download(to: *mut c_void, from: u64, len: usize) -> Result {
    // SAFETY: the caller passes room for `len` bytes.
    read(from, len).map(|bytes| unsafe { to.copy_from_nonoverlapping(bytes.as_ptr().cast(), len) })
}

pub fn copy(to: u64, from: u64, len: usize) -> Result {
    write(to, &read(from, len)?)
}

pub fn fill(to: u64, value: u8, len: usize) -> Result {
    write(to, &vec![value; len])
}
