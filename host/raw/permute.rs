//! Launches the permutation kernels.

use bitrev::internals::shape;
use bitrev_abi::permute::{self as abi, Rows, Tiles};
use bitrev_abi::{VECTOR_BYTES, WARP_THREADS};

use super::span::Transfer;
use super::{Kernels, Slice, Stream};
use crate::Error;

/// How many units of a wide row one thread moves.
const UNITS_PER_THREAD: u64 = 4;

impl Kernels {
    /// Moves element `i` to `brev_low(i, log2 len)`, in place.
    ///
    /// Elements of 4, 8, 16 and 32 bytes go through shared-memory tiles if their address is a multiple of
    /// their size (of 16, for 32 bytes), whatever their type's alignment. All others take a slower, general
    /// path.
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
        let transfer = Transfer::between(source, destination)?;
        // SAFETY: the caller's promise.
        unsafe { self.launch_permute(stream, transfer, source.len, shape::log_len(source.len)?) }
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
        unsafe { self.launch_permute(stream, Transfer::in_place(data)?, data.len / width, bits) }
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
        unsafe { self.launch_permute(stream, Transfer::in_place(data)?, data.len, bits) }
    }

    /// Permutes each `2^bits` of the `items` equal parts of `transfer`.
    unsafe fn launch_permute(
        &self,
        stream: Stream,
        transfer: Transfer,
        items: usize,
        bits: u32,
    ) -> Result<(), Error> {
        let Transfer { source, destination, bytes } = transfer;
        if bytes == 0 {
            return Ok(());
        }
        let items = items as u64;
        let item_bytes = bytes / items;
        let widest = VECTOR_BYTES as u64;
        let unit_bytes = 1 << (source | destination | item_bytes | widest).trailing_zeros();

        let width = item_bytes / unit_bytes;
        // A narrow row gets a thread per unit, so that it is read in one piece.
        let threads =
            width.min(WARP_THREADS.into()).max(width.div_ceil(UNITS_PER_THREAD)).next_power_of_two();
        macro_rules! launch {
            ($kernel:expr, $arguments:ident { $($fields:tt)+ }) => {{
                let (source, destination) = (source as _, destination as _);
                // SAFETY: the items are whole chunks, and whole aligned units.
                unsafe { self.module.launch(stream, $kernel, $arguments { source, destination, bits, $($fields)+ }) }
            }};
        }
        let (rows, thread_bits) = (items, threads.ilog2());
        match (unit_bytes, width) {
            (4, 1) => launch!(abi::permute_tiles_4, Tiles { len: items }),
            (8, 1) => launch!(abi::permute_tiles_8, Tiles { len: items }),
            (16, 1) => launch!(abi::permute_tiles_16, Tiles { len: items }),
            (16, 2) => launch!(abi::permute_tiles_32, Tiles { len: items }),
            (1, _) => launch!(abi::permute_rows_1, Rows { rows, width, thread_bits }),
            (2, _) => launch!(abi::permute_rows_2, Rows { rows, width, thread_bits }),
            (4, _) => launch!(abi::permute_rows_4, Rows { rows, width, thread_bits }),
            (8, _) => launch!(abi::permute_rows_8, Rows { rows, width, thread_bits }),
            _ => launch!(abi::permute_rows_16, Rows { rows, width, thread_bits }),
        }
    }
}
