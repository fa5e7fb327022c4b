//! The product's module, loaded.

use std::sync::{Arc, Mutex, PoisonError};

use super::module::Module;
use crate::Error;

#[cfg(not(feature = "rust-cuda"))]
pub const PTX: &str = include_str!("../bitrev.ptx");
#[cfg(feature = "rust-cuda")]
pub const PTX: &str = include_str!(concat!(env!("OUT_DIR"), "/bitrev.ptx"));

/// The module of each context that has had one. A captured graph refers to its functions for as long as the graph
/// lives, and nothing tells when that ends. So a module stays until its context is destroyed, and every `load` shares it.
static MODULES: Mutex<Vec<Arc<Module>>> = Mutex::new(Vec::new());

/// The kernels, loaded in one context.
///
/// The methods have the names of `bitrev`'s bulk functions. Each checks its arguments and then only enqueues
/// on the given stream: it never stages, allocates or synchronises. Any slice that is aligned to its element
/// type works, and an empty one launches nothing. A fault in a kernel is reported by whatever synchronises
/// next.
///
/// Besides the errors that each names, all refuse a slice that is misaligned or whose size overflows.
///
/// Any thread may call them, whichever context it has current, and that stays as it was. They can be captured in a
/// graph. The value may be dropped at any time: with work pending, before such a graph, or after its context.
///
/// # Safety
///
/// For every method: the context in which this value was loaded is alive, the stream belongs to it,
/// and each slice is memory that it can use. Until the work has finished, that memory must stay allocated, and
/// nothing outside the stream's order may write it or read what the work writes.
///
/// # Example
///
/// ```
/// # use bitrev_driver as _;
/// use bitrev_cuda::{Error, raw};
///
/// /// Reorders `len` field elements that some other library put on the device.
/// unsafe fn reorder(stream: *mut std::ffi::c_void, address: u64, len: usize) -> Result<(), Error> {
///     let kernels = raw::Kernels::load()?; // A real program keeps this.
///     unsafe { kernels.permute(raw::Stream::new(stream), raw::Slice::<[u64; 4]>::new(address, len)) }
/// }
/// ```
#[derive(Debug)]
pub struct Kernels {
    pub(crate) module: Arc<Module>,
}

impl Kernels {
    /// Loads the kernels in the calling thread's current context, whoever made it.
    ///
    /// The driver compiles them the first time, and caches the result on disk. They stay until the context is
    /// destroyed, so loading them there again costs next to nothing.
    ///
    /// # Errors
    ///
    /// [`Error::NoDriver`] if there is no driver. [`Error::Driver`] if there is no context, or the driver or
    /// the GPU is too old.
    pub fn load() -> Result<Self, Error> {
        let mut modules = MODULES.lock().unwrap_or_else(PoisonError::into_inner);
        modules.retain(|module| module.context.is_alive());
        if let Some(module) = modules.iter().find(|module| module.context.is_current()) {
            return Ok(Self { module: Arc::clone(module) });
        }
        Self::from_module(Module::load(PTX)?).inspect(|kernels| modules.push(Arc::clone(&kernels.module)))
    }

    pub(crate) fn from_module(mut module: Module) -> Result<Self, Error> {
        bitrev_abi::names().try_for_each(|name| module.look_up(name))?;
        Ok(Self { module: Arc::new(module) })
    }
}
