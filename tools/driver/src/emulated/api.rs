//! The driver calls on the emulator. Pointers are valid as the driver's documentation requires.

use std::cell::Cell;
use std::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::io::{self, Write};
use std::sync::MutexGuard;
use std::{ptr, slice};

use bitrev_emulator::{Launch, LaunchError, Module, Problem};

use super::{Device, SAMPLED_BLOCKS, TRAFFIC};
use crate::status::{self, Status};
use crate::symbols::Handle;

type Result<T = ()> = std::result::Result<T, Status>;

const JIT_ERROR_LOG_BUFFER: c_uint = 5;
const JIT_ERROR_LOG_BUFFER_SIZE: c_uint = 6;

thread_local! {
    static HAS_CONTEXT: Cell<bool> = const { Cell::new(false) };
}

/// Writes a call's result to its output parameter.
pub unsafe fn put<T>(output: *mut T, result: Result<T>) -> Result {
    // SAFETY: the caller's promise.
    result.map(|value| unsafe { output.write(value) })
}

fn require(condition: bool, otherwise: Status) -> Result {
    if condition { Ok(()) } else { Err(otherwise) }
}

/// The device, if this thread has a context that no fault has spoiled.
pub fn in_context() -> Result<MutexGuard<'static, Device>> {
    require(HAS_CONTEXT.get(), status::INVALID_CONTEXT)?;
    let device = super::device();
    match device.fault.as_ref().map(|fault| &fault.problem) {
        None => Ok(device),
        Some(Problem::OutOfBounds { .. }) => Err(status::ILLEGAL_ADDRESS),
        Some(Problem::Misaligned { .. }) => Err(status::MISALIGNED_ADDRESS),
        Some(Problem::UnknownInstruction(_)) => Err(status::ILLEGAL_INSTRUCTION),
        Some(_) => Err(status::LAUNCH_FAILED),
    }
}

fn new_handle(device: &mut Device) -> Handle {
    device.handles_given += 1;
    ptr::without_provenance_mut(device.handles_given)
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

pub fn primary_context(ordinal: c_int) -> Result<Handle> {
    device(ordinal).map(|_| ptr::dangling_mut())
}

pub fn set_context(context: Handle) -> Result {
    HAS_CONTEXT.set(!context.is_null());
    Ok(())
}

pub fn stream() -> Result<Handle> {
    Ok(new_handle(&mut *in_context()?))
}

/// Events exist to measure time, and the emulator's time means nothing.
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
                let handle = new_handle(&mut device);
                device.modules.insert(handle.addr(), module);
                Ok(handle)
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
    let mut device = super::device();
    device.modules.remove(&module.addr()).ok_or(status::INVALID_HANDLE)?;
    // A kernel that only this table still holds belonged to that module.
    device.functions.retain(|_, kernel| std::sync::Arc::strong_count(kernel) > 1);
    Ok(())
}

pub unsafe fn function(module: Handle, name: *const c_char) -> Result<Handle> {
    let mut device = in_context()?;
    // SAFETY: the name is a C string.
    let name = unsafe { CStr::from_ptr(name) }.to_string_lossy();
    let module = device.modules.get(&module.addr()).ok_or(status::INVALID_HANDLE)?;
    let kernel = module.kernel(&name).ok_or(status::NOT_FOUND)?.clone();
    let handle = std::sync::Arc::as_ptr(&kernel).cast_mut().cast::<c_void>();
    device.functions.insert(handle.addr(), kernel);
    Ok(handle)
}

/// As on a GPU, a fault is the status of the calls that follow, not of this one.
pub unsafe fn launch(
    function: Handle,
    grid: [u32; 3],
    block: [u32; 3],
    parameters: *mut *mut c_void,
) -> Result {
    let device = &mut *in_context()?;
    let kernel = device.functions.get(&function.addr()).ok_or(status::INVALID_HANDLE)?;
    let sizes = kernel.parameter_sizes().iter().enumerate();
    // SAFETY: the caller passes a pointer to each of the kernel's parameters.
    let values =
        sizes.map(|(index, &size)| unsafe { slice::from_raw_parts((*parameters.add(index)).cast(), size) });
    let launch = Launch::new(grid, block, values.map(<[u8]>::to_vec).collect());
    match (Launch { sampled_blocks: SAMPLED_BLOCKS.get(), ..launch }).run(kernel, &mut device.memory) {
        Ok(mut traffic) => {
            traffic += TRAFFIC.get();
            TRAFFIC.set(traffic);
        }
        Err(LaunchError::Invalid) => return Err(status::INVALID_VALUE),
        Err(LaunchError::Fault(fault)) => {
            report(&fault);
            device.fault = Some(*fault);
        }
    }
    Ok(())
}

pub fn allocate(len: usize) -> Result<u64> {
    require(len > 0, status::INVALID_VALUE)?;
    in_context()?.memory.allocate(len as u64).ok_or(status::OUT_OF_MEMORY)
}

pub fn free(address: u64) -> Result {
    require(in_context()?.memory.free(address), status::INVALID_VALUE)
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
