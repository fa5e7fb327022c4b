//! Why a call was refused or failed.

use std::fmt;

/// Bad arguments, or an error from the driver. Bad arguments enqueue nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// Lengths that the CPU function of the same name refuses too.
    Shape(bitrev::Error),
    /// Two buffers share memory.
    #[non_exhaustive]
    Overlap {
        /// One parameter's name.
        first: &'static str,
        /// The other's.
        second: &'static str,
        /// How many bytes they share.
        bytes: u64,
    },
    /// A slice is not aligned to its element type.
    #[non_exhaustive]
    Misaligned {
        /// The parameter's name.
        buffer: &'static str,
        /// Its device address.
        address: u64,
        /// The alignment that it needs.
        alignment: usize,
    },
    /// A slice's size in bytes, or its end, does not fit 64 bits.
    #[non_exhaustive]
    SizeOverflow {
        /// The parameter's name.
        buffer: &'static str,
        /// Its device address.
        address: u64,
        /// Its elements.
        len: usize,
        /// The size of one.
        element_bytes: usize,
    },
    /// More than one call can take: 64 TiB of a slice, 2 GiB in an element that is filtered, or a permutation that
    /// needs 2^31 blocks, which is over 1 TiB.
    #[non_exhaustive]
    TooLarge {
        /// The parameter's name, or what else is meant.
        what: &'static str,
        /// Its size.
        bytes: u64,
        /// The limit.
        max_bytes: u64,
    },
    /// The stride is less than a chunk, or the data ends neither with a chunk nor with a whole gap.
    #[non_exhaustive]
    Stride {
        /// Elements in the data.
        len: usize,
        /// Elements in a chunk.
        chunk_len: usize,
        /// Elements from one chunk's start to the next one's.
        stride: usize,
    },
    /// A [`Batch`](crate::Batch) takes more items from the source than a chunk has.
    #[non_exhaustive]
    SourceLen {
        /// Items to read.
        source_len: usize,
        /// Items in a chunk.
        chunk_len: usize,
    },
    /// The chunks of a [`Batch`](crate::Batch) would overlap.
    #[non_exhaustive]
    StrideTooShort {
        /// The parameter's name.
        buffer: &'static str,
        /// Elements in one of its chunks, or `usize::MAX` if there are more.
        needed: usize,
        /// Its stride.
        stride: usize,
    },
    /// A [`Batch`](crate::Batch) reaches past the end of a slice.
    #[non_exhaustive]
    SliceTooShort {
        /// The parameter's name.
        buffer: &'static str,
        /// Elements up to the end of its last chunk, or `usize::MAX` if there are more.
        needed: usize,
        /// Elements given.
        len: usize,
    },
    /// The slice for a count does not have exactly one element.
    #[non_exhaustive]
    CountLen {
        /// Its length.
        len: usize,
    },
    /// The scratch space is shorter than
    /// [`positions_scratch_len`](crate::raw::Kernels::positions_scratch_len).
    #[non_exhaustive]
    ScratchTooShort {
        /// Elements needed.
        needed: usize,
        /// Elements given.
        len: usize,
    },
    /// The module lacks an entry point.
    #[non_exhaustive]
    MissingKernel {
        /// The entry point.
        name: String,
    },
    /// NVIDIA's driver is not installed, or cannot be loaded.
    #[non_exhaustive]
    NoDriver {
        /// What the system's loader said.
        reason: String,
    },
    /// A driver call failed.
    #[non_exhaustive]
    Driver {
        /// The driver function.
        call: &'static str,
        /// Its raw `CUresult`.
        code: u32,
        /// What else is known, such as the PTX compiler's words.
        log: String,
    },
}

/// The error for a driver call that gave `code`.
pub fn driver_error(call: &'static str, code: u32) -> Error {
    Error::Driver { call, code, log: String::new() }
}

/// The driver cannot always be asked: a stub library, or one that failed to start, has no messages.
fn cause(code: u32) -> &'static str {
    match code {
        1 => "an argument is invalid",
        2 => "the device is out of memory",
        3 | 201 => {
            "no CUDA context is current on this thread; make one first, as `cust::quick_init` and cudarc's `CudaContext::new` do"
        }
        4 | 709 => "the CUDA context has been destroyed",
        34 => "libcuda is the toolkit's stub library, not a driver; take `stubs` off the library path",
        46 => "the device is busy or unavailable; another process may hold it in exclusive mode",
        100 => "there is no CUDA device",
        209 => "the module has no code for this GPU; the kernels need sm_75 or later",
        200 | 218 => "the driver cannot compile the PTX",
        221 => "the driver's PTX compiler library is missing",
        222 => "the driver is too old for this PTX; update the NVIDIA driver",
        400 => "the stream or module belongs to another context, or has been destroyed",
        700 => "a kernel used an illegal address; the context is no longer usable",
        701 => "a block has more threads, or needs more registers, than the kernel or the GPU allows",
        715 => "a kernel reached an instruction that the device cannot run; the context is no longer usable",
        716 => "a kernel used a misaligned address; the context is no longer usable",
        719 => "a kernel trapped or failed; the context is no longer usable",
        801 => "the device does not support the operation",
        803 => "the CUDA library and the kernel driver do not match; reboot, or reinstall the driver",
        804 => {
            "the forward-compatibility library and this GPU do not match; take `cuda-compat` off the library path"
        }
        _ => "see `CUresult` in NVIDIA's driver API manual",
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Shape(error) => error.fmt(f),
            Self::Overlap { first, second, bytes } => {
                write!(f, "`{first}` and `{second}` overlap by {bytes} bytes")
            }
            Self::Misaligned { buffer, address, alignment } => {
                write!(f, "`{buffer}` is at {address:#x}, which is not a multiple of {alignment}")
            }
            Self::SizeOverflow { buffer, address, len, element_bytes } => write!(
                f,
                "`{buffer}` does not fit the address space: {len} elements of {element_bytes} bytes at {address:#x}"
            ),
            Self::TooLarge { what, bytes, max_bytes } => {
                write!(f, "too large for one call: {what} has {bytes} bytes, and the most is {max_bytes}")
            }
            Self::NoDriver { reason } => {
                write!(f, "no NVIDIA driver could be loaded; install one to use the GPU ({reason})")
            }
            Self::Stride { len, chunk_len, stride } => {
                write!(f, "cannot split {len} elements into chunks of {chunk_len} that start {stride} apart")
            }
            Self::SourceLen { source_len, chunk_len } => {
                write!(f, "cannot pad {source_len} items to a chunk of {chunk_len}")
            }
            Self::StrideTooShort { buffer, needed, stride } => {
                write!(f, "the stride of `{buffer}` must be at least {needed} elements but is {stride}")
            }
            Self::SliceTooShort { buffer, needed, len } => {
                write!(f, "`{buffer}` needs at least {needed} elements but has {len}")
            }
            Self::CountLen { len } => write!(f, "`count` must have 1 element but has {len}"),
            Self::ScratchTooShort { needed, len } => {
                write!(f, "`scratch` needs {needed} elements but has {len}")
            }
            Self::MissingKernel { name } => write!(f, "the module has no entry point `{name}`"),
            Self::Driver { call, code, log } => {
                let separator = if log.is_empty() { "" } else { "\n" };
                write!(f, "{call} gave error {code}: {}{separator}{log}", cause(*code))
            }
        }
    }
}

impl std::error::Error for Error {}

impl From<bitrev::Error> for Error {
    fn from(error: bitrev::Error) -> Self {
        Self::Shape(error)
    }
}
