//! Launches the element-wise kernels.

use bitrev::Word;
use cust::memory::{DeviceCopy, DeviceSlice};
use cust::stream::Stream;

use crate::geometry::{BLOCK_THREADS, EACH_VECTORS_PER_THREAD, VECTOR_BYTES};
use crate::kernels::BySize;
use crate::span::Transfer;
use crate::{Error, Kernels};

const BLOCK_BYTES: u64 = BLOCK_THREADS as u64 * (EACH_VECTORS_PER_THREAD * VECTOR_BYTES) as u64;

impl Kernels {
    /// Reverses the bits of every element, in place.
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
        unsafe { launch::<T>(&self.brev_each, stream, Transfer::in_place(data)?) }
    }

    /// Replaces every element with its count of trailing zeros.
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
        unsafe { launch::<T>(&self.ctz_each, stream, Transfer::in_place(data)?) }
    }

    /// Writes every element of `source`, with its bits reversed, to `destination`.
    ///
    /// # Errors
    ///
    /// If the slices differ in length or overlap.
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
        unsafe { launch::<T>(&self.brev_each, stream, Transfer::between(source, destination)?) }
    }

    /// Writes the count of trailing zeros of every element of `source` to `destination`.
    ///
    /// # Errors
    ///
    /// If the slices differ in length or overlap.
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
        unsafe { launch::<T>(&self.ctz_each, stream, Transfer::between(source, destination)?) }
    }
}

unsafe fn launch<T: Word>(variants: &BySize, stream: &Stream, transfer: Transfer) -> Result<(), Error> {
    let (Transfer { source, destination, bytes }, size) = (transfer, size_of::<T>() as u64);
    if bytes == 0 {
        return Ok(());
    }
    let kernel = variants.get(size).expect("every width of `Word` has a kernel");
    // SAFETY: the transfer is checked, and the caller keeps its buffers alive.
    unsafe {
        kernel.launch(stream, bytes.div_ceil(BLOCK_BYTES), BLOCK_THREADS, [source, destination, bytes / size])
    }
}
