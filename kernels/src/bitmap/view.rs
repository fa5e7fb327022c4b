//! The public view of a bitmap.

use super::api::{Ones, Position, Runs};
use crate::cpu::Path;
use crate::{Error, Word, shape};

/// A view of a range of bits in a slice of integers, least significant bit first, as in Apache Arrow.
///
/// Positions count from the start of the view, and bits outside it are ignored. Bit `i` of the slice is bit
/// `i % W::BITS` of word `i / W::BITS`, whatever the processor's byte order.
///
/// ```
/// let bitmap = bitrev::Bitmap::new(&[0b1110_0101_u8, 0b1000_0001], 2, 10)?;
/// assert_eq!(bitmap.ones().collect::<Vec<_>>(), [0, 3, 4, 5, 6]);
/// assert_eq!(bitmap.runs().collect::<Vec<_>>(), [0..1, 3..7]);
/// # Ok::<(), bitrev::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Bitmap<'a, W = u8> {
    pub(super) words: &'a [W],
    pub(super) offset: usize,
    pub(super) len: usize,
}

impl<'a, W: Word> Bitmap<'a, W> {
    /// The view of `len` bits from bit `offset` of `words`.
    ///
    /// # Errors
    ///
    /// [`Error::ViewOutOfBounds`] if the view ends past the words, or `offset + len` overflows.
    ///
    /// ```
    /// assert!(bitrev::Bitmap::new(&[0_u32; 2], 4, 60).is_ok());
    /// assert!(bitrev::Bitmap::new(&[0_u32; 2], 4, 61).is_err());
    /// ```
    #[inline]
    pub fn new(words: &'a [W], offset: usize, len: usize) -> Result<Self, Error> {
        shape::view(size_of_val(words), offset, len)?;
        Ok(Self { words, offset, len })
    }

    /// Counts the set bits.
    ///
    /// ```
    /// assert_eq!(bitrev::Bitmap::new(&[u64::MAX; 2], 60, 10)?.count_ones(), 10);
    /// # Ok::<(), bitrev::Error>(())
    /// ```
    #[inline]
    #[must_use]
    pub fn count_ones(&self) -> usize {
        super::count_ones(Path::best(), *self)
    }

    /// The first set bit at or after position `from`, which may lie past the view.
    ///
    /// ```
    /// let free_blocks = bitrev::Bitmap::new(&[0b0100_0100_u8], 0, 8)?;
    /// assert_eq!(free_blocks.next_one(2), Some(2));
    /// assert_eq!(free_blocks.next_one(3), Some(6));
    /// assert_eq!(free_blocks.next_one(7), None);
    /// # Ok::<(), bitrev::Error>(())
    /// ```
    #[inline]
    #[must_use]
    pub fn next_one(&self, from: usize) -> Option<usize> {
        let len = self.len.checked_sub(from)?;
        let rest = Self { words: self.words, offset: self.offset + from, len };
        rest.ones().next().map(|position| from + position)
    }

    /// The positions of the set bits, ascending. To store them all, [`positions_into`](Self::positions_into) is
    /// faster.
    ///
    /// ```
    /// let prices = [10, 20, 30, 40];
    /// let selected = bitrev::Bitmap::new(&[0b1010_u8], 0, prices.len())?;
    /// assert_eq!(selected.ones().map(|row| prices[row]).sum::<i32>(), 60);
    /// # Ok::<(), bitrev::Error>(())
    /// ```
    #[inline]
    pub fn ones(&self) -> Ones<'a, W> {
        Ones::new(*self)
    }

    /// The maximal runs of set bits, ascending. None is empty.
    ///
    /// ```
    /// let bitmap = bitrev::Bitmap::new(&[0b1100_0001_u8, 0b0000_0111], 0, 16)?;
    /// assert_eq!(bitmap.runs().collect::<Vec<_>>(), [0..1, 6..11]);
    /// # Ok::<(), bitrev::Error>(())
    /// ```
    #[inline]
    pub fn runs(&self) -> Runs<'a, W> {
        Runs::new(*self)
    }

    /// Writes the positions of the set bits to the start of `output`, ascending, and gives their count. Nothing
    /// is written past the count.
    ///
    /// # Errors
    ///
    /// - [`Error::PositionOverflow`] if the view's last position, set or not, does not fit `P`.
    /// - [`Error::OutputTooShort`], with the length needed. Part or all of `output` may have been written.
    ///
    /// ```
    /// let mut rows = [u32::MAX; 4];
    /// assert_eq!(bitrev::Bitmap::new(&[0b1001_0010_u8], 0, 8)?.positions_into(&mut rows)?, 3);
    /// assert_eq!(rows, [1, 4, 7, u32::MAX]);
    /// # Ok::<(), bitrev::Error>(())
    /// ```
    #[inline]
    pub fn positions_into<P: Position>(&self, output: &mut [P]) -> Result<usize, Error> {
        super::positions_into(Path::best(), *self, output)
    }
}
