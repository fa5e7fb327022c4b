//! The loaded module.

use crate::driver::{Function, Module};
use crate::{Error, PTX};

/// The kernels, loaded in one context.
///
/// The methods have the names of `bitrev`'s bulk functions. Each checks its arguments and then only enqueues
/// on the given stream: it never copies, allocates or synchronises. Any slice that is aligned to its element
/// type works, and an empty one launches nothing. A fault in a kernel is reported by whatever synchronises
/// next.
///
/// # Safety
///
/// The methods are `unsafe` as cust's asynchronous calls are. Until the work has finished, the buffers must
/// stay allocated, and nothing outside the stream's order may write them or read those that the work writes.
/// The context must outlive this value; cust's buffers do not keep it alive.
///
/// # Example
///
/// ```
/// # use bitrev_driver as _;
/// use bitrev_cuda::{Kernels, cust, cust::prelude::*};
///
/// let _context = cust::quick_init()?;
/// let kernels = Kernels::load()?;
/// let stream = Stream::new(StreamFlags::DEFAULT, None)?;
///
/// let mut data = DeviceBuffer::from_slice(&[1_u32, 0xdead_beef])?;
/// // SAFETY: `data` lives until the stream has finished.
/// unsafe { kernels.brev_each(&stream, &mut data)? };
/// stream.synchronize()?;
/// assert_eq!(data.as_host_vec()?, [0x8000_0000, 0xf77d_b57b]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Kernels {
    pub(crate) brev_each: BySize,
    pub(crate) ctz_each: BySize,
    pub(crate) permute_tiles: BySize,
    pub(crate) permute_rows: BySize,
    pub(crate) bitmap_positions: BySize,
    pub(crate) bitmap_count: Function,
    module: Module,
}

/// The variants of a kernel, by the bytes of the unit that each works on.
#[derive(Debug)]
pub(crate) struct BySize(Vec<(u64, Function)>);

impl BySize {
    pub fn get(&self, bytes: u64) -> Option<Function> {
        self.0.iter().find(|variant| variant.0 == bytes).map(|variant| variant.1)
    }
}

impl Kernels {
    /// Loads the kernels in the calling thread's current context.
    ///
    /// The driver compiles them the first time, and caches the result on disk.
    ///
    /// # Errors
    ///
    /// [`Error::Driver`] if there is no context, or the driver or the GPU is too old.
    #[doc = example!("let kernels = Kernels::load()?;")]
    pub fn load() -> Result<Self, Error> {
        from_module(Module::load(PTX)?)
    }
}

/// Every entry point is looked up now, because under lazy loading the first look-up may allocate and
/// synchronise.
pub fn from_module(module: Module) -> Result<Kernels, Error> {
    let by_size = |prefix: &str, sizes: &[u64], scale: u64| {
        let variant = |&bytes: &u64| Ok((bytes, module.function(&format!("{prefix}{}", bytes * scale))?));
        sizes.iter().map(variant).collect::<Result<_, Error>>().map(BySize)
    };
    Ok(Kernels {
        brev_each: by_size("bitrev_brev_each_u", &[1, 2, 4, 8, 16], 8)?,
        ctz_each: by_size("bitrev_ctz_each_u", &[1, 2, 4, 8, 16], 8)?,
        permute_tiles: by_size("permute_tiles_", &[4, 8, 16, 32], 1)?,
        permute_rows: by_size("permute_rows_", &[1, 2, 4, 8, 16], 1)?,
        bitmap_positions: by_size("bitmap_positions_u", &[4, 8], 8)?,
        bitmap_count: module.function("bitmap_count")?,
        module,
    })
}

/// The module that `kernels` came from.
pub fn module(kernels: &Kernels) -> &Module {
    &kernels.module
}
