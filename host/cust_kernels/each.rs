//! The element-wise methods.

use bitrev::Word;
use cust::memory::{DeviceCopy, DeviceSlice};
use cust::stream::Stream;

use super::{Kernels, handle, slice};
use crate::Error;

impl Kernels {
    /// Reverses the bits of every element, in place.
    ///
    /// # Errors
    ///
    /// As for [`raw::Kernels::brev_each`](crate::raw::Kernels::brev_each).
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
    /// As for [`raw::Kernels::ctz_each`](crate::raw::Kernels::ctz_each).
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
    /// As for [`raw::Kernels::brev_each_into`](crate::raw::Kernels::brev_each_into).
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
    /// As for [`raw::Kernels::ctz_each_into`](crate::raw::Kernels::ctz_each_into).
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
}
