//! Runs a bitmap's bulk jobs on a level.

use core::marker::PhantomData;
use core::mem::MaybeUninit;

use super::chunks::CHUNK_BITS;
use super::few;
use super::order::{BitOrder, Order};
use super::position::Position;
use super::scanner::Scanner;
use super::sink::{Sink, Slots, Values};
use super::tuning::{FEW_CHUNKS, FOLDED_BATCH, MIN_COUNTED_ONES};
use super::view::Bitmap;
use crate::simd::{Generic, Level, dispatch};
use crate::slices::assume_init_mut;
use crate::target::VECTORS;
use crate::{Error, Word};

/// A unit's way to do the jobs.
pub(super) trait Bitmaps: Copy {
    /// The longest view that [`few`] is tried on first. At most [`FEW_CHUNKS`].
    #[inline(always)]
    fn few_chunks(self) -> usize {
        FEW_CHUNKS
    }

    /// [`Scanner::count`].
    #[inline(always)]
    fn count<W: Word, O: Order, const SET: bool>(self, scanner: Scanner<'_, W, O, SET>) -> usize {
        scanner.count()
    }

    /// [`Scanner::skip`].
    #[inline(always)]
    fn skip<W: Word, O: Order, const SET: bool>(self, scanner: &mut Scanner<'_, W, O, SET>, ones: usize) {
        scanner.skip(ones);
    }

    /// [`fill`].
    #[inline(always)]
    fn fill<W: Word, O: Order, const SET: bool, S: Sink>(
        self,
        scanner: &mut Scanner<'_, W, O, SET>,
        sink: S,
        output: &mut Slots<S>,
    ) -> usize {
        let mut count = 0;
        while scanner.front != 0 || scanner.seek(0) {
            let Some(slot) = output.get_mut(count) else { break };
            // SAFETY: the bit is one of the view.
            unsafe { sink.write(scanner.pop_front(), slot.as_mut_ptr()) };
            count += 1;
        }
        count
    }

    /// [`write_all`](Self::write_all) for a view that is one chunk.
    #[inline(never)]
    fn write_chunk<S: Sink>(self, bits: usize, sink: S, output: &mut Slots<S>) -> usize {
        let words = &[bits];
        self.write_all(
            Bitmap::<usize> { words, offset: 0, len: usize::BITS as usize, order: PhantomData },
            sink,
            output,
        )
    }

    /// The count of all set bits, for as many of which it writes an element as fit.
    #[cfg_attr(any(target_arch = "x86_64", target_arch = "aarch64"), inline(never))]
    #[cfg_attr(not(any(target_arch = "x86_64", target_arch = "aarch64")), inline(always))]
    fn write_all<W: Word, O: Order, S: Sink>(
        self,
        bitmap: Bitmap<'_, W, O>,
        sink: S,
        output: &mut Slots<S>,
    ) -> usize {
        write_by_filling(self, bitmap, sink, output)
    }
}

/// [`Bitmaps::write_all`].
#[inline(always)]
pub(super) fn write_by_filling<W: Word, O: Order, S: Sink>(
    unit: impl Bitmaps,
    bitmap: Bitmap<'_, W, O>,
    sink: S,
    output: &mut Slots<S>,
) -> usize {
    let mut scanner = Scanner::<W, O, true>::new(bitmap);
    let written = unit.fill(&mut scanner, sink, output);
    if scanner.front == 0 { written } else { written + unit.count(scanner) }
}

impl Bitmaps for Generic {}

#[inline]
pub(super) fn count<W: Word, O: Order, const SET: bool>(
    level: impl Fn() -> Level,
    scanner: Scanner<'_, W, O, SET>,
) -> usize {
    dispatch!(level(), unit => unit.count(scanner))
}

#[inline]
pub(super) fn skip<W: Word, O: Order, const SET: bool>(
    level: impl Fn() -> Level,
    scanner: &mut Scanner<'_, W, O, SET>,
    ones: usize,
) {
    if ones < MIN_COUNTED_ONES {
        for _ in 0..ones {
            scanner.next();
        }
    } else {
        // A copy, so that the caller's iterator can stay in registers.
        let mut moved = *scanner;
        dispatch!(level(), unit => unit.skip(&mut moved, ones));
        *scanner = moved;
    }
}

/// Writes positions plus `base` until `output` is full or they end, and gives their count. If any are left, the
/// scanner's front is not empty.
#[inline]
pub(super) fn fill<W: Word, O: Order, const SET: bool, P: Position>(
    level: impl Fn() -> Level,
    scanner: &mut Scanner<'_, W, O, SET>,
    base: P,
    output: &mut [MaybeUninit<P>],
) -> usize {
    dispatch!(level(), unit => unit.fill(scanner, base, output))
}

