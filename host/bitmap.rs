//! Launches the bitmap kernels.

use bitrev::Word;
use bitrev::internals::shape;
use cust::memory::{DeviceCopy, DeviceSlice};
use cust::stream::Stream;

use crate::driver::zero;
use crate::geometry::{BLOCK_THREADS, EMIT_THREADS, GROUP_BITS, ROUND_BITS, VECTOR_BYTES, WARP_THREADS};
use crate::span::Span;
use crate::{Error, Kernels};

/// Enough warps to fill a large GPU, and few enough that their atomic additions to one count do not queue.
const MAX_COUNT_SEGMENTS: u64 = 1 << 13;
/// More, because the time to write a segment's positions varies with its density.
const MAX_POSITION_SEGMENTS: u64 = 1 << 15;

/// A type that the GPU writes positions in: `u32` or `u64`. The trait is sealed.
#[expect(private_bounds, reason = "sealed")]
pub trait Position: DeviceCopy + Sealed {}
trait Sealed {}

impl Position for u32 {}
impl Sealed for u32 {}
impl Position for u64 {}
impl Sealed for u64 {}

/// Bits `first..end` from the vector-aligned address `base`, cut into one segment per warp.
struct Segments {
    base: u64,
    first: u64,
    end: u64,
    rounds_each: u64,
    count: u64,
}

impl Segments {
    fn new(words: Span, offset: usize, len: usize, at_most: u64) -> Result<Self, Error> {
        shape::view(words.bytes as usize, offset, len)?;
        let first_byte = words.address + offset as u64 / 8;
        let base = first_byte - first_byte % VECTOR_BYTES as u64;
        let first = (first_byte - base) * 8 + offset as u64 % 8;
        let end = first + len as u64;
        let rounds = end.div_ceil(ROUND_BITS);
        let rounds_each = rounds.div_ceil(at_most).max(1);
        Ok(Self { base, first, end, rounds_each, count: rounds.div_ceil(rounds_each) })
    }

    fn blocks(&self, threads: u32) -> u64 {
        self.count.div_ceil((threads / WARP_THREADS).into())
    }
}

fn count_span(count: &DeviceSlice<u64>) -> Result<Span, Error> {
    if count.len() == 1 { Span::of("count", count) } else { Err(Error::CountLen { len: count.len() }) }
}

impl Kernels {
    /// Overwrites the one element of `count` with the number of set bits among `len` bits from bit `offset`
    /// of `words`, least significant bit first.
    ///
    /// # Errors
    ///
    /// If the view reaches past the words, or `count` overlaps them or does not have one element.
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
        let (words, count) = (Span::of("words", words)?, count_span(count)?);
        let segments = Segments::new(words, offset, len, MAX_COUNT_SEGMENTS)?;
        Span::disjoint(&[words, count])?;
        // SAFETY: the view is checked. All segments are one group, whose sum is the count.
        unsafe {
            if len == 0 {
                zero(stream, count)
            } else {
                self.count_segments(stream, &segments, 0, count, u64::BITS - 1)
            }
        }
    }

    /// The elements of scratch space that [`positions_into`](Self::positions_into) needs for a view of `len`
    /// bits.
    ///
    /// It grows with `len`, up to about 257 KiB, so one buffer can serve all shorter views.
    ///
    /// ```
    /// assert!(bitrev_cuda::Kernels::positions_scratch_len(1 << 20) < 1000);
    /// ```
    #[must_use]
    pub fn positions_scratch_len(len: usize) -> usize {
        // A view that starts inside a vector may take one more round.
        let segments = ((len as u64).div_ceil(ROUND_BITS) + 1).min(MAX_POSITION_SEGMENTS);
        (segments + segments.div_ceil(1 << GROUP_BITS)) as usize
    }

    /// Writes the positions of the set bits of a view, ascending and relative to `offset`, to `positions`,
    /// and their number to the one element of `count`. The view is as for [`count_ones`](Self::count_ones).
    ///
    /// Nothing is written past the count. If `positions` is too short it is filled, and `count` still gives
    /// the length needed. `scratch` needs no initialising.
    ///
    /// # Errors
    ///
    /// As for `count_ones`; and if `len - 1` does not fit `P`, `scratch` is too short, or any two slices
    /// overlap.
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
        let (words, count) = (Span::of("words", words)?, count_span(count)?);
        let segments = Segments::new(words, offset, len, MAX_POSITION_SEGMENTS)?;
        shape::positions_fit(len, size_of::<P>() as u32 * 8)?;
        let needed = Self::positions_scratch_len(len);
        if scratch.len() < needed {
            return Err(Error::ScratchTooShort { needed, len: scratch.len() });
        }
        let (output, scratch) = (Span::of("positions", positions)?, Span::of("scratch", scratch)?);
        Span::disjoint(&[words, output, count, scratch])?;
        if len == 0 {
            // SAFETY: the caller's promise.
            return unsafe { zero(stream, count) };
        }

        // The scratch holds a sum per group, then a count per segment.
        let sums = scratch.first(segments.count.div_ceil(1 << GROUP_BITS) * size_of::<u64>() as u64);
        let counts = sums.end();
        let Segments { base, first, end, rounds_each, .. } = segments;
        let capacity = positions.len() as u64;
        let arguments =
            [base, first, end, rounds_each, counts, sums.address, output.address, capacity, count.address];
        let emit = self.bitmap_positions.get(size_of::<P>() as u64).expect("every `Position` has a kernel");
        // SAFETY: the view is checked, and the scratch holds every group and segment.
        unsafe {
            self.count_segments(stream, &segments, counts, sums, GROUP_BITS)?;
            emit.launch(stream, segments.blocks(EMIT_THREADS), EMIT_THREADS, arguments)
        }
    }

    /// `counts` is 0 if they are not wanted.
    unsafe fn count_segments(
        &self,
        stream: &Stream,
        segments: &Segments,
        counts: u64,
        sums: Span,
        group_bits: u32,
    ) -> Result<(), Error> {
        let Segments { base, first, end, rounds_each, .. } = *segments;
        let arguments = [base, first, end, rounds_each, counts, sums.address, group_bits.into()];
        // SAFETY: the caller's promise.
        unsafe {
            zero(stream, sums)?;
            self.bitmap_count.launch(stream, segments.blocks(BLOCK_THREADS), BLOCK_THREADS, arguments)
        }
    }
}
