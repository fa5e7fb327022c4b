//! The launcher on cust's types, which it turns into those of [`raw`].

use cust::error::CudaError;
use cust::memory::{DeviceCopy, DeviceSlice};
use cust::stream::Stream;

use crate::{Error, raw};

/// Wraps the body of a doc example in its set-up.
macro_rules! example {
    ($($line:literal)+) => {
        concat!(
            "\n# Example\n\n```\n",
            "# use bitrev_driver as _;\n",
            "# use bitrev_cuda::{Kernels, cust::{self, prelude::*}};\n",
            "# let _context = cust::quick_init()?;\n",
            "# let (kernels, stream) = (Kernels::load()?, Stream::new(StreamFlags::DEFAULT, None)?);\n",
            $($line, "\n",)+
            "# Ok::<(), Box<dyn std::error::Error>>(())\n```"
        )
    };
}

mod bitmap;
mod each;
mod permute;

pub use bitmap::Position;

/// The kernels, loaded in one context.
///
/// The methods have the names of `bitrev`'s bulk functions. Each checks its arguments and then only enqueues
/// on the given stream: it never stages, allocates or synchronises. Any slice that is aligned to its element
/// type works, and an empty one launches nothing. A fault in a kernel is reported by whatever synchronises
/// next.
///
/// Any thread may call them, whichever context it has current, and that stays as it was. They can be captured in a
/// graph. The value may be dropped at any time: with work pending, before such a graph, or after its context.
///
/// # Safety
///
/// The methods are `unsafe` as cust's asynchronous calls are. Until the work has finished, the buffers must
/// stay allocated, and nothing outside the stream's order may write them or read those that the work writes.
/// The context must be alive during each call; cust's buffers do not keep it alive.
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
pub struct Kernels(pub(crate) raw::Kernels);

impl From<CudaError> for Error {
    /// An [`Error::Driver`] whose `call` is `"cust"`, which does not say what it called.
    fn from(error: CudaError) -> Self {
        Self::Driver { call: "cust", code: error as u32, log: format!("{error:?}") }
    }
}

fn slice<T: DeviceCopy>(slice: &DeviceSlice<T>) -> raw::Slice<T> {
    raw::Slice::new(slice.as_device_ptr().as_raw(), slice.len())
}

fn handle(stream: &Stream) -> raw::Stream {
    raw::Stream::new(stream.as_inner().cast())
}

impl Kernels {
    /// Loads the kernels in the calling thread's current context.
    ///
    /// # Errors
    ///
    /// As for [`raw::Kernels::load`].
    #[doc = example!("let kernels = Kernels::load()?;")]
    pub fn load() -> Result<Self, Error> {
        raw::Kernels::load().map(Self)
    }
}
