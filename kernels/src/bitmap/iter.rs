//! The iterators over a bitmap's positions and runs.

use core::fmt;
use core::iter::FusedIterator;
use core::mem::MaybeUninit;
use core::ops::Range;

use super::chunks::CHUNK_BITS;
use super::order::{BitOrder, LsbFirst};
use super::position::Position;
use super::run;
use super::scanner::Scanner;
use super::tuning::MIN_BATCHED_CHUNKS;
use super::view::Bitmap;
use crate::simd::Level;
use crate::slices::as_uninit_mut;
use crate::target::VECTORS;
use crate::{Error, Word};

/// The positions of a bitmap's set bits, ascending. Made by [`Bitmap::ones`].
///
/// `for_each`, `fold`, `count` and `nth` work on many words at a time, so they are faster than a `for` loop.
#[derive(Clone)]
#[must_use = "iterators do nothing unless consumed"]
pub struct Ones<'a, W = u8, O = LsbFirst, const SET: bool = true> {
    scanner: Scanner<'a, W, O, SET>,
    view_len: usize,
}

/// The positions of a bitmap's clear bits, ascending, with all the methods of [`Ones`]. Made by [`Bitmap::zeros`].
pub type Zeros<'a, W = u8, O = LsbFirst> = Ones<'a, W, O, false>;

impl<'a, W: Word, O: BitOrder, const SET: bool> Ones<'a, W, O, SET> {
    #[inline(always)]
    pub(super) fn new(bitmap: Bitmap<'a, W, O>) -> Self {
        Self { scanner: Scanner::new(bitmap), view_len: bitmap.len }
    }

    /// Writes the next positions, each plus `base`, until `output` is full or the bits end, and gives their count.
    /// The iterator goes on from there. Nothing is written past the count.
    ///
    /// # Errors
    ///
    /// [`Error::PositionOverflow`] if `base` plus the view's last position, set or not, does not fit `P`.
    ///
    /// ```
    /// let mut rows = bitrev::Bitmap::from_words(&[0b1011_0010_u8])?.ones();
    /// let mut batch = [0; 3];
    /// assert_eq!((rows.fill(100_u32, &mut batch)?, batch), (3, [101, 104, 105]));
    /// assert_eq!((rows.fill(100_u32, &mut batch)?, batch[0]), (1, 107));
    /// assert_eq!(rows.fill(100_u32, &mut batch)?, 0);
    /// # Ok::<(), bitrev::Error>(())
    /// ```
    #[inline]
    #[doc(alias = "next_many")]
    pub fn fill<P: Position>(&mut self, base: P, output: &mut [P]) -> Result<usize, Error> {
        // SAFETY: only positions are written.
        fill(Level::best, self, base, unsafe { as_uninit_mut(output) })
    }
}

/// [`Ones::fill`] on a level.
#[inline]
pub fn fill<W: Word, O: BitOrder, const SET: bool, P: Position>(
    level: impl Fn() -> Level,
    ones: &mut Ones<'_, W, O, SET>,
    base: P,
    output: &mut [MaybeUninit<P>],
) -> Result<usize, Error> {
    run::positions_fit(ones.view_len, base)?;
    Ok(run::fill(level, &mut ones.scanner, base, output))
}

/// [`Iterator::nth`] on a level.
#[inline]
pub fn nth<W: Word, O: BitOrder, const SET: bool>(
    level: impl Fn() -> Level,
    ones: &mut Ones<'_, W, O, SET>,
    skipped: usize,
) -> Option<usize> {
    run::skip(level, &mut ones.scanner, skipped);
    ones.next()
}

