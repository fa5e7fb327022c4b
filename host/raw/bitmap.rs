//! Launches the bitmap kernels.

use bitrev::Word;
use bitrev::internals::shape;
use bitrev_abi::bitmap::{self as abi, Count, Emit, GROUP_BITS, ROUND_BITS, Segments};
use bitrev_abi::{Kernel, VECTOR_BYTES};

use super::span::Span;
use super::{Kernels, Slice, Stream};
use crate::Error;

/// Enough warps to fill a large GPU, and few enough that their atomic additions to one count do not queue.
const MAX_COUNT_SEGMENTS: u64 = 1 << 13;
/// More, because the time to write a segment's positions varies with its density.
const MAX_POSITION_SEGMENTS: u64 = 1 << 15;

/// A type that the GPU writes positions in: `u32` or `u64`. The trait is sealed.
#[expect(private_bounds, reason = "sealed")]
pub trait Position: Sealed {}
trait Sealed: Copy {
    const KERNEL: Kernel<Emit<Self>>;
}

impl Position for u32 {}
impl Sealed for u32 {
    const KERNEL: Kernel<Emit<Self>> = abi::bitmap_positions_u32;
}
impl Position for u64 {}
impl Sealed for u64 {
    const KERNEL: Kernel<Emit<Self>> = abi::bitmap_positions_u64;
}

/// Checks a view, and cuts it into `at_most` segments.
fn segments(words: Span, offset: usize, len: usize, at_most: u64) -> Result<Segments, Error> {
    shape::view(words.bytes as usize, offset, len)?;
    let first_byte = words.address + offset as u64 / 8;
    let base = first_byte - first_byte % VECTOR_BYTES as u64;
    let first = (first_byte - base) * 8 + offset as u64 % 8;
    let end = first.saturating_add(len as u64);
    Ok(Segments {
        base: base as _,
        first,
        end,
        rounds_each: end.div_ceil(ROUND_BITS).div_ceil(at_most).max(1),
    })
}

fn count_span(count: Slice<u64>) -> Result<Span, Error> {
    if count.len == 1 { Span::of("count", count) } else { Err(Error::CountLen { len: count.len }) }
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
    pub unsafe fn count_ones<W: Word>(
        &self,
        stream: Stream,
        words: Slice<W>,
        offset: usize,
        len: usize,
        count: Slice<u64>,
    ) -> Result<(), Error> {
        let (words, count) = (Span::of("words", words)?, count_span(count)?);
        let segments = segments(words, offset, len, MAX_COUNT_SEGMENTS)?;
        Span::disjoint(&[words, count])?;
        // All segments are one group, whose sum is the count.
        let arguments =
            Count { segments, counts: 0 as _, sums: count.address as _, group_bits: u64::BITS - 1 };
        // SAFETY: the view is checked.
        unsafe {
            self.module.zero(stream, count)?;
            if len == 0 { Ok(()) } else { self.module.launch(stream, abi::bitmap_count, arguments) }
        }
    }

    /// The elements of scratch space that [`positions_into`](Self::positions_into) needs for a view of `len`
    /// bits.
    ///
    /// It grows with `len`, from 0 up to about 257 KiB, so one buffer can serve all shorter views.
    ///
    /// ```
    /// assert!(bitrev_cuda::raw::Kernels::positions_scratch_len(1 << 20) < 1000);
    /// ```
    #[must_use]
    pub fn positions_scratch_len(len: usize) -> usize {
        if len == 0 {
            return 0;
        }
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
    #[expect(clippy::too_many_arguments, reason = "every buffer is the caller's")]
    pub unsafe fn positions_into<W: Word, P: Position>(
        &self,
        stream: Stream,
        words: Slice<W>,
        offset: usize,
        len: usize,
        positions: Slice<P>,
        count: Slice<u64>,
        scratch: Slice<u64>,
    ) -> Result<(), Error> {
        let (words, count) = (Span::of("words", words)?, count_span(count)?);
        let segments = segments(words, offset, len, MAX_POSITION_SEGMENTS)?;
        shape::positions_fit(len, size_of::<P>() as u32 * 8)?;
        let needed = Self::positions_scratch_len(len);
        if scratch.len < needed {
            return Err(Error::ScratchTooShort { needed, len: scratch.len });
        }
        let (output, scratch) = (Span::of("positions", positions)?, Span::of("scratch", scratch)?);
        Span::disjoint(&[words, output, count, scratch])?;
        if len == 0 {
            // SAFETY: the caller's promise.
            return unsafe { self.module.zero(stream, count) };
        }

        // The scratch holds a sum per group, then a count per segment.
        let groups = scratch.first(segments.count().div_ceil(1 << GROUP_BITS) * size_of::<u64>() as u64);
        let (sums, counts) = (groups.address as *mut u64, groups.end() as *mut u64);
        let (output, capacity, total) = (output.address as _, positions.len as u64, count.address as _);
        // SAFETY: the view is checked, and the scratch holds every group and segment.
        unsafe {
            self.module.zero(stream, groups)?;
            self.module.launch(
                stream,
                abi::bitmap_count,
                Count { segments, counts, sums, group_bits: GROUP_BITS },
            )?;
            self.module.launch(stream, P::KERNEL, Emit { segments, counts, sums, output, capacity, total })
        }
    }
}
