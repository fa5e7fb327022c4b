//! Slices as checked address ranges.

use bitrev::internals::shape;
use bitrev_abi::VECTOR_BYTES;

use super::Slice;
use crate::Error;

/// The most that a call takes of one slice. Within it, no size that a plan computes overflows.
const MAX_BYTES: u64 = 1 << 46;

/// The widest access that divides each of some addresses and sizes, which are ORed together.
pub fn widest_unit(multiples: u64) -> u64 {
    1 << (multiples | VECTOR_BYTES as u64).trailing_zeros()
}

/// The memory of one argument.
#[derive(Clone, Copy)]
pub struct Span {
    name: &'static str,
    pub address: u64,
    pub bytes: u64,
}

impl Span {
    pub fn of<T>(name: &'static str, Slice { address, len, .. }: Slice<T>) -> Result<Self, Error> {
        let (element_bytes, alignment) = (size_of::<T>(), align_of::<T>());
        let bytes = (len as u64).checked_mul(element_bytes as u64);
        let Some(bytes) = bytes.filter(|&bytes| address.checked_add(bytes).is_some()) else {
            return Err(Error::SizeOverflow { buffer: name, address, len, element_bytes });
        };
        if bytes > MAX_BYTES {
            return Err(Error::TooLarge { what: name, bytes, max_bytes: MAX_BYTES });
        }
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
        self.address + self.bytes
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
    pub fn ends(self) -> [u64; 2] {
        [self.source, self.destination]
    }

    pub fn in_place<T>(data: Slice<T>) -> Result<Self, Error> {
        let Span { address, bytes, .. } = Span::of("data", data)?;
        Ok(Self { source: address, destination: address, bytes })
    }

    pub fn between<T>(source: Slice<T>, destination: Slice<T>) -> Result<Self, Error> {
        shape::same_len(source.len, destination.len)?;
        let (source, destination) = (Span::of("source", source)?, Span::of("destination", destination)?);
        Span::disjoint(&[source, destination])?;
        Ok(Self { source: source.address, destination: destination.address, bytes: source.bytes })
    }
}