impl<W: Word, O: BitOrder, const SET: bool> Iterator for Ones<'_, W, O, SET> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        self.scanner.next()
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let known = (crate::popc(self.scanner.front) + crate::popc(self.scanner.last())) as usize;
        (known, Some(known + self.scanner.middle().len() * CHUNK_BITS))
    }

    #[inline]
    fn count(self) -> usize {
        run::count(Level::best, self.scanner)
    }

    #[inline]
    fn nth(&mut self, n: usize) -> Option<usize> {
        nth(Level::best, self, n)
    }

    #[inline]
    fn last(mut self) -> Option<usize> {
        self.next_back()
    }

    #[inline]
    fn min(mut self) -> Option<usize> {
        self.next()
    }

    #[inline]
    fn max(self) -> Option<usize> {
        self.last()
    }

    #[cfg_attr(not(mcu), inline)]
    #[cfg_attr(mcu, inline(always))]
    fn fold<B, F: FnMut(B, usize) -> B>(self, folded: B, f: F) -> B {
        if VECTORS
            && self.scanner.middle().len() >= MIN_BATCHED_CHUNKS
            && u32::try_from(self.view_len).is_ok()
        {
            return run::fold_in_batches(self.scanner, folded, f);
        }
        self.scanner.fold(folded, f)
    }
}

impl<W: Word, O: BitOrder, const SET: bool> DoubleEndedIterator for Ones<'_, W, O, SET> {
    #[inline(always)]
    fn next_back(&mut self) -> Option<usize> {
        self.scanner.next_back()
    }
}

impl<W: Word, O: BitOrder, const SET: bool> FusedIterator for Ones<'_, W, O, SET> {}

/// The maximal runs of set bits in a bitmap, ascending. Made by [`Bitmap::runs`].
#[derive(Clone)]
#[must_use = "iterators do nothing unless consumed"]
pub struct Runs<'a, W = u8, O = LsbFirst> {
    /// Its front holds the bits that differ from the bit before them.
    edges: Scanner<'a, W, O, true>,
    view_len: usize,
}

impl<'a, W: Word, O: BitOrder> Runs<'a, W, O> {
    #[inline(always)]
    pub(super) fn new(bitmap: Bitmap<'a, W, O>) -> Self {
        let mut edges = Scanner::new(bitmap);
        edges.front ^= edges.front << 1;
        Self { edges, view_len: bitmap.len }
    }

    /// Where the bits next change, given that they are now all `level`: 0 or all ones.
    #[inline(always)]
    fn next_edge(&mut self, level: usize) -> Option<usize> {
        if self.edges.front == 0 {
            self.edges.seek(level).then_some(())?;
            self.edges.front ^= (self.edges.front << 1) | (level & 1);
        }
        Some(self.edges.pop_front())
    }
}

impl<W: Word, O: BitOrder> Iterator for Runs<'_, W, O> {
    type Item = Range<usize>;

    // Out of line, the state lives in memory and the speed halves.
    #[inline(always)]
    fn next(&mut self) -> Option<Range<usize>> {
        // Every run ends, because the last chunk is never full.
        Some(self.next_edge(0)?..self.next_edge(usize::MAX)?)
    }
}

impl<W: Word, O: BitOrder> FusedIterator for Runs<'_, W, O> {}

impl<W, O, const SET: bool> fmt::Debug for Ones<'_, W, O, SET> {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct(if SET { "Ones" } else { "Zeros" })
            .field("view_len", &self.view_len)
            .finish_non_exhaustive()
    }
}

impl<W, O> fmt::Debug for Runs<'_, W, O> {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Runs").field("view_len", &self.view_len).finish_non_exhaustive()
    }
}

#[cfg(feature = "defmt")]
impl<W, O, const SET: bool> defmt::Format for Ones<'_, W, O, SET> {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(
            f,
            "{=str} {{ view_len: {=usize}, .. }}",
            if SET { "Ones" } else { "Zeros" },
            self.view_len
        );
    }
}

#[cfg(feature = "defmt")]
impl<W, O> defmt::Format for Runs<'_, W, O> {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(f, "Runs {{ view_len: {=usize}, .. }}", self.view_len);
    }
}
