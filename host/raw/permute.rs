//! Launches the permutation kernels.

use bitrev::internals::shape;
use bitrev_abi::VECTOR_BYTES;
use bitrev_abi::permute::{self as abi, MAX_STAGED_BYTES, max_threads};

use super::span::Transfer;
use super::tiling::Batch;
use super::{Kernels, Slice, Stream};
use crate::Error;

impl Kernels {
    /// Moves element `i` to `brev_low(i, log2 len)`, in place.
    ///
    /// Elements may have any size. Speed follows from their size and address, not from their type's alignment.
    ///
    /// # Errors
    ///
    /// If the length is neither 0 nor a power of two.
    ///
    /// # Safety
    ///
    /// See [`Kernels`].
    pub unsafe fn permute<T>(&self, stream: Stream, data: Slice<T>) -> Result<(), Error> {
        // SAFETY: the caller's promise.
        unsafe { self.permute_rows(stream, data, 1) }
    }

    /// Like [`permute`](Self::permute), into another buffer.
    ///
    /// # Errors
    ///
    /// If the slices differ in length or overlap, or the length is neither 0 nor a power of two.
    ///
    /// # Safety
    ///
    /// See [`Kernels`].
    pub unsafe fn permute_into<T>(
        &self,
        stream: Stream,
        source: Slice<T>,
        destination: Slice<T>,
    ) -> Result<(), Error> {
        // SAFETY: the caller's promise.
        unsafe { self.permute_rows_into(stream, source, destination, 1) }
    }

    /// Permutes the rows of a row-major matrix with `width` elements in a row, in place.
    ///
    /// # Errors
    ///
    /// If `width` is 0 or does not divide the length, or the number of rows is neither 0 nor a power of two.
    ///
    /// # Safety
    ///
    /// See [`Kernels`].
    pub unsafe fn permute_rows<T>(&self, stream: Stream, data: Slice<T>, width: usize) -> Result<(), Error> {
        let bits = shape::log_rows(data.len, width)?;
        // SAFETY: the caller's promise.
        unsafe { self.launch_permute::<T>(stream, Transfer::in_place(data)?, width, bits, data.len) }
    }

    /// Like [`permute_rows`](Self::permute_rows), into another buffer.
    ///
    /// # Errors
    ///
    /// As for `permute_rows`, and if the slices differ in length or overlap.
    ///
    /// # Safety
    ///
    /// See [`Kernels`].
    pub unsafe fn permute_rows_into<T>(
        &self,
        stream: Stream,
        source: Slice<T>,
        destination: Slice<T>,
        width: usize,
    ) -> Result<(), Error> {
        let (transfer, bits) = (Transfer::between(source, destination)?, shape::log_rows(source.len, width)?);
        // SAFETY: the caller's promise.
        unsafe { self.launch_permute::<T>(stream, transfer, width, bits, source.len) }
    }

    /// Permutes each chunk of `chunk_len` elements by itself, in place and in one launch: a batch of
    /// transforms.
    ///
    /// # Errors
    ///
    /// If `chunk_len` is not a power of two, or does not divide the length.
    ///
    /// # Safety
    ///
    /// See [`Kernels`].
    pub unsafe fn permute_chunks<T>(
        &self,
        stream: Stream,
        data: Slice<T>,
        chunk_len: usize,
    ) -> Result<(), Error> {
        let bits = shape::log_chunk_len(data.len, chunk_len)?;
        // SAFETY: the caller's promise.
        unsafe { self.launch_permute::<T>(stream, Transfer::in_place(data)?, 1, bits, chunk_len) }
    }

    /// Like [`permute_chunks`](Self::permute_chunks), into another buffer.
    ///
    /// # Errors
    ///
    /// As for `permute_chunks`, and if the slices differ in length or overlap.
    ///
    /// # Safety
    ///
    /// See [`Kernels`].
    pub unsafe fn permute_chunks_into<T>(
        &self,
        stream: Stream,
        source: Slice<T>,
        destination: Slice<T>,
        chunk_len: usize,
    ) -> Result<(), Error> {
        let transfer = Transfer::between(source, destination)?;
        let bits = shape::log_chunk_len(source.len, chunk_len)?;
        // SAFETY: the caller's promise.
        unsafe { self.launch_permute::<T>(stream, transfer, 1, bits, chunk_len) }
    }

