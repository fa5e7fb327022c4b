//! Launches the bitmap kernels.

use std::{array, ptr};

use bitrev::Word;
use bitrev::internals::shape;
use bitrev_abi::bitmap::{self as abi, Count, Emit, LEVELS, ROUND_VECTORS, Segments, VECTOR_BITS};
use bitrev_abi::{Kernel, VECTOR_BYTES, WARP_THREADS};

use super::span::Span;
use super::{Kernels, Slice, Stream};
use crate::Error;

/// How finely a job cuts a view.
struct Grain {
    max_segments: u64,
    /// A segment has fixed costs, so each gets up to this many rounds once there are enough to fill the GPU.
    preferred_rounds: u64,
}

/// Few enough segments that their atomic additions to one count do not queue.
const COUNTING: Grain = Grain { max_segments: 1 << 13, preferred_rounds: 4 };
/// More, because the time to write a segment's positions varies with its density. The tree has room for 32 << 10.
const LISTING: Grain = Grain { max_segments: 31 << 10, preferred_rounds: 2 };
const FILLING_SEGMENTS: u64 = 1 << 11;
const ROUND_BITS: u64 = (ROUND_VECTORS * VECTOR_BITS) as u64;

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

/// Checks a view, and cuts it into segments.
fn segments(words: Span, offset: usize, len: usize, grain: Grain) -> Result<Segments, Error> {
    shape::view(words.bytes as usize, offset, len)?;
    let vector_bits = u64::from(VECTOR_BITS);
    let first_byte = words.address + offset as u64 / 8;
    let first_bit = first_byte % VECTOR_BYTES as u64 * 8 + offset as u64 % 8;
    let to_boundary = (vector_bits - first_bit) % vector_bits;
    let (from, head_bits) = (vector_bits - to_boundary, to_boundary.min(len as u64));
    let (vectors, tail_bits) =
        ((len as u64 - head_bits) / vector_bits, (len as u64 - head_bits) % vector_bits);
    let rounds = vectors.div_ceil(ROUND_VECTORS.into()).max(1);
    let rounds_each =
        (rounds / FILLING_SEGMENTS).clamp(1, grain.preferred_rounds).max(rounds.div_ceil(grain.max_segments));
    Ok(Segments {
        body: first_byte.wrapping_add(to_boundary.div_ceil(8)) as _,
        vectors,
        head: [from as u32, (from + head_bits) as u32],
        tail_bits: tail_bits as u32,
        vectors_each: (rounds_each as u32).saturating_mul(ROUND_VECTORS),
        count: rounds.div_ceil(rounds_each) as u32,
    })
}

/// The nodes on each level of the tree over that many segments.
fn tree_nodes(segments: u64) -> [u64; LEVELS] {
    array::from_fn(|level| segments.div_ceil(WARP_THREADS.pow(level as u32).into()))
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
        let segments = segments(words, offset, len, COUNTING)?;
        Span::disjoint(&[words, count])?;
        let arguments = Count { segments, tree: [ptr::null_mut(), count.address as _, ptr::null_mut()] };
        // SAFETY: the view is checked.
        unsafe {
            self.module.zero(stream, count)?;
            if len == 0 { Ok(()) } else { self.module.launch(stream, abi::bitmap_count, arguments) }
        }
    }

    /// The elements of scratch space that [`positions_into`](Self::positions_into) needs for a view of `len`
    /// bits.
    ///
    /// It grows with `len`, from 0 up to about 256 KiB, so one buffer can serve all shorter views.
    ///
    /// ```
    /// assert!(bitrev_cuda::raw::Kernels::positions_scratch_len(1 << 20) < 1000);
    /// ```
    #[must_use]
    pub fn positions_scratch_len(len: usize) -> usize {
        tree_nodes((len as u64).div_ceil(ROUND_BITS).min(LISTING.max_segments)).iter().sum::<u64>() as usize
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
        let segments = segments(words, offset, len, LISTING)?;
        shape::positions_fit(len, size_of::<P>() as u32 * 8, false)?;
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

        // The sums come first, so that one call zeroes them.
        let [_, middle, top] = tree_nodes(segments.count.into()).map(|nodes| nodes * size_of::<u64>() as u64);
        let sums = scratch.first(middle + top);
        let tree = [sums.end(), sums.address, sums.address + middle].map(|address| address as _);
        let (output, capacity, total) = (output.address as _, positions.len as u64, count.address as _);
        // SAFETY: the view is checked, and the scratch holds the tree.
        unsafe {
            self.module.zero(stream, sums)?;
            self.module.launch(stream, abi::bitmap_count, Count { segments, tree })?;
            self.module.launch(stream, P::KERNEL, Emit { segments, tree, output, capacity, total })
        }
    }
}
