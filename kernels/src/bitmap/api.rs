//! The public methods.

pub use super::iter::{Ones, Runs};
pub use super::position::Position;
use super::run;
use super::view::Bitmap;
use crate::simd::Level;
use crate::{Error, Word, shape};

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
        run::count_ones(Level::best(), *self)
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
        run::positions_into(Level::best(), *self, output)
    }
}
