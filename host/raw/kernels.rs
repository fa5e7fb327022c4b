//! The product's module, loaded.

use super::module::Module;
use crate::Error;

pub const PTX: &str = include_str!(env!("BITREV_PTX"));

/// The kernels, loaded in one context.
///
/// The methods have the names of `bitrev`'s bulk functions. Each checks its arguments and then only enqueues
/// on the given stream: it never stages, allocates or synchronises. Any slice that is aligned to its element
/// type works, and an empty one launches nothing. A fault in a kernel is reported by whatever synchronises
/// next.
///
/// Besides the errors that each names, all refuse a slice that is misaligned or whose size overflows.
///
/// It may be dropped at any time: after its context, or while another is current.
///
/// # Safety
///
/// For every method: the context in which this value was loaded is alive and current, the stream belongs to it,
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
    pub(crate) module: Module,
}

impl Kernels {
    /// Loads the kernels in the calling thread's current context, whoever made it.
    ///
    /// The driver compiles them the first time, and caches the result on disk.
    ///
    /// # Errors
    ///
    /// [`Error::NoDriver`] if there is no driver. [`Error::Driver`] if there is no context, or the driver or
    /// the GPU is too old.
    pub fn load() -> Result<Self, Error> {
        Self::from_module(Module::load(PTX)?)
    }

    pub(crate) fn from_module(mut module: Module) -> Result<Self, Error> {
        bitrev_abi::names().try_for_each(|name| module.look_up(name))?;
        Ok(Self { module })
    }
}
