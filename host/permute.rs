//! Launches the permutation kernels.

use bitrev::internals::shape;
use cust::memory::{DeviceCopy, DeviceSlice};
use cust::stream::Stream;

use crate::geometry::{BLOCK_THREADS, VECTOR_BYTES, WARP_THREADS, tile_side_bits};
use crate::span::Transfer;
use crate::{Error, Kernels};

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
        let transfer = Transfer::between(source, destination)?;
        // SAFETY: the caller's promise.
        unsafe { self.launch_permute(stream, transfer, source.len(), shape::log_len(source.len())?) }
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
        let bits = shape::log_rows(data.len(), width)?;
        // SAFETY: the caller's promise.
        unsafe { self.launch_permute(stream, Transfer::in_place(data)?, data.len() / width, bits) }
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
        let bits = shape::log_chunk_len(data.len(), chunk_len)?;
        // SAFETY: the caller's promise.
        unsafe { self.launch_permute(stream, Transfer::in_place(data)?, data.len(), bits) }
    }

    /// Permutes each `2^bits` of the `items` equal parts of `transfer`.
    unsafe fn launch_permute(
        &self,
        stream: &Stream,
        transfer: Transfer,
        items: usize,
        bits: u32,
    ) -> Result<(), Error> {
        let Transfer { source, destination, bytes } = transfer;
        if bytes == 0 {
            return Ok(());
        }
        let (items, bits) = (items as u64, u64::from(bits));
        let item_bytes = bytes / items;
        let widest = VECTOR_BYTES as u64;
        let unit_bytes = 1 << (source | destination | item_bytes | widest).trailing_zeros();

        if let Some(kernel) =
            self.permute_tiles.get(item_bytes).filter(|_| unit_bytes == item_bytes.min(widest))
        {
            let tiles = items.div_ceil(1 << (2 * tile_side_bits(item_bytes as usize)));
            // SAFETY: the items are whole chunks, aligned as the kernel needs.
            return unsafe {
                kernel.launch(stream, tiles, BLOCK_THREADS, [source, destination, items, bits])
            };
        }

        let width = item_bytes / unit_bytes;
        // A narrow row gets a thread per unit, so that it is read in one piece.
        let threads =
            width.min(WARP_THREADS.into()).max(width.div_ceil(UNITS_PER_THREAD)).next_power_of_two();
        // The kernel strides over whatever a full grid does not cover.
        let blocks = (items * threads).div_ceil(BLOCK_THREADS.into()).min(i32::MAX as u64);
        let arguments = [source, destination, items, bits, width, threads.ilog2().into()];
        let kernel = self.permute_rows.get(unit_bytes).expect("every unit up to a vector has a kernel");
        // SAFETY: the items are whole chunks, and whole aligned units.
        unsafe { kernel.launch(stream, blocks, BLOCK_THREADS, arguments) }
    }
}
