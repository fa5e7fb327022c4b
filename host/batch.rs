//! The shape of a batch of permutations.

use bitrev::internals::shape;

use crate::Error;

/// What `permute_batch` does: some chunks of items, each of which is padded with zeros and permuted by itself.
///
/// ```
/// // Eight columns of 1,000 values lie one after the other. Each becomes 4,096.
/// let columns = bitrev_cuda::Batch::new(4096).source_len(1000).count(8);
/// // The same data as a row-major matrix.
/// let matrix = bitrev_cuda::Batch::new(4096).source_len(1000).width(8);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use = "each method gives a changed copy"]
pub struct Batch {
    pub(crate) chunk_len: usize,
    pub(crate) count: usize,
    pub(crate) width: usize,
    pub(crate) source_len: usize,
    strides: Option<[usize; 2]>,
}

impl Batch {
    /// One permutation of `chunk_len` items, which must be a power of two.
    pub const fn new(chunk_len: usize) -> Self {
        Self { chunk_len, count: 1, width: 1, source_len: chunk_len, strides: None }
    }

    /// That many chunks.
    pub const fn count(self, count: usize) -> Self {
        Self { count, ..self }
    }

    /// An item is a row of that many elements, at least one.
    pub const fn width(self, width: usize) -> Self {
        Self { width, ..self }
    }

    /// A chunk of the source has only that many items, up to `chunk_len`. The rest count as zero bytes.
    pub const fn source_len(self, source_len: usize) -> Self {
        Self { source_len, ..self }
    }

    /// The elements from one chunk's start to the next one's, on each side. The gaps are not touched.
    ///
    /// By default there are none: the strides are `source_len * width` and `chunk_len * width`.
    pub const fn strides(self, source: usize, destination: usize) -> Self {
        Self { strides: Some([source, destination]), ..self }
    }

    /// The elements of a chunk in the source and in the destination.
    fn chunk_elements(self) -> [usize; 2] {
        [self.source_len, self.chunk_len].map(|items| items.saturating_mul(self.width))
    }

    pub(crate) fn both_strides(self) -> [usize; 2] {
        self.strides.unwrap_or(self.chunk_elements())
    }

    /// `len` is only for the message.
    pub(crate) fn check_chunk_len(self, len: usize) -> Result<u32, Error> {
        Ok(shape::log_chunk_len(if self.chunk_len == 0 { len } else { 0 }, self.chunk_len)?)
    }

    /// Checks the batch against the lengths of the source and the destination, and gives how much it takes of each.
    pub(crate) fn extents(self, lens: [usize; 2]) -> Result<[usize; 2], Error> {
        let Self { chunk_len, count, width, source_len, .. } = self;
        self.check_chunk_len(lens[1])?;
        if width == 0 {
            shape::log_rows(lens[1], width)?;
        }
        if source_len > chunk_len {
            return Err(Error::SourceLen { source_len, chunk_len });
        }
        let extent = |side: usize, buffer| {
            let (chunk_elements, stride, len) =
                (self.chunk_elements()[side], self.both_strides()[side], lens[side]);
            if stride < chunk_elements {
                return Err(Error::StrideTooShort { buffer, needed: chunk_elements, stride });
            }
            match count.checked_sub(1).filter(|_| chunk_elements != 0) {
                None => Ok(0),
                Some(others) => match others.saturating_mul(stride).saturating_add(chunk_elements) {
                    needed if needed > len => Err(Error::SliceTooShort { buffer, needed, len }),
                    needed => Ok(needed),
                },
            }
        };
        Ok([extent(0, "source")?, extent(1, "destination")?])
    }
}
