//! The emulator as a device, and what tests can ask it.

pub mod api;

use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use bitrev_emulator::{Fault, Kernel, Memory, Module, Traffic};

/// The one emulated device. Work runs at once, in the calling thread.
#[derive(Default)]
pub struct Device {
    memory: Memory,
    modules: BTreeMap<usize, Module>,
    functions: BTreeMap<usize, Arc<Kernel>>,
    handles_given: usize,
    /// As on a GPU, a fault spoils the context for the whole process.
    fault: Option<Fault>,
}

fn device() -> MutexGuard<'static, Device> {
    static DEVICE: LazyLock<Mutex<Device>> = LazyLock::new(Mutex::default);
    DEVICE.lock().unwrap_or_else(PoisonError::into_inner)
}

thread_local! {
    static TRAFFIC: Cell<Traffic> = Cell::default();
    static SAMPLED_BLOCKS: Cell<Option<u64>> = const { Cell::new(None) };
}

/// The traffic of this thread's launches since the previous take.
pub fn take_traffic() -> Traffic {
    TRAFFIC.take()
}

/// The fault that spoiled the context, if any.
pub fn fault() -> Option<Fault> {
    device().fault.clone()
}

/// Gives direct access to the emulator's memory.
pub fn with_memory<R>(use_memory: impl FnOnce(&mut Memory) -> R) -> R {
    use_memory(&mut device().memory)
}

/// Makes this thread's launches run only that many of their blocks, or all for `None`.
pub fn sample_blocks(blocks: Option<u64>) {
    SAMPLED_BLOCKS.set(blocks);
}
