//! The iterators over a bitmap's set bits and runs.

use core::iter::FusedIterator;
use core::ops::Range;

use super::chunks::{CHUNK_BITS, Chunks};
use super::view::Bitmap;
use crate::Word;

/// The positions of a bitmap's set bits, ascending. Made by [`Bitmap::ones`].
#[derive(Clone, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use = "iterators do nothing unless consumed"]
pub struct Ones<'a, W = u8> {
    /// The current chunk's bits that have not been given out.
    bits: usize,
    chunks: Chunks<'a, W>,
}

impl<'a, W: Word> Ones<'a, W> {
    #[inline]
    pub(super) fn new(bitmap: Bitmap<'a, W>) -> Self {
        let (bits, chunks) = Chunks::first(bitmap);
        Self { bits, chunks }
    }
}

impl<W: Word> Iterator for Ones<'_, W> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if self.bits == 0 {
            self.bits = self.chunks.seek::<1>(0)?;
        }
        let position = self.chunks.lowest_position(self.bits);
        self.bits &= self.bits - 1;
        Some(position)
    }
}

impl<W: Word> FusedIterator for Ones<'_, W> {}

/// The maximal runs of set bits in a bitmap, ascending. Made by [`Bitmap::runs`].
#[derive(Clone, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use = "iterators do nothing unless consumed"]
pub struct Runs<'a, W = u8> {
    /// The current chunk's bits that differ from the bit before them, and have not been given out.
    edges: usize,
    chunks: Chunks<'a, W>,
}

impl<'a, W: Word> Runs<'a, W> {
    #[inline]
    pub(super) fn new(bitmap: Bitmap<'a, W>) -> Self {
        let (bits, chunks) = Chunks::first(bitmap);
        Self { edges: bits ^ (bits << 1), chunks }
    }

    /// Where the bits next change, given that they are now all `level`: 0 or all ones.
    #[inline(always)]
    fn next_edge(&mut self, level: usize) -> Option<usize> {
        if self.edges == 0 {
            let bits = self.chunks.seek::<4>(level)?;
            self.edges = bits ^ ((bits << 1) | (level >> (CHUNK_BITS - 1)));
        }
        let position = self.chunks.lowest_position(self.edges);
        self.edges &= self.edges.wrapping_sub(1);
        Some(position)
    }
}

impl<W: Word> Iterator for Runs<'_, W> {
    type Item = Range<usize>;

    // Out of line, the state lives in memory and the speed halves.
    #[inline(always)]
    fn next(&mut self) -> Option<Range<usize>> {
        // Every run ends, because the last chunk is never full.
        Some(self.next_edge(0)?..self.next_edge(usize::MAX)?)
    }
}

impl<W: Word> FusedIterator for Runs<'_, W> {}
