//! The emulator as a device, and what tests can ask it.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use bitrev_emulator::{Fault, Memory, Module, Traffic};

use crate::status::Status;

pub type Result<T = ()> = std::result::Result<T, Status>;

pub fn require(condition: bool, otherwise: Status) -> Result {
    if condition { Ok(()) } else { Err(otherwise) }
}

/// The one emulated device. Work runs at once, in the calling thread.
#[derive(Default)]
pub struct Device {
    pub memory: Memory,
    /// How many users each live context has.
    pub contexts: BTreeMap<usize, usize>,
    /// The context of each allocation.
    pub allocations: BTreeMap<u64, usize>,
    pub modules: BTreeMap<usize, Loaded>,
    /// The module and name of each.
    pub functions: BTreeMap<usize, (usize, String)>,
    pub streams: BTreeMap<usize, Stream>,
    pub graphs: BTreeMap<usize, Vec<Work>>,
    handles_given: usize,
    /// As on a GPU, a fault spoils the context for the whole process.
    pub fault: Option<Fault>,
}

pub struct Loaded {
    pub context: usize,
    pub module: Module,
}

pub struct Stream {
    pub context: usize,
    /// The work so far, during a capture.
    pub captured: Option<Vec<Work>>,
}

/// A launch, a copy or a fill.
pub type Work = Arc<dyn Fn() -> Result + Send + Sync>;

impl Device {
    /// Never reused, so that a stale handle is refused, and never one of the small numbers that name default streams.
    pub fn new_handle(&mut self) -> usize {
        self.handles_given += 1;
        self.handles_given << 4
    }
}

pub fn device() -> MutexGuard<'static, Device> {
    static DEVICE: LazyLock<Mutex<Device>> = LazyLock::new(Mutex::default);
    DEVICE.lock().unwrap_or_else(PoisonError::into_inner)
}

thread_local! {
    pub static TRAFFIC: Cell<Traffic> = Cell::default();
    pub static REFUSAL: RefCell<Option<Fault>> = const { RefCell::new(None) };
    pub static STREAMS_USED: RefCell<BTreeSet<usize>> = const { RefCell::new(BTreeSet::new()) };
    pub static SAMPLED_BLOCKS: Cell<Option<u64>> = const { Cell::new(None) };
}

/// The traffic of this thread's launches since the previous take.
pub fn take_traffic() -> Traffic {
    TRAFFIC.take()
}

/// The handles of the streams on which this thread has enqueued work since the previous take.
pub fn take_streams() -> Vec<usize> {
    STREAMS_USED.take().into_iter().collect()
}

/// The fault that spoiled the context, or else why this thread's last launch was refused.
pub fn fault() -> Option<Fault> {
    device().fault.clone().or_else(|| REFUSAL.with_borrow(Clone::clone))
}

/// Gives direct access to the emulator's memory.
pub fn with_memory<R>(use_memory: impl FnOnce(&mut Memory) -> R) -> R {
    use_memory(&mut device().memory)
}

/// Maps each module that is loaded, in any context.
pub fn map_modules<R>(map: impl FnMut(&Module) -> R) -> Vec<R> {
    device().modules.values().map(|loaded| &loaded.module).map(map).collect()
}

/// Makes this thread's launches run only that many of their blocks, or all for `None`.
pub fn sample_blocks(blocks: Option<u64>) {
    SAMPLED_BLOCKS.set(blocks);
}
