//! Launches the bitmap kernels.

use std::{array, ptr};

use bitrev::Word;
use bitrev::internals::shape;
use bitrev_abi::arithmetic::{Divisor, Shift};
use bitrev_abi::bitmap::{
    self as abi, Count, Emit, Filter, LEVELS, ROUND_VECTORS, SHARE_BYTES, SPARSE_ROUNDS, Segments,
    VECTOR_BITS,
};
use bitrev_abi::{Arguments, Kernel, VECTOR_BYTES, WARP_THREADS};

use super::span::{Span, widest_unit};
use super::{Kernels, Slice, Stream};
use crate::Error;

/// The tree has room for 32 << 10. So many fill a GPU several times over, which evens out their densities.
const MAX_SEGMENTS: u64 = 31 << 10;
/// A segment has fixed costs, so it gets more than one round once there are this many warps to fill the GPU.
const FILLING_WARPS: u64 = 1 << 11;
const ROUND_BITS: u64 = (ROUND_VECTORS * VECTOR_BITS) as u64;

/// A type that the GPU writes positions in: `u32`, `u64`, `i32` or `i64`. The trait is sealed.
#[expect(private_bounds, reason = "sealed")]
pub trait Position: Sealed {}
trait Sealed: Copy {
    const KERNEL: Kernel<Emit>;
    const SIGNED: bool;
}

macro_rules! positions {
    ($($($position:ty),+ => $kernel:ident;)+) => {$($(
        impl Position for $position {}
        impl Sealed for $position {
            const KERNEL: Kernel<Emit> = abi::$kernel;
            const SIGNED: bool = <$position>::MIN != 0;
        }
    )+)+};
}

positions! {
    u32, i32 => bitmap_positions_u32;
    u64, i64 => bitmap_positions_u64;
}

