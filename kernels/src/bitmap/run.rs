//! Runs a bitmap's bulk jobs on a level.

#[cfg(vectors)]
use core::marker::PhantomData;
use core::mem::MaybeUninit;

use super::order::{BitOrder, Order};
use super::position::Position;
use super::scanner::Scanner;
use super::view::Bitmap;
use crate::simd::{Generic, Level, dispatch};
use crate::slices::assume_init_mut;
use crate::{Error, Word};

/// Fewer ones than this are passed one by one.
const MIN_COUNTED_ONES: usize = 4;

/// A unit's way to do the jobs.
pub(super) trait Bitmaps: Copy {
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
    fn fill<W: Word, O: Order, const SET: bool, P: Position>(
        self,
        scanner: &mut Scanner<'_, W, O, SET>,
        base: P,
        output: &mut [MaybeUninit<P>],
    ) -> usize {
        let mut count = 0;
        while scanner.front != 0 || scanner.seek(0) {
            let Some(slot) = output.get_mut(count) else { break };
            slot.write(base.plus(scanner.pop_front()));
            count += 1;
        }
        count
    }

    /// [`positions`](Self::positions) for a view that is one chunk.
    #[cfg(vectors)]
    #[inline(never)]
    fn chunk_positions<P: Position>(self, bits: usize, output: &mut [MaybeUninit<P>]) -> usize {
        let words = &[bits];
        self.positions(
            Bitmap::<usize> { words, offset: 0, len: usize::BITS as usize, order: PhantomData },
            output,
        )
    }

    /// The count of all positions, of which it writes as many as fit.
    #[cfg_attr(vectors, inline(never))]
    #[cfg_attr(not(vectors), inline(always))]
    fn positions<W: Word, O: Order, P: Position>(
        self,
        bitmap: Bitmap<'_, W, O>,
        output: &mut [MaybeUninit<P>],
    ) -> usize {
        positions_by_filling(self, bitmap, output)
    }
}

/// [`Bitmaps::positions`].
#[inline(always)]
pub(super) fn positions_by_filling<W: Word, O: Order, P: Position>(
    unit: impl Bitmaps,
    bitmap: Bitmap<'_, W, O>,
    output: &mut [MaybeUninit<P>],
) -> usize {
    let mut scanner = Scanner::<W, O, true>::new(bitmap);
    let written = unit.fill(&mut scanner, P::ORIGIN, output);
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
#[cfg(vectors)]
#[inline]
pub(super) fn fold_in_batches<W: Word, O: Order, const SET: bool, B>(
    mut scanner: Scanner<'_, W, O, SET>,
    mut folded: B,
    mut f: impl FnMut(B, usize) -> B,
) -> B {
    let mut batch = [MaybeUninit::<u32>::uninit(); 768];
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
    #[cfg(vectors)]
    if let Some(bits) = Scanner::<W, O, true>::only_chunk(bitmap) {
        return bits.count_ones() as usize;
    }
    count(level, Scanner::<W, O, true>::new(bitmap))
}

/// [`Bitmap::positions_into_uninit`] on a level.
#[cfg_attr(vectors, inline(always))]
#[cfg_attr(not(vectors), inline)]
pub fn positions_into<'o, W: Word, O: BitOrder, P: Position>(
    level: impl Fn() -> Level,
    bitmap: Bitmap<'_, W, O>,
    output: &'o mut [MaybeUninit<P>],
) -> Result<&'o mut [P], Error> {
    positions_fit(bitmap.len, P::ORIGIN)?;
    let (needed, capacity) = (positions(level, bitmap, output), output.len());
    let written = output.get_mut(..needed).ok_or(Error::OutputTooShort { needed, capacity })?;
    // SAFETY: all positions fitted.
    Ok(unsafe { assume_init_mut(written) })
}

/// [`Bitmaps::positions`].
#[inline(always)]
fn positions<W: Word, O: Order, P: Position>(
    level: impl Fn() -> Level,
    bitmap: Bitmap<'_, W, O>,
    output: &mut [MaybeUninit<P>],
) -> usize {
    #[cfg(vectors)]
    match Scanner::<W, O, true>::only_chunk(bitmap) {
        Some(0) => return 0,
        Some(bits) => return dispatch!(level(), unit => unit.chunk_positions(bits, output)),
        None => {}
    }
    dispatch!(level(), unit => unit.positions(bitmap, output))
}
