//! Launches the permutation kernels.

use bitrev::internals::shape;
use bitrev_abi::permute::{self as abi, MAX_STAGED_BYTES, max_threads};
use bitrev_abi::{Arguments, Kernel, MAX_BLOCKS};

use super::span::{Span, Transfer, widest_unit};
use super::tiling::{Layout, Side};
use super::{Kernels, Slice, Stream};
use crate::{Batch, Error};

/// The rows of a matrix of `len` elements.
fn rows(len: usize, width: usize) -> Result<Batch, Error> {
    Ok(Batch::new(1 << shape::log_rows(len, width)?).width(width).count(len.min(1)))
}

/// The chunks of `len` elements.
fn chunks(len: usize, chunk_len: usize) -> Result<Batch, Error> {
    Ok(Batch::new(chunk_len).count(len >> shape::log_chunk_len(len, chunk_len)?))
}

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
        let batch = rows(data.len, width)?;
        // SAFETY: the caller's promise.
        unsafe { self.launch_permute::<T>(stream, Transfer::in_place(data)?.ends(), batch) }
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
        let (transfer, batch) = (Transfer::between(source, destination)?, rows(source.len, width)?);
        // SAFETY: the caller's promise.
        unsafe { self.launch_permute::<T>(stream, transfer.ends(), batch) }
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
        let batch = chunks(data.len, chunk_len)?;
        // SAFETY: the caller's promise.
        unsafe { self.launch_permute::<T>(stream, Transfer::in_place(data)?.ends(), batch) }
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
        let (transfer, batch) = (Transfer::between(source, destination)?, chunks(source.len, chunk_len)?);
        // SAFETY: the caller's promise.
        unsafe { self.launch_permute::<T>(stream, transfer.ends(), batch) }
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
        let len = data.len;
        Batch::new(chunk_len).check_chunk_len(len)?;
        if stride < chunk_len || ![0, chunk_len].contains(&(len % stride)) {
            return Err(Error::Stride { len, chunk_len, stride });
        }
        let batch = Batch::new(chunk_len).count(len.div_ceil(stride)).strides(stride, stride);
        // SAFETY: the caller's promise.
        unsafe { self.launch_permute::<T>(stream, Transfer::in_place(data)?.ends(), batch) }
    }

    /// Pads each chunk of `source` with zeros and permutes it into `destination`, all in one launch. [`Batch`] gives
    /// the shape. The slices may be longer than it needs. Neither the padding nor a gap is read, and no gap is written.
    ///
    /// # Errors
    ///
    /// If the batch's `chunk_len` is not a power of two, its `width` is 0, its `source_len` is more than `chunk_len` or
    /// a stride is less than a chunk. If a slice is too short, or what the batch takes of one overlaps the other's.
    ///
    /// # Safety
    ///
    /// See [`Kernels`].
    pub unsafe fn permute_batch<T>(
        &self,
        stream: Stream,
        source: Slice<T>,
        destination: Slice<T>,
        batch: Batch,
    ) -> Result<(), Error> {
        let [read, written] = batch.extents([source.len, destination.len])?;
        let source = Span::of("source", Slice::<T>::new(source.address, read))?;
        let destination = Span::of("destination", Slice::<T>::new(destination.address, written))?;
        Span::disjoint(&[source, destination])?;
        // The address of a source that is not read may be anything, and must not narrow the accesses.
        let ends = [if read == 0 { 0 } else { source.address }, destination.address];
        // SAFETY: the caller's promise.
        unsafe { self.launch_permute::<T>(stream, ends, batch) }
    }

    /// `ends` are the addresses of the source and the destination, against which the batch has been checked.
    unsafe fn launch_permute<T>(&self, stream: Stream, ends: [u64; 2], batch: Batch) -> Result<(), Error> {
        if batch.count == 0 || size_of::<T>() == 0 {
            return Ok(());
        }
        let bytes = |elements: usize| elements as u64 * size_of::<T>() as u64;
        let chunk_bytes = bytes(batch.chunk_len * batch.width);
        let side = |side: usize, items: usize| {
            // Where a stride is never taken, it must not narrow the accesses either.
            let is_taken = batch.count > 1 && items > 0;
            let stride = if is_taken { bytes(batch.both_strides()[side]) } else { chunk_bytes };
            Side { address: ends[side], chunk_bytes: bytes(items * batch.width), stride }
        };
        let (source, destination) = (side(0, batch.source_len), side(1, batch.chunk_len));
        let bits = if batch.chunk_len == 2 { 0 } else { batch.chunk_len.ilog2() };
        let layout =
            Layout { source, destination, item_bytes: chunk_bytes >> bits, bits, chunks: batch.count as u64 };
        // SAFETY: the caller's promise.
        unsafe {
            match ends {
                _ if bits > 0 || layout.sides_differ() => self.launch_layout(stream, layout),
                [from, to] if from == to => Ok(()),
                [from, to] if source.stride == chunk_bytes => self.module.copy(
                    stream,
                    Transfer { source: from, destination: to, bytes: layout.chunks * chunk_bytes },
                ),
                _ => self.launch_layout(stream, layout),
            }
        }
    }

    /// Takes the kernel with the widest accesses that the layout allows.
    unsafe fn launch_layout(&self, stream: Stream, layout: Layout) -> Result<(), Error> {
        let multiples = |side: Side| side.address | side.chunk_bytes | side.stride;
        let alignment = widest_unit(multiples(layout.source) | multiples(layout.destination));
        let (part, item_bytes) = (widest_unit(alignment | layout.item_bytes), layout.item_bytes);
        macro_rules! try_kernel {
            ($plain:ident $padded:ident if $suits:expr) => {
                // SAFETY: the layout is checked and aligned for this kernel, and the caller keeps it alive.
                let launched = unsafe {
                    match ($suits, layout.sides_differ()) {
                        (false, _) => None,
                        (true, false) => {
                            layout.plan().map(|plan| self.launch_plan(stream, layout, abi::$plain, plan))
                        }
                        (true, true) => layout
                            .plan_padded()
                            .map(|plan| self.launch_plan(stream, layout, abi::$padded, plan)),
                    }
                };
                if let Some(result) = launched {
                    return result;
                }
            };
        }
        try_kernel!(permute_16 permute_padded_16 if part == 16);
        try_kernel!(permute_8 permute_padded_8 if part == 8);
        // More steps spread a thread's fixed costs further. But a step of 4-byte units should be whole sectors, or
        // at least a whole row, and the larger the item, the fewer a tile has: 256, then 64, then 16.
        let tile_holds = |items: u32| item_bytes <= (MAX_STAGED_BYTES / items).into();
        let fits_a_step = item_bytes <= max_threads(4).into();
        try_kernel!(permute_4_in_16 permute_padded_4_in_16 if part == 4 && tile_holds(256));
        try_kernel!(permute_4_in_4 permute_padded_4_in_4 if part == 4 && !tile_holds(64) && fits_a_step);
        try_kernel!(permute_4_in_8 permute_padded_4_in_8 if part == 4);
        try_kernel!(permute_4_from_2 permute_padded_4_from_2 if part == 2 && alignment >= 4);
        try_kernel!(permute_4_from_1 permute_padded_4_from_1 if part == 1 && alignment >= 4);
        try_kernel!(permute_2 permute_padded_2 if part == 2);
        try_kernel!(permute_1 permute_padded_1 if true);
        unreachable!("bytes never straddle anything")
    }

    unsafe fn launch_plan<A: Arguments>(
        &self,
        stream: Stream,
        layout: Layout,
        kernel: Kernel<A>,
        plan: A,
    ) -> Result<(), Error> {
        let (blocks, bytes) = (plan.geometry().blocks, layout.chunks * layout.destination.chunk_bytes);
        if blocks > MAX_BLOCKS {
            return Err(Error::TooLarge {
                what: "the permutation",
                bytes,
                max_bytes: bytes / blocks * MAX_BLOCKS,
            });
        }
        // SAFETY: the caller's promise.
        unsafe { self.module.launch(stream, kernel, plan) }
    }
}
