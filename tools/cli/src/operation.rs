//! The bulk operations that map one buffer to another, on either processor and by definition.

use std::fmt::Debug;

use anyhow::Result;
use bitrev_conformance::{Int, oracle};
use bytemuck::Pod;
use cust::memory::{DeviceCopy, DeviceSlice};

use crate::device::Device;

/// Plain bytes that either processor can hold.
pub trait Element: Pod + DeviceCopy + Default + PartialEq + Debug {}
impl<T: Pod + DeviceCopy + Default + PartialEq + Debug> Element for T {}

/// An operation that is in place works on `destination` alone.
pub trait Operation<T: Element>: Copy {
    fn name(self) -> &'static str;
    fn is_in_place(self) -> bool;
    /// The shortest length from `len` up that the operation takes.
    fn round_up(self, len: usize) -> usize;
    /// Where the result at `index` comes from, and what it must be.
    fn expected(self, source: &[T], index: usize) -> (usize, T);
    fn on_cpu(self, source: &[T], destination: &mut [T]) -> Result<()>;
    /// # Safety
    ///
    /// The buffers outlive the work.
    unsafe fn on_device(
        self,
        device: &Device,
        source: &DeviceSlice<T>,
        destination: &mut DeviceSlice<T>,
    ) -> Result<()>;
}

#[derive(Clone, Copy, PartialEq)]
pub enum Each {
    Brev,
    BrevInto,
    Ctz,
    CtzInto,
}

impl Each {
    pub const ALL: [Self; 4] = [Self::Brev, Self::BrevInto, Self::Ctz, Self::CtzInto];
}

impl<T: Element + Int> Operation<T> for Each {
    fn name(self) -> &'static str {
        match self {
            Self::Brev => "brev_each",
            Self::BrevInto => "brev_each_into",
            Self::Ctz => "ctz_each",
            Self::CtzInto => "ctz_each_into",
        }
    }

    fn is_in_place(self) -> bool {
        matches!(self, Self::Brev | Self::Ctz)
    }

    fn round_up(self, len: usize) -> usize {
        len
    }

    fn expected(self, source: &[T], index: usize) -> (usize, T) {
        match self {
            Self::Brev | Self::BrevInto => (index, oracle::brev(source[index])),
            Self::Ctz | Self::CtzInto => (index, oracle::ctz_lane(source[index])),
        }
    }

    fn on_cpu(self, source: &[T], destination: &mut [T]) -> Result<()> {
        match self {
            Self::Brev => bitrev::brev_each(destination),
            Self::BrevInto => bitrev::brev_each_into(source, destination)?,
            Self::Ctz => bitrev::ctz_each(destination),
            Self::CtzInto => bitrev::ctz_each_into(source, destination)?,
        }
        Ok(())
    }

    unsafe fn on_device(
        self,
        device: &Device,
        source: &DeviceSlice<T>,
        destination: &mut DeviceSlice<T>,
    ) -> Result<()> {
        let Device { kernels, stream, .. } = device;
        // SAFETY: the caller's promise.
        Ok(unsafe {
            match self {
                Self::Brev => kernels.brev_each(stream, destination),
                Self::BrevInto => kernels.brev_each_into(stream, source, destination),
                Self::Ctz => kernels.ctz_each(stream, destination),
                Self::CtzInto => kernels.ctz_each_into(stream, source, destination),
            }
        }?)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Permute {
    Whole,
    Into,
    Rows { width: usize },
    Chunks { len: usize },
}

impl<T: Element> Operation<T> for Permute {
    fn name(self) -> &'static str {
        match self {
            Self::Whole => "permute",
            Self::Into => "permute_into",
            Self::Rows { .. } => "permute_rows",
            Self::Chunks { .. } => "permute_chunks",
        }
    }

    fn is_in_place(self) -> bool {
        self != Self::Into
    }

    fn round_up(self, len: usize) -> usize {
        match self {
            Self::Whole | Self::Into => len.next_power_of_two(),
            Self::Rows { width } => len.div_ceil(width).next_power_of_two() * width,
            Self::Chunks { len: chunk_len } => len.next_multiple_of(chunk_len),
        }
    }

    fn expected(self, source: &[T], index: usize) -> (usize, T) {
        // The permutation is its own inverse.
        let from = match self {
            Self::Whole | Self::Into => oracle::permuted_index(index, source.len()),
            Self::Rows { width } => {
                oracle::permuted_index(index / width, source.len() / width) * width + index % width
            }
            Self::Chunks { len } => index / len * len + oracle::permuted_index(index % len, len),
        };
        (from, source[from])
    }

    fn on_cpu(self, source: &[T], destination: &mut [T]) -> Result<()> {
        Ok(match self {
            Self::Whole => bitrev::permute(destination),
            Self::Into => bitrev::permute_into(source, destination),
            Self::Rows { width } => bitrev::permute_rows(destination, width),
            Self::Chunks { len } => bitrev::permute_chunks(destination, len),
        }?)
    }

    unsafe fn on_device(
        self,
        device: &Device,
        source: &DeviceSlice<T>,
        destination: &mut DeviceSlice<T>,
    ) -> Result<()> {
        let Device { kernels, stream, .. } = device;
        // SAFETY: the caller's promise.
        Ok(unsafe {
            match self {
                Self::Whole => kernels.permute(stream, destination),
                Self::Into => kernels.permute_into(stream, source, destination),
                Self::Rows { width } => kernels.permute_rows(stream, destination, width),
                Self::Chunks { len } => kernels.permute_chunks(stream, destination, len),
            }
        }?)
    }
}