/// [`Iterator::fold`] for positions that fit a `u32`. A batch is decoded with no branch per bit, which a loop over
/// one chunk would mispredict.
#[inline]
pub(super) fn fold_in_batches<W: Word, O: Order, const SET: bool, B>(
    mut scanner: Scanner<'_, W, O, SET>,
    mut folded: B,
    mut f: impl FnMut(B, usize) -> B,
) -> B {
    let mut batch = [MaybeUninit::<u32>::uninit(); FOLDED_BATCH];
    loop {
        let count = fill(Level::best, &mut scanner, 0, &mut batch);
        for position in &batch[..count] {
            // SAFETY: that many have been written.
            folded = f(folded, unsafe { position.assume_init() } as usize);
        }
        if scanner.front == 0 {
            return folded;
        }
    }
}

/// Checks that every position in a view of `len` bits still fits `P` with `base` added.
#[inline]
pub(super) fn positions_fit<P: Position>(len: usize, base: P) -> Result<(), Error> {
    if len.saturating_sub(1) as u64 <= base.headroom() {
        return Ok(());
    }
    Err(Error::PositionOverflow {
        len,
        position_bits: P::WIDTH,
        signed: P::SIGNED,
        base: base.positive_part(),
    })
}

/// [`Bitmap::count_ones`] on a level.
#[inline]
pub fn count_ones<W: Word, O: BitOrder>(level: impl Fn() -> Level, bitmap: Bitmap<'_, W, O>) -> usize {
    if VECTORS && let Some(bits) = Scanner::<W, O, true>::only_chunk(bitmap) {
        return bits.count_ones() as usize;
    }
    count(level, Scanner::<W, O, true>::new(bitmap))
}

/// [`Bitmap::positions_into_uninit`] on a level.
#[cfg_attr(any(target_arch = "x86_64", target_arch = "aarch64"), inline(always))]
#[cfg_attr(not(any(target_arch = "x86_64", target_arch = "aarch64")), inline)]
pub fn positions_into<'o, W: Word, O: BitOrder, P: Position>(
    level: impl Fn() -> Level,
    bitmap: Bitmap<'_, W, O>,
    output: &'o mut [MaybeUninit<P>],
) -> Result<&'o mut [P], Error> {
    positions_fit(bitmap.len, P::ORIGIN)?;
    write_all(level, bitmap, P::ORIGIN, output)
}

/// [`Bitmap::filter_into_uninit`] on a level.
#[inline]
pub fn filter_into<'o, W: Word, O: BitOrder, T: Copy>(
    level: impl Fn() -> Level,
    bitmap: Bitmap<'_, W, O>,
    values: &[T],
    output: &'o mut [MaybeUninit<T>],
) -> Result<&'o mut [T], Error> {
    if values.len() != bitmap.len {
        return Err(Error::ValuesLen { len: bitmap.len, values_len: values.len() });
    }
    if const { size_of::<T>() == 0 } {
        // SAFETY: such values need no writing, and `values` shows that the type has one.
        return unsafe { written(output, count_ones(level, bitmap)) };
    }
    write_all(level, bitmap, Values(values.as_ptr()), output)
}

/// Writes an element for each set bit, and gives those elements. The sink is for this view.
#[inline(always)]
fn write_all<'o, W: Word, O: Order, S: Sink>(
    level: impl Fn() -> Level,
    bitmap: Bitmap<'_, W, O>,
    sink: S,
    output: &'o mut Slots<S>,
) -> Result<&'o mut [S::Element], Error> {
    let needed = match if VECTORS { Scanner::<W, O, true>::only_chunk(bitmap) } else { None } {
        Some(bits) => match few::write_chunk(bits, sink, output) {
            Some(count) => count,
            None => dispatch!(level(), unit => unit.write_chunk(bits, sink, output)),
        },
        None => {
            let level = level();
            // A filter's masks often have runs, so their first chunk says little.
            let is_short = const { VECTORS && !S::FILTERS }
                && bitmap.len <= FEW_CHUNKS * CHUNK_BITS
                && bitmap.len <= dispatch!(level, unit => unit.few_chunks()) * CHUNK_BITS;
            match if is_short { few::write_view(bitmap, sink, output) } else { None } {
                Some(count) => count,
                None => dispatch!(level, unit => unit.write_all(bitmap, sink, output)),
            }
        }
    };
    // SAFETY: as many have been written as fit.
    unsafe { written(output, needed) }
}

/// The first `needed` elements, if there are as many.
///
/// # Safety
///
/// In that case they have been written.
#[inline(always)]
unsafe fn written<T>(output: &mut [MaybeUninit<T>], needed: usize) -> Result<&mut [T], Error> {
    let capacity = output.len();
    let written = output.get_mut(..needed).ok_or(Error::OutputTooShort { needed, capacity })?;
    // SAFETY: the caller's condition.
    Ok(unsafe { assume_init_mut(written) })
}