    /// Like [`permute_chunks`](Self::permute_chunks), for chunks that start `stride` elements apart. `data` may end
    /// with its last chunk or with its last gap. The gaps are neither read nor written.
    ///
    /// # Errors
    ///
    /// If `chunk_len` is not a power of two, `stride` is less than it, or `data` ends anywhere else.
    ///
    /// # Safety
    ///
    /// See [`Kernels`].
    pub unsafe fn permute_strided<T>(
        &self,
        stream: Stream,
        data: Slice<T>,
        chunk_len: usize,
        stride: usize,
    ) -> Result<(), Error> {
        let (len, bits) = (data.len, shape::log_len(chunk_len)?);
        if chunk_len == 0 {
            shape::log_chunk_len(len, chunk_len)?;
        }
        if stride < chunk_len || ![0, chunk_len].contains(&(len % stride)) {
            return Err(Error::Stride { len, chunk_len, stride });
        }
        // SAFETY: the caller's promise.
        unsafe { self.launch_permute::<T>(stream, Transfer::in_place(data)?, 1, bits, stride) }
    }

    /// Permutes chunks of `2^bits` rows of `width` elements, which start `stride` elements apart.
    unsafe fn launch_permute<T>(
        &self,
        stream: Stream,
        transfer: Transfer,
        width: usize,
        bits: u32,
        stride: usize,
    ) -> Result<(), Error> {
        // Up to two items stay in their order.
        if transfer.bytes == 0 || (bits <= 1 && transfer.source == transfer.destination) {
            return Ok(());
        }
        if bits <= 1 {
            // SAFETY: the caller's promise.
            return unsafe { self.module.copy(stream, transfer) };
        }
        let [item_bytes, stride] =
            [width, stride].map(|len| (len as u64).saturating_mul(size_of::<T>() as u64));
        let chunks = transfer.bytes.div_ceil(stride);
        let stride = if chunks == 1 { item_bytes << bits } else { stride };
        // SAFETY: the caller's promise.
        unsafe { self.launch_batch(stream, Batch { transfer, item_bytes, bits, chunks, stride }) }
    }

    /// Takes the kernel with the widest accesses that the batch allows.
    unsafe fn launch_batch(&self, stream: Stream, batch: Batch) -> Result<(), Error> {
        let common_power = |bytes: u64| 1 << (bytes | VECTOR_BYTES as u64).trailing_zeros();
        let alignment: u64 = common_power(batch.transfer.source | batch.transfer.destination | batch.stride);
        let part = common_power(alignment | batch.item_bytes);
        macro_rules! try_kernel {
            ($kernel:expr, $suits:expr) => {
                if let Some(tiles) = $suits.then(|| batch.plan()).flatten() {
                    // SAFETY: the batch is checked and aligned for this kernel, and the caller keeps it alive.
                    return unsafe { self.module.launch(stream, $kernel, tiles) };
                }
            };
        }
        try_kernel!(abi::permute_16, part == 16);
        try_kernel!(abi::permute_8, part == 8);
        // More steps spread a thread's fixed costs further. But a step of 4-byte units should be whole sectors, or
        // at least a whole row, and the larger the item, the fewer a tile has: 256, then 64, then 16.
        let tile_holds = |items: u32| batch.item_bytes <= (MAX_STAGED_BYTES / items).into();
        try_kernel!(abi::permute_4_in_16, part == 4 && tile_holds(256));
        try_kernel!(
            abi::permute_4_in_4,
            part == 4 && !tile_holds(64) && batch.item_bytes <= max_threads(4).into()
        );
        try_kernel!(abi::permute_4_in_8, part == 4);
        try_kernel!(abi::permute_4_from_2, part == 2 && alignment >= 4);
        try_kernel!(abi::permute_4_from_1, part == 1 && alignment >= 4);
        try_kernel!(abi::permute_2, part == 2);
        try_kernel!(abi::permute_1, true);
        unreachable!("bytes never straddle anything")
    }
}
