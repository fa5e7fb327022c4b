//! Device slices as address ranges. cust's slices are `Copy`, so `&mut` does not prove that two are disjoint.

use bitrev::internals::shape;
use cust::memory::{DeviceCopy, DeviceSlice};

use crate::Error;

/// The memory of one argument.
#[derive(Clone, Copy)]
pub struct Span {
    name: &'static str,
    pub address: u64,
    pub bytes: u64,
}

impl Span {
    pub fn of<T: DeviceCopy>(name: &'static str, slice: &DeviceSlice<T>) -> Result<Self, Error> {
        let (address, alignment) = (slice.as_device_ptr().as_raw(), align_of::<T>());
        let bytes = (slice.len() as u64).saturating_mul(size_of::<T>() as u64);
        if bytes > 0 && !address.is_multiple_of(alignment as u64) {
            return Err(Error::Misaligned { buffer: name, address, alignment });
        }
        Ok(Self { name, address, bytes })
    }

    /// Checks that no two share a byte.
    pub fn disjoint(spans: &[Self]) -> Result<(), Error> {
        for (index, first) in spans.iter().enumerate() {
            for second in &spans[index + 1..] {
                let bytes = first.end().min(second.end()).saturating_sub(first.address.max(second.address));
                if bytes > 0 {
                    return Err(Error::Overlap { first: first.name, second: second.name, bytes });
                }
            }
        }
        Ok(())
    }

    pub fn first(self, bytes: u64) -> Self {
        Self { bytes, ..self }
    }

    pub fn end(self) -> u64 {
        self.address.saturating_add(self.bytes)
    }
}

/// Where a kernel reads and where it writes: the same memory, or disjoint memory of the same size.
#[derive(Clone, Copy)]
pub struct Transfer {
    pub source: u64,
    pub destination: u64,
    pub bytes: u64,
}

impl Transfer {
    pub fn in_place<T: DeviceCopy>(data: &DeviceSlice<T>) -> Result<Self, Error> {
        let Span { address, bytes, .. } = Span::of("data", data)?;
        Ok(Self { source: address, destination: address, bytes })
    }

    pub fn between<T: DeviceCopy>(
        source: &DeviceSlice<T>,
        destination: &DeviceSlice<T>,
    ) -> Result<Self, Error> {
        shape::same_len(source.len(), destination.len())?;
        let (source, destination) = (Span::of("source", source)?, Span::of("destination", destination)?);
        Span::disjoint(&[source, destination])?;
        Ok(Self { source: source.address, destination: destination.address, bytes: source.bytes })
    }
}
