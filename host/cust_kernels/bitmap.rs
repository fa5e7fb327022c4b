//! The methods on bitmaps.

use bitrev::Word;
use cust::memory::{DeviceCopy, DeviceSlice};
use cust::stream::Stream;

use super::{Kernels, handle, slice};
use crate::{Error, raw};

/// A type that the GPU writes positions in: `u32`, `u64`, `i32` or `i64`. The trait is sealed.
pub trait Position: DeviceCopy + raw::Position {}
impl Position for u32 {}
impl Position for u64 {}
impl Position for i32 {}
impl Position for i64 {}

impl Kernels {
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

    /// The elements of scratch space that [`positions_into`](Self::positions_into) and
    /// [`filter_into`](Self::filter_into) need for a view of `len` bits: see [`raw::Kernels::positions_scratch_len`].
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

    /// Writes the `values` whose bits are set to `output`, in order, and their number to the one element of `count`.
    /// The view starts at bit `offset` of `words`, and is as long as `values`, whose elements may have any size.
    ///
    /// # Errors
    ///
    /// As for [`raw::Kernels::filter_into`].
    ///
    /// # Safety
    ///
    /// See [`Kernels`].
    #[doc = example!(
        "let (words, values) = (DeviceBuffer::from_slice(&[0b1011_0110_u8])?, DeviceBuffer::from_slice(b\"abcd\")?);"
        "let (mut output, mut count) = (DeviceBuffer::zeroed(3)?, DeviceBuffer::zeroed(1)?);"
        "let mut scratch = DeviceBuffer::zeroed(Kernels::positions_scratch_len(4))?;"
        "unsafe { kernels.filter_into(&stream, &words, 2, &values, &mut output, &mut count, &mut scratch)? };"
        "stream.synchronize()?;"
        "assert_eq!((count.as_host_vec()?, output.as_host_vec()?), (vec![3], b\"acd\".to_vec()));"
    )]
    #[expect(clippy::too_many_arguments, reason = "every buffer is the caller's")]
    pub unsafe fn filter_into<W: Word + DeviceCopy, T: DeviceCopy>(
        &self,
        stream: &Stream,
        words: &DeviceSlice<W>,
        offset: usize,
        values: &DeviceSlice<T>,
        output: &mut DeviceSlice<T>,
        count: &mut DeviceSlice<u64>,
        scratch: &mut DeviceSlice<u64>,
    ) -> Result<(), Error> {
        let (words, values, output) = (slice(words), slice(values), slice(output));
        // SAFETY: the caller's promise.
        unsafe {
            self.0.filter_into(handle(stream), words, offset, values, output, slice(count), slice(scratch))
        }
    }
}
