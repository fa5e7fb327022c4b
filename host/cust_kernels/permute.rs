//! The permutations.

use cust::memory::{DeviceCopy, DeviceSlice};
use cust::stream::Stream;

use super::{Kernels, handle, slice};
use crate::{Batch, Error};

impl Kernels {
    /// Moves element `i` to `brev_low(i, log2 len)`, in place.
    ///
    /// # Errors
    ///
    /// As for [`raw::Kernels::permute`](crate::raw::Kernels::permute).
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
    /// As for [`raw::Kernels::permute_into`](crate::raw::Kernels::permute_into).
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
    /// As for [`raw::Kernels::permute_rows`](crate::raw::Kernels::permute_rows).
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
    /// As for [`raw::Kernels::permute_rows_into`](crate::raw::Kernels::permute_rows_into).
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
    /// As for [`raw::Kernels::permute_chunks`](crate::raw::Kernels::permute_chunks).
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
    /// As for [`raw::Kernels::permute_chunks_into`](crate::raw::Kernels::permute_chunks_into).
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
    /// As for [`raw::Kernels::permute_strided`](crate::raw::Kernels::permute_strided).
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

    /// Pads each chunk of `source` with zeros and permutes it into `destination`, all in one launch. [`Batch`] gives
    /// the shape. The slices may be longer than it needs. Neither the padding nor a gap is read, and no gap is written.
    ///
    /// # Errors
    ///
    /// As for [`raw::Kernels::permute_batch`](crate::raw::Kernels::permute_batch).
    ///
    /// # Safety
    ///
    /// See [`Kernels`].
    #[doc = example!(
        "let (columns, mut padded) = (DeviceBuffer::from_slice(&[1_u32, 2, 3, 11, 12, 13])?, DeviceBuffer::zeroed(8)?);"
        "let batch = bitrev_cuda::Batch::new(4).source_len(3).count(2);"
        "unsafe { kernels.permute_batch(&stream, &columns, &mut padded, batch)? };"
        "stream.synchronize()?;"
        "assert_eq!(padded.as_host_vec()?, [1, 3, 2, 0, 11, 13, 12, 0]);"
    )]
    pub unsafe fn permute_batch<T: DeviceCopy>(
        &self,
        stream: &Stream,
        source: &DeviceSlice<T>,
        destination: &mut DeviceSlice<T>,
        batch: Batch,
    ) -> Result<(), Error> {
        // SAFETY: the caller's promise.
        unsafe { self.0.permute_batch(handle(stream), slice(source), slice(destination), batch) }
    }
}
