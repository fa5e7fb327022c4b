//! The launcher on cust's types, which it turns into those of [`raw`].

use bitrev::Word;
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

/// A type that the GPU writes positions in: `u32` or `u64`. The trait is sealed.
pub trait Position: DeviceCopy + raw::Position {}
impl Position for u32 {}
impl Position for u64 {}

/// The kernels, loaded in one context.
///
/// The methods have the names of `bitrev`'s bulk functions. Each checks its arguments and then only enqueues
/// on the given stream: it never stages, allocates or synchronises. Any slice that is aligned to its element
/// type works, and an empty one launches nothing. A fault in a kernel is reported by whatever synchronises
/// next.
///
/// # Safety
///
/// The methods are `unsafe` as cust's asynchronous calls are. Until the work has finished, the buffers must
/// stay allocated, and nothing outside the stream's order may write them or read those that the work writes.
/// The context must be alive and current during each call; cust's buffers do not keep it alive. This value may
/// be dropped at any time: after its context, or while another is current.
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

    /// Reverses the bits of every element, in place.
    ///
    /// # Errors
    ///
    /// As for [`raw::Kernels::brev_each`].
    ///
    /// # Safety
    ///
    /// See [`Kernels`].
    #[doc = example!(
        "let mut data = DeviceBuffer::from_slice(&[1_u8, 6])?;"
        "unsafe { kernels.brev_each(&stream, &mut data)? };"
        "stream.synchronize()?;"
        "assert_eq!(data.as_host_vec()?, [0x80, 0x60]);"
    )]
    pub unsafe fn brev_each<T: Word + DeviceCopy>(
        &self,
        stream: &Stream,
        data: &mut DeviceSlice<T>,
    ) -> Result<(), Error> {
        // SAFETY: the caller's promise.
        unsafe { self.0.brev_each(handle(stream), slice(data)) }
    }

    /// Replaces every element with its count of trailing zeros.
    ///
    /// # Errors
    ///
    /// As for [`raw::Kernels::ctz_each`].
    ///
    /// # Safety
    ///
    /// See [`Kernels`].
    #[doc = example!(
        "let mut data = DeviceBuffer::from_slice(&[8_i64, 0])?;"
        "unsafe { kernels.ctz_each(&stream, &mut data)? };"
        "stream.synchronize()?;"
        "assert_eq!(data.as_host_vec()?, [3, 64]);"
    )]
    pub unsafe fn ctz_each<T: Word + DeviceCopy>(
        &self,
        stream: &Stream,
        data: &mut DeviceSlice<T>,
    ) -> Result<(), Error> {
        // SAFETY: the caller's promise.
        unsafe { self.0.ctz_each(handle(stream), slice(data)) }
    }

    /// Writes every element of `source`, with its bits reversed, to `destination`.
    ///
    /// # Errors
    ///
    /// As for [`raw::Kernels::brev_each_into`].
    ///
    /// # Safety
    ///
    /// See [`Kernels`].
    #[doc = example!(
        "let (source, mut reversed) = (DeviceBuffer::from_slice(&[1_u16])?, DeviceBuffer::zeroed(1)?);"
        "unsafe { kernels.brev_each_into(&stream, &source, &mut reversed)? };"
        "stream.synchronize()?;"
        "assert_eq!(reversed.as_host_vec()?, [0x8000]);"
    )]
    pub unsafe fn brev_each_into<T: Word + DeviceCopy>(
        &self,
        stream: &Stream,
        source: &DeviceSlice<T>,
        destination: &mut DeviceSlice<T>,
    ) -> Result<(), Error> {
        // SAFETY: the caller's promise.
        unsafe { self.0.brev_each_into(handle(stream), slice(source), slice(destination)) }
    }

    /// Writes the count of trailing zeros of every element of `source` to `destination`.
    ///
    /// # Errors
    ///
    /// As for [`raw::Kernels::ctz_each_into`].
    ///
    /// # Safety
    ///
    /// See [`Kernels`].
    #[doc = example!(
        "let (source, mut counts) = (DeviceBuffer::from_slice(&[48_u32])?, DeviceBuffer::zeroed(1)?);"
        "unsafe { kernels.ctz_each_into(&stream, &source, &mut counts)? };"
        "stream.synchronize()?;"
        "assert_eq!(counts.as_host_vec()?, [4]);"
    )]
    pub unsafe fn ctz_each_into<T: Word + DeviceCopy>(
        &self,
        stream: &Stream,
        source: &DeviceSlice<T>,
        destination: &mut DeviceSlice<T>,
    ) -> Result<(), Error> {
        // SAFETY: the caller's promise.
        unsafe { self.0.ctz_each_into(handle(stream), slice(source), slice(destination)) }
    }

    /// Moves element `i` to `brev_low(i, log2 len)`, in place.
    ///
    /// # Errors
    ///
    /// As for [`raw::Kernels::permute`].
    ///
    /// # Safety
    ///
    /// See [`Kernels`].
    #[doc = example!(
        "let mut data = DeviceBuffer::from_slice(&[0.0_f32, 1.0, 2.0, 3.0])?;"
        "unsafe { kernels.permute(&stream, &mut data)? };"
        "stream.synchronize()?;"
        "assert_eq!(data.as_host_vec()?, [0.0, 2.0, 1.0, 3.0]);"
    )]
    pub unsafe fn permute<T: DeviceCopy>(
        &self,
        stream: &Stream,
        data: &mut DeviceSlice<T>,
    ) -> Result<(), Error> {
        // SAFETY: the caller's promise.
        unsafe { self.0.permute(handle(stream), slice(data)) }
    }

    /// Like [`permute`](Self::permute), into another buffer.
    ///
    /// # Errors
    ///
    /// As for [`raw::Kernels::permute_into`].
    ///
    /// # Safety
    ///
    /// See [`Kernels`].
    #[doc = example!(
        "let source = DeviceBuffer::from_slice(&[0_u64, 1, 2, 3])?;"
        "let mut permuted = DeviceBuffer::zeroed(4)?;"
        "unsafe { kernels.permute_into(&stream, &source, &mut permuted)? };"
        "stream.synchronize()?;"
        "assert_eq!(permuted.as_host_vec()?, [0, 2, 1, 3]);"
    )]
    pub unsafe fn permute_into<T: DeviceCopy>(
        &self,
        stream: &Stream,
        source: &DeviceSlice<T>,
        destination: &mut DeviceSlice<T>,
    ) -> Result<(), Error> {
        // SAFETY: the caller's promise.
        unsafe { self.0.permute_into(handle(stream), slice(source), slice(destination)) }
    }

    /// Permutes the rows of a row-major matrix with `width` elements in a row, in place.
    ///
    /// # Errors
    ///
    /// As for [`raw::Kernels::permute_rows`].
    ///
    /// # Safety
    ///
    /// See [`Kernels`].
    #[doc = example!(
        "let mut matrix = DeviceBuffer::from_slice(b\"aaabbbcccddd\")?;"
        "unsafe { kernels.permute_rows(&stream, &mut matrix, 3)? };"
        "stream.synchronize()?;"
        "assert_eq!(matrix.as_host_vec()?, b\"aaacccbbbddd\");"
    )]
    pub unsafe fn permute_rows<T: DeviceCopy>(
        &self,
        stream: &Stream,
        data: &mut DeviceSlice<T>,
        width: usize,
    ) -> Result<(), Error> {
        // SAFETY: the caller's promise.
        unsafe { self.0.permute_rows(handle(stream), slice(data), width) }
    }

    /// Like [`permute_rows`](Self::permute_rows), into another buffer.
    ///
    /// # Errors
    ///
    /// As for [`raw::Kernels::permute_rows_into`].
    ///
    /// # Safety
    ///
    /// See [`Kernels`].
    #[doc = example!(
        "let (source, mut permuted) = (DeviceBuffer::from_slice(b\"aAbBcCdD\")?, DeviceBuffer::zeroed(8)?);"
        "unsafe { kernels.permute_rows_into(&stream, &source, &mut permuted, 2)? };"
        "stream.synchronize()?;"
        "assert_eq!(permuted.as_host_vec()?, b\"aAcCbBdD\");"
    )]
    pub unsafe fn permute_rows_into<T: DeviceCopy>(
        &self,
        stream: &Stream,
        source: &DeviceSlice<T>,
        destination: &mut DeviceSlice<T>,
        width: usize,
    ) -> Result<(), Error> {
        // SAFETY: the caller's promise.
        unsafe { self.0.permute_rows_into(handle(stream), slice(source), slice(destination), width) }
    }

    /// Permutes each chunk of `chunk_len` elements by itself, in place and in one launch: a batch of
    /// transforms.
    ///
    /// # Errors
    ///
    /// As for [`raw::Kernels::permute_chunks`].
    ///
    /// # Safety
    ///
    /// See [`Kernels`].
    #[doc = example!(
        "let mut batch = DeviceBuffer::from_slice(&[0_u32, 1, 2, 3, 10, 11, 12, 13])?;"
        "unsafe { kernels.permute_chunks(&stream, &mut batch, 4)? };"
        "stream.synchronize()?;"
        "assert_eq!(batch.as_host_vec()?, [0, 2, 1, 3, 10, 12, 11, 13]);"
    )]
    pub unsafe fn permute_chunks<T: DeviceCopy>(
        &self,
        stream: &Stream,
        data: &mut DeviceSlice<T>,
        chunk_len: usize,
    ) -> Result<(), Error> {
        // SAFETY: the caller's promise.
        unsafe { self.0.permute_chunks(handle(stream), slice(data), chunk_len) }
    }

    /// Like [`permute_chunks`](Self::permute_chunks), into another buffer.
    ///
    /// # Errors
    ///
    /// As for [`raw::Kernels::permute_chunks_into`].
    ///
    /// # Safety
    ///
    /// See [`Kernels`].
    #[doc = example!(
        "let (source, mut permuted) = (DeviceBuffer::from_slice(b\"abcdABCD\")?, DeviceBuffer::zeroed(8)?);"
        "unsafe { kernels.permute_chunks_into(&stream, &source, &mut permuted, 4)? };"
        "stream.synchronize()?;"
        "assert_eq!(permuted.as_host_vec()?, b\"acbdACBD\");"
    )]
    pub unsafe fn permute_chunks_into<T: DeviceCopy>(
        &self,
        stream: &Stream,
        source: &DeviceSlice<T>,
        destination: &mut DeviceSlice<T>,
        chunk_len: usize,
    ) -> Result<(), Error> {
        // SAFETY: the caller's promise.
        unsafe { self.0.permute_chunks_into(handle(stream), slice(source), slice(destination), chunk_len) }
    }

    /// Like [`permute_chunks`](Self::permute_chunks), for chunks that start `stride` elements apart. `data` may end
    /// with its last chunk or with its last gap. The gaps are neither read nor written.
    ///
    /// # Errors
    ///
    /// As for [`raw::Kernels::permute_strided`].
    ///
    /// # Safety
    ///
    /// See [`Kernels`].
    #[doc = example!(
        "let mut batch = DeviceBuffer::from_slice(b\"abcd, ABCD\")?;"
        "unsafe { kernels.permute_strided(&stream, &mut batch, 4, 6)? };"
        "stream.synchronize()?;"
        "assert_eq!(batch.as_host_vec()?, b\"acbd, ACBD\");"
    )]
    pub unsafe fn permute_strided<T: DeviceCopy>(
        &self,
        stream: &Stream,
        data: &mut DeviceSlice<T>,
        chunk_len: usize,
        stride: usize,
    ) -> Result<(), Error> {
        // SAFETY: the caller's promise.
        unsafe { self.0.permute_strided(handle(stream), slice(data), chunk_len, stride) }
    }

    /// Overwrites the one element of `count` with the number of set bits among `len` bits from bit `offset`
    /// of `words`, least significant bit first.
    ///
    /// # Errors
    ///
    /// As for [`raw::Kernels::count_ones`].
    ///
    /// # Safety
    ///
    /// See [`Kernels`].
    #[doc = example!(
        "let words = DeviceBuffer::from_slice(&[0b1011_0110_u8])?;"
        "let mut count = DeviceBuffer::zeroed(1)?;"
        "unsafe { kernels.count_ones(&stream, &words, 2, 4, &mut count)? };"
        "stream.synchronize()?;"
        "assert_eq!(count.as_host_vec()?, [3]);"
    )]
    pub unsafe fn count_ones<W: Word + DeviceCopy>(
        &self,
        stream: &Stream,
        words: &DeviceSlice<W>,
        offset: usize,
        len: usize,
        count: &mut DeviceSlice<u64>,
    ) -> Result<(), Error> {
        // SAFETY: the caller's promise.
        unsafe { self.0.count_ones(handle(stream), slice(words), offset, len, slice(count)) }
    }

    /// The elements of scratch space that [`positions_into`](Self::positions_into) needs for a view of `len`
    /// bits: see [`raw::Kernels::positions_scratch_len`].
    #[must_use]
    pub fn positions_scratch_len(len: usize) -> usize {
        raw::Kernels::positions_scratch_len(len)
    }

    /// Writes the positions of the set bits of a view, ascending and relative to `offset`, to `positions`,
    /// and their number to the one element of `count`. The view is as for [`count_ones`](Self::count_ones).
    ///
    /// # Errors
    ///
    /// As for [`raw::Kernels::positions_into`].
    ///
    /// # Safety
    ///
    /// See [`Kernels`].
    #[doc = example!(
        "let words = DeviceBuffer::from_slice(&[0b1011_0110_u8])?;"
        "let (mut positions, mut count) = (DeviceBuffer::<u32>::zeroed(3)?, DeviceBuffer::zeroed(1)?);"
        "let mut scratch = DeviceBuffer::zeroed(Kernels::positions_scratch_len(4))?;"
        "unsafe {"
        "    kernels.positions_into(&stream, &words, 2, 4, &mut positions, &mut count, &mut scratch)?;"
        "}"
        "stream.synchronize()?;"
        "assert_eq!((count.as_host_vec()?, positions.as_host_vec()?), (vec![3], vec![0, 2, 3]));"
    )]
    #[expect(clippy::too_many_arguments, reason = "every buffer is the caller's")]
    pub unsafe fn positions_into<W: Word + DeviceCopy, P: Position>(
        &self,
        stream: &Stream,
        words: &DeviceSlice<W>,
        offset: usize,
        len: usize,
        positions: &mut DeviceSlice<P>,
        count: &mut DeviceSlice<u64>,
        scratch: &mut DeviceSlice<u64>,
    ) -> Result<(), Error> {
        // SAFETY: the caller's promise.
        unsafe {
            self.0.positions_into(
                handle(stream),
                slice(words),
                offset,
                len,
                slice(positions),
                slice(count),
                slice(scratch),
            )
        }
    }
}
