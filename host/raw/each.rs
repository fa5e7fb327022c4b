//! Launches the element-wise kernels.

use bitrev::Word;
use bitrev_abi::Kernel;
use bitrev_abi::each::{self as abi, Each};

use super::span::Transfer;
use super::{Kernels, Slice, Stream};
use crate::Error;

impl Kernels {
    /// Reverses the bits of every element, in place.
    ///
    /// # Safety
    ///
    /// See [`Kernels`].
    pub unsafe fn brev_each<T: Word>(&self, stream: Stream, data: Slice<T>) -> Result<(), Error> {
        // SAFETY: the caller's promise.
        unsafe { self.launch_brev::<T>(stream, Transfer::in_place(data)?) }
    }

    /// Replaces every element with its count of trailing zeros.
    ///
    /// # Safety
    ///
    /// See [`Kernels`].
    pub unsafe fn ctz_each<T: Word>(&self, stream: Stream, data: Slice<T>) -> Result<(), Error> {
        // SAFETY: the caller's promise.
        unsafe { self.launch_ctz::<T>(stream, Transfer::in_place(data)?) }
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
    pub unsafe fn brev_each_into<T: Word>(
        &self,
        stream: Stream,
        source: Slice<T>,
        destination: Slice<T>,
    ) -> Result<(), Error> {
        // SAFETY: the caller's promise.
        unsafe { self.launch_brev::<T>(stream, Transfer::between(source, destination)?) }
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
    pub unsafe fn ctz_each_into<T: Word>(
        &self,
        stream: Stream,
        source: Slice<T>,
        destination: Slice<T>,
    ) -> Result<(), Error> {
        // SAFETY: the caller's promise.
        unsafe { self.launch_ctz::<T>(stream, Transfer::between(source, destination)?) }
    }

    unsafe fn launch_brev<T: Word>(&self, stream: Stream, transfer: Transfer) -> Result<(), Error> {
        // SAFETY: the caller's promise.
        unsafe {
            match size_of::<T>() {
                1 => self.launch_each(stream, abi::bitrev_brev_each_u8, transfer),
                2 => self.launch_each(stream, abi::bitrev_brev_each_u16, transfer),
                4 => self.launch_each(stream, abi::bitrev_brev_each_u32, transfer),
                8 => self.launch_each(stream, abi::bitrev_brev_each_u64, transfer),
                _ => self.launch_each(stream, abi::bitrev_brev_each_u128, transfer),
            }
        }
    }

    unsafe fn launch_ctz<T: Word>(&self, stream: Stream, transfer: Transfer) -> Result<(), Error> {
        // SAFETY: the caller's promise.
        unsafe {
            match size_of::<T>() {
                1 => self.launch_each(stream, abi::bitrev_ctz_each_u8, transfer),
                2 => self.launch_each(stream, abi::bitrev_ctz_each_u16, transfer),
                4 => self.launch_each(stream, abi::bitrev_ctz_each_u32, transfer),
                8 => self.launch_each(stream, abi::bitrev_ctz_each_u64, transfer),
                _ => self.launch_each(stream, abi::bitrev_ctz_each_u128, transfer),
            }
        }
    }

    unsafe fn launch_each<T: Copy>(
        &self,
        stream: Stream,
        kernel: Kernel<Each<T>>,
        Transfer { source, destination, bytes }: Transfer,
    ) -> Result<(), Error> {
        let len = bytes / size_of::<T>() as u64;
        let each = Each { source: source as _, destination: destination as _, len };
        // SAFETY: the transfer is checked, and the caller keeps its buffers alive.
        unsafe { self.module.launch(stream, kernel, each) }
    }
}