/// Checks a view, and cuts it into segments.
fn segments(words: Span, offset: usize, len: usize) -> Result<Segments, Error> {
    shape::view(words.bytes as usize, offset, len)?;
    let vector_bits = u64::from(VECTOR_BITS);
    let first_byte = words.address + offset as u64 / 8;
    let first_bit = first_byte % VECTOR_BYTES as u64 * 8 + offset as u64 % 8;
    let to_boundary = (vector_bits - first_bit) % vector_bits;
    let (from, head_bits) = (vector_bits - to_boundary, to_boundary.min(len as u64));
    let (vectors, tail_bits) =
        ((len as u64 - head_bits) / vector_bits, (len as u64 - head_bits) % vector_bits);
    let rounds = vectors.div_ceil(ROUND_VECTORS.into()).max(1);
    // Where the bitmap is sparse, a warp takes `SPARSE_ROUNDS` at a time.
    let rounds_each = match rounds / u64::from(SPARSE_ROUNDS) {
        ..FILLING_WARPS => 1,
        _ => rounds.div_ceil(MAX_SEGMENTS).next_multiple_of(SPARSE_ROUNDS.into()),
    };
    Ok(Segments {
        body: first_byte.wrapping_add(to_boundary.div_ceil(8)) as _,
        vectors,
        head: [from as u32, (from + head_bits) as u32],
        tail_bits: tail_bits as u32,
        vectors_each: rounds_each as u32 * ROUND_VECTORS,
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

/// The checked arguments of a job that writes an element for each set bit.
struct Listing {
    emit: Emit,
    len: usize,
    count: Span,
    /// The upper levels of the tree.
    sums: Span,
}

impl Listing {
    /// `inputs` are what the job reads, with the words first.
    fn new<T>(
        inputs: &[Span],
        (offset, len): (usize, usize),
        (name, output): (&'static str, Slice<T>),
        count: Slice<u64>,
        scratch: Slice<u64>,
    ) -> Result<Self, Error> {
        let (count, segments) = (count_span(count)?, segments(inputs[0], offset, len)?);
        let needed = Kernels::positions_scratch_len(len);
        if scratch.len < needed {
            return Err(Error::ScratchTooShort { needed, len: scratch.len });
        }
        let (capacity, output, scratch) =
            (output.len as u64, Span::of(name, output)?, Span::of("scratch", scratch)?);
        inputs.iter().try_for_each(|&input| Span::disjoint(&[input, output, count, scratch]))?;

        // The sums come first, so that one call zeroes them. An empty view has no tree.
        let [_, middle, top] = tree_nodes(segments.count.into()).map(|nodes| nodes * size_of::<u64>() as u64);
        let tree = [middle + top, 0, middle].map(|offset| scratch.address.wrapping_add(offset) as _);
        let emit = Emit { segments, tree, output: output.address as _, capacity, total: count.address as _ };
        Ok(Self { emit, len, count, sums: scratch.first(middle + top) })
    }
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
        let segments = segments(words, offset, len)?;
        Span::disjoint(&[words, count])?;
        let arguments = Count { segments, tree: [ptr::null_mut(), count.address as _, ptr::null_mut()] };
        // SAFETY: the view is checked.
        unsafe {
            self.module.zero(stream, count)?;
            if len == 0 { Ok(()) } else { self.module.launch(stream, abi::bitmap_count, arguments) }
        }
    }

    /// The elements of scratch space that [`positions_into`](Self::positions_into) and
    /// [`filter_into`](Self::filter_into) need for a view of `len` bits.
    ///
    /// It grows with `len`, from 0 up to about 256 KiB, so one buffer can serve all shorter views.
    ///
    /// ```
    /// assert!(bitrev_cuda::raw::Kernels::positions_scratch_len(1 << 20) < 1000);
    /// ```
    #[must_use]
    pub fn positions_scratch_len(len: usize) -> usize {
        tree_nodes((len as u64).div_ceil(ROUND_BITS).min(MAX_SEGMENTS)).iter().sum::<u64>() as usize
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
        let words = Span::of("words", words)?;
        shape::view(words.bytes as usize, offset, len)?;
        shape::positions_fit(len, size_of::<P>() as u32 * u8::BITS, P::SIGNED)?;
        let listing = Listing::new(&[words], (offset, len), ("positions", positions), count, scratch)?;
        // SAFETY: the caller's promise.
        unsafe { self.list(stream, &listing, P::KERNEL, listing.emit) }
    }

    /// Writes the `values` whose bits are set to `output`, in order, and their number to the one element of `count`.
    /// The view starts at bit `offset` of `words`, and is as long as `values`, whose elements may have any size.
    ///
    /// The output and the scratch are as for [`positions_into`](Self::positions_into). Values that are not selected
    /// are not read.
    ///
    /// # Errors
    ///
    /// As for `count_ones`; and if `scratch` is too short, or a slice that is written overlaps any other.
    ///
    /// # Safety
    ///
    /// See [`Kernels`].
    #[expect(clippy::too_many_arguments, reason = "every buffer is the caller's")]
    pub unsafe fn filter_into<W: Word, T>(
        &self,
        stream: Stream,
        words: Slice<W>,
        offset: usize,
        values: Slice<T>,
        output: Slice<T>,
        count: Slice<u64>,
        scratch: Slice<u64>,
    ) -> Result<(), Error> {
        let (inputs, bytes) =
            ([Span::of("words", words)?, Span::of("values", values)?], size_of::<T>() as u64);
        let listing = Listing::new(&inputs, (offset, values.len), ("output", output), count, scratch)?;
        if bytes > Filter::MAX_ELEMENT_BYTES {
            return Err(Error::TooLarge { what: "an element", bytes, max_bytes: Filter::MAX_ELEMENT_BYTES });
        }
        if bytes == 0 {
            // SAFETY: the caller's promise.
            return unsafe { self.count_ones(stream, words, offset, values.len, count) };
        }

        let (emit, unit) = (listing.emit, widest_unit(values.address | output.address | bytes));
        let kernel = match unit {
            4 if bytes == 4 => abi::bitmap_filter_u32,
            1 => abi::bitmap_filter_by_1,
            2 => abi::bitmap_filter_by_2,
            4 => abi::bitmap_filter_by_4,
            8 => abi::bitmap_filter_by_8,
            _ => abi::bitmap_filter_by_16,
        };
        let warps = (inputs[1].bytes / SHARE_BYTES).min(2 * FILLING_WARPS);
        let shares = if bytes <= 8 { 1 } else { (warps / u64::from(emit.segments.count)).max(1) };
        let filter = Filter {
            emit,
            values: values.address as _,
            element_bytes: bytes as u32,
            units: Divisor::new(((bytes / unit) as u32).min(2 * WARP_THREADS)),
            share_bits: Shift::new(shares.ilog2()),
        };
        // SAFETY: the caller's promise, and the unit divides the element and both addresses.
        unsafe { self.list(stream, &listing, kernel, filter) }
    }

    /// Enqueues both passes. `arguments` hold the listing's own.
    unsafe fn list<A: Arguments>(
        &self,
        stream: Stream,
        &Listing { emit: Emit { segments, tree, .. }, len, count, sums }: &Listing,
        kernel: Kernel<A>,
        arguments: A,
    ) -> Result<(), Error> {
        // SAFETY: the view is checked, and the scratch holds the tree.
        unsafe {
            if len == 0 {
                return self.module.zero(stream, count);
            }
            self.module.zero(stream, sums)?;
            self.module.launch(stream, abi::bitmap_count, Count { segments, tree })?;
            self.module.launch(stream, kernel, arguments)
        }
    }
}
