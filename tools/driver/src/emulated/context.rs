//! The emulator's contexts. As under the driver, one that is destroyed takes its modules, streams and memory with it.

use std::cell::RefCell;
use std::ptr;
use std::sync::MutexGuard;

use bitrev_emulator::Problem;

use super::state::{Device, Result, device, require};
use crate::handle::Handle;
use crate::status;

/// The primary context keeps its handle when it is destroyed and made again.
const PRIMARY: usize = usize::MAX;

thread_local! {
    /// The current context is the last.
    static STACK: RefCell<Vec<usize>> = const { RefCell::new(Vec::new()) };
}

/// The current context, or 0.
pub fn current() -> usize {
    STACK.with_borrow(|stack| stack.last().copied().unwrap_or(0))
}

/// The device, if this thread has a context that is alive and that no fault has spoiled.
pub fn in_context() -> Result<MutexGuard<'static, Device>> {
    require(current() != 0, status::INVALID_CONTEXT)?;
    let device = device();
    require(device.contexts.contains_key(&current()), status::CONTEXT_IS_DESTROYED)?;
    match device.fault.as_ref().map(|fault| &fault.problem) {
        None => Ok(device),
        Some(Problem::OutOfBounds { .. }) => Err(status::ILLEGAL_ADDRESS),
        Some(Problem::Misaligned { .. }) => Err(status::MISALIGNED_ADDRESS),
        Some(_) => Err(status::LAUNCH_FAILED),
    }
}

pub fn handle(context: usize) -> Result<Handle> {
    Ok(ptr::without_provenance_mut(context))
}

pub fn retain_primary() -> Result<Handle> {
    *device().contexts.entry(PRIMARY).or_default() += 1;
    handle(PRIMARY)
}

pub fn release_primary() -> Result {
    release(PRIMARY)
}

pub fn create() -> Result<Handle> {
    let mut device = device();
    let context = device.new_handle();
    device.contexts.insert(context, 1);
    STACK.with_borrow_mut(|stack| stack.push(context));
    handle(context)
}

pub fn destroy(context: Handle) -> Result {
    require(context.addr() != PRIMARY, status::INVALID_CONTEXT)?;
    STACK.with_borrow_mut(|stack| stack.pop_if(|current| *current == context.addr()));
    release(context.addr())
}

fn release(context: usize) -> Result {
    let Device { contexts, modules, streams, allocations, memory, .. } = &mut *device();
    let users = contexts.get_mut(&context).ok_or(status::INVALID_CONTEXT)?;
    *users -= 1;
    if *users == 0 {
        contexts.remove(&context);
        modules
            .values()
            .filter(|loaded| loaded.context == context)
            .for_each(|loaded| loaded.module.unload(memory));
        modules.retain(|_, loaded| loaded.context != context);
        streams.retain(|_, stream| stream.context != context);
        allocations.retain(|&address, &mut owner| owner != context || !memory.free(address));
    }
    Ok(())
}

pub fn set_current(context: Handle) -> Result {
    let _ = pop();
    if context.is_null() { Ok(()) } else { push(context) }
}

pub fn push(context: Handle) -> Result {
    let exists = context.addr() == PRIMARY || device().contexts.contains_key(&context.addr());
    require(exists, status::INVALID_CONTEXT)
        .map(|()| STACK.with_borrow_mut(|stack| stack.push(context.addr())))
}

pub fn pop() -> Result<Handle> {
    handle(STACK.with_borrow_mut(Vec::pop).ok_or(status::INVALID_CONTEXT)?)
}
