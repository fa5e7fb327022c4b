//! The public methods.

use core::marker::PhantomData;
use core::mem::MaybeUninit;
use core::ops::Range;

pub use super::iter::{Ones, Runs, Zeros};
pub use super::order::{BitOrder, LsbFirst, MsbFirst};
pub use super::position::Position;
use super::run;
use super::search::nearest;
use super::view::Bitmap;
use crate::simd::Level;
use crate::slices::as_uninit_mut;
use crate::{Error, Word, shape};

const FORWARD: bool = true;
const BACKWARD: bool = false;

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
    pub const fn new(words: &'a [W], offset: usize, len: usize) -> Result<Self, Error> {
        match shape::view(size_of_val(words), offset, len) {
            Ok(()) => Ok(Self { words, offset, len, order: PhantomData }),
            Err(error) => Err(error),
        }
    }

    /// The view of all of `words`.
    ///
    /// # Errors
    ///
    /// [`Error::TooManyBits`] if a `usize` cannot count them.
    ///
    /// ```
    /// const PRIMES: Result<bitrev::Bitmap<u16>, bitrev::Error> = bitrev::Bitmap::from_words(&[0x28ac]);
    /// assert_eq!(PRIMES?.ones().collect::<Vec<_>>(), [2, 3, 5, 7, 11, 13]);
    /// # Ok::<(), bitrev::Error>(())
    /// ```
    #[inline]
    pub const fn from_words(words: &'a [W]) -> Result<Self, Error> {
        match size_of_val(words).checked_mul(8) {
            Some(len) => Ok(Self { words, offset: 0, len, order: PhantomData }),
            None => Err(Error::TooManyBits { bytes: size_of_val(words) }),
        }
    }

    /// The view of all of an array, which cannot fail. With more bits than a `usize` can count, the call does not
    /// compile.
    ///
    /// ```
    /// const PRIMES: bitrev::Bitmap<u8> = bitrev::Bitmap::from_array(&[0xac, 0x28]);
    /// assert_eq!(PRIMES.next_one(8), Some(11));
    /// ```
    #[inline]
    #[must_use]
    pub const fn from_array<const N: usize>(words: &'a [W; N]) -> Self {
        let len =
            const { size_of::<[W; N]>().checked_mul(8).expect("from_array: a usize cannot count the bits") };
        Self { words, offset: 0, len, order: PhantomData }
    }
}

impl<'a, W: Word, O: BitOrder> Bitmap<'a, W, O> {
    /// The same words, offset and length, with the bits numbered from each word's most significant one.
    ///
    /// ```
    /// let packed = bitrev::Bitmap::new(&[0b1010_0000_u8, 0b0100_0000], 0, 10)?.msb_first();
    /// assert_eq!(packed.ones().collect::<Vec<_>>(), [0, 2, 9]);
    /// # Ok::<(), bitrev::Error>(())
    /// ```
    #[inline]
    #[must_use]
    #[doc(alias("packbits", "Msb0", "big_endian"))]
    pub const fn msb_first(&self) -> Bitmap<'a, W, MsbFirst> {
        Bitmap { words: self.words, offset: self.offset, len: self.len, order: PhantomData }
    }

    /// A part of the view. Its positions count from its own start.
    ///
    /// # Errors
    ///
    /// [`Error::SliceOutOfBounds`] if the range ends past the view, or before its own start.
    ///
    /// ```
    /// let high_nibble = bitrev::Bitmap::from_words(&[0b0110_0001_u8])?.slice(4..8)?;
    /// assert_eq!(high_nibble.ones().collect::<Vec<_>>(), [1, 2]);
    /// # Ok::<(), bitrev::Error>(())
    /// ```
    #[inline]
    pub const fn slice(&self, range: Range<usize>) -> Result<Self, Error> {
        let Range { start, end } = range;
        if start > end || end > self.len {
            return Err(Error::SliceOutOfBounds { start, end, len: self.len });
        }
        Ok(Self { offset: self.offset + start, len: end - start, ..*self })
    }

    /// The number of bits in the view.
    #[inline]
    #[must_use]
    pub const fn len(&self) -> usize {
        self.len
    }

    /// Whether the view has no bits at all.
    #[inline]
    #[must_use]
    pub const fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The bit at `position`, or `None` past the view.
    ///
    /// ```
    /// let bitmap = bitrev::Bitmap::new(&[0b110_u8], 0, 2)?;
    /// assert_eq!([0, 1, 2].map(|position| bitmap.get(position)), [Some(false), Some(true), None]);
    /// # Ok::<(), bitrev::Error>(())
    /// ```
    #[inline]
    #[must_use]
    pub fn get(&self, position: usize) -> Option<bool> {
        let bit = (position < self.len).then(|| self.offset + position)?;
        let word = self.words.get(bit / W::WIDTH as usize)?;
        let shift = if O::MSB_FIRST { !bit } else { bit } % W::WIDTH as usize;
        Some(word.shift_down(shift as u32).low_usize() & 1 != 0)
    }

    /// Counts the set bits.
    ///
    /// ```
    /// assert_eq!(bitrev::Bitmap::new(&[u64::MAX; 2], 60, 10)?.count_ones(), 10);
    /// # Ok::<(), bitrev::Error>(())
    /// ```
    #[inline]
    #[must_use]
    #[doc(alias("popcount", "cardinality", "count_nonzero"))]
    pub fn count_ones(&self) -> usize {
        run::count_ones(Level::best, *self)
    }

    /// Counts the clear bits.
    ///
    /// ```
    /// assert_eq!(bitrev::Bitmap::new(&[0b101_u8], 0, 5)?.count_zeros(), 3);
    /// # Ok::<(), bitrev::Error>(())
    /// ```
    #[inline]
    #[must_use]
    pub fn count_zeros(&self) -> usize {
        self.len - self.count_ones()
    }

    /// The first set bit at or after position `from`, which may lie past the view.
    ///
    /// ```
    /// let ready = bitrev::Bitmap::new(&[0b0100_0100_u8], 0, 8)?;
    /// assert_eq!([2, 3, 7].map(|from| ready.next_one(from)), [Some(2), Some(6), None]);
    /// # Ok::<(), bitrev::Error>(())
    /// ```
    #[cfg_attr(for_size, inline(always))]
    #[cfg_attr(not(for_size), inline)]
    #[must_use]
    #[doc(alias("find_next_bit", "nextSetBit", "first_one"))]
    pub fn next_one(&self, from: usize) -> Option<usize> {
        nearest::<W, O, true, FORWARD>(*self, from)
    }

    /// The first clear bit at or after position `from`, which may lie past the view.
    ///
    /// ```
    /// let slots_in_use = [0xff_u8, 0b0000_0111];
    /// assert_eq!(bitrev::Bitmap::new(&slots_in_use, 0, 12)?.next_zero(0), Some(11));
    /// assert_eq!(bitrev::Bitmap::new(&slots_in_use, 0, 11)?.next_zero(0), None);
    /// # Ok::<(), bitrev::Error>(())
    /// ```
    #[cfg_attr(for_size, inline(always))]
    #[cfg_attr(not(for_size), inline)]
    #[must_use]
    #[doc(alias("find_next_zero_bit", "nextClearBit", "first_zero", "ffz"))]
    pub fn next_zero(&self, from: usize) -> Option<usize> {
        nearest::<W, O, false, FORWARD>(*self, from)
    }

    /// The last set bit at or before position `from`, which may lie past the view.
    ///
    /// ```
    /// let bitmap = bitrev::Bitmap::new(&[0b0100_0100_u8], 0, 8)?;
    /// assert_eq!([1, 5, usize::MAX].map(|from| bitmap.prev_one(from)), [None, Some(2), Some(6)]);
    /// # Ok::<(), bitrev::Error>(())
    /// ```
    #[inline]
    #[must_use]
    #[doc(alias("find_last_bit", "previousSetBit", "last_one"))]
    pub fn prev_one(&self, from: usize) -> Option<usize> {
        nearest::<W, O, true, BACKWARD>(*self, from)
    }

    /// The last clear bit at or before position `from`, which may lie past the view.
    ///
    /// ```
    /// assert_eq!(bitrev::Bitmap::new(&[0b0011_1011_u8], 0, 6)?.prev_zero(usize::MAX), Some(2));
    /// # Ok::<(), bitrev::Error>(())
    /// ```
    #[inline]
    #[must_use]
    #[doc(alias("previousClearBit", "last_zero"))]
    pub fn prev_zero(&self, from: usize) -> Option<usize> {
        nearest::<W, O, false, BACKWARD>(*self, from)
    }

    /// The positions of the set bits, ascending. To store them, [`positions_into`](Self::positions_into) and
    /// [`Ones::fill`] are faster than a loop.
    ///
    /// ```
    /// let prices = [10, 20, 30, 40];
    /// let selected = bitrev::Bitmap::new(&[0b1010_u8], 0, prices.len())?;
    /// assert_eq!(selected.ones().map(|row| prices[row]).sum::<i32>(), 60);
    /// # Ok::<(), bitrev::Error>(())
    /// ```
    #[cfg_attr(for_size, inline(always))]
    #[cfg_attr(not(for_size), inline)]
    #[doc(alias("iter_ones", "set_indices"))]
    pub fn ones(&self) -> Ones<'a, W, O> {
        Ones::new(*self)
    }

    /// The positions of the clear bits, ascending.
    ///
    /// ```
    /// let nulls = bitrev::Bitmap::new(&[0b1010_u8], 0, 5)?.zeros();
    /// assert_eq!(nulls.rev().collect::<Vec<_>>(), [4, 2, 0]);
    /// # Ok::<(), bitrev::Error>(())
    /// ```
    #[cfg_attr(for_size, inline(always))]
    #[cfg_attr(not(for_size), inline)]
    #[doc(alias("iter_zeros", "zeroes"))]
    pub fn zeros(&self) -> Zeros<'a, W, O> {
        Zeros::new(*self)
    }

    /// The maximal runs of set bits, ascending. None is empty.
    ///
    /// ```
    /// let bitmap = bitrev::Bitmap::new(&[0b1100_0001_u8, 0b0000_0111], 0, 16)?;
    /// assert_eq!(bitmap.runs().collect::<Vec<_>>(), [0..1, 6..11]);
    /// # Ok::<(), bitrev::Error>(())
    /// ```
    #[inline]
    #[doc(alias = "set_slices")]
    pub fn runs(&self) -> Runs<'a, W, O> {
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
    #[cfg_attr(any(target_arch = "x86_64", target_arch = "aarch64"), inline(always))]
    #[cfg_attr(not(any(target_arch = "x86_64", target_arch = "aarch64")), inline)]
    #[doc(alias("nonzero", "flatnonzero", "extract_setbits", "selection_vector"))]
    pub fn positions_into<P: Position>(&self, output: &mut [P]) -> Result<usize, Error> {
        // SAFETY: only positions are written.
        self.positions_into_uninit(unsafe { as_uninit_mut(output) }).map(|positions| positions.len())
    }

    /// [`positions_into`](Self::positions_into) for an output that needs no zeroing first. Gives the part that it
    /// has written.
    ///
    /// # Errors
    ///
    /// As for that method.
    ///
    /// ```
    /// let bitmap = bitrev::Bitmap::from_words(&[0b1001_0010_u8])?;
    /// let mut rows = Vec::<u32>::with_capacity(bitmap.count_ones());
    /// let count = bitmap.positions_into_uninit(rows.spare_capacity_mut())?.len();
    /// // SAFETY: that many have been written.
    /// unsafe { rows.set_len(count) };
    /// assert_eq!(rows, [1, 4, 7]);
    /// # Ok::<(), bitrev::Error>(())
    /// ```
    #[cfg_attr(any(target_arch = "x86_64", target_arch = "aarch64"), inline(always))]
    #[cfg_attr(not(any(target_arch = "x86_64", target_arch = "aarch64")), inline)]
    pub fn positions_into_uninit<'o, P: Position>(
        &self,
        output: &'o mut [MaybeUninit<P>],
    ) -> Result<&'o mut [P], Error> {
        run::positions_into(Level::best, *self, output)
    }

    /// Writes the `values` whose bits are set to the start of `output`, in order, and gives their count. Nothing is
    /// written past the count.
    ///
    /// # Errors
    ///
    /// - [`Error::ValuesLen`] unless `values` is as long as the view.
    /// - [`Error::OutputTooShort`], with the length needed. Part or all of `output` may have been written.
    ///
    /// ```
    /// let mut cheap = [0.0; 4];
    /// let count = bitrev::Bitmap::new(&[0b1001_u8], 0, 4)?.filter_into(&[1.5, 80.0, 95.0, 2.5], &mut cheap)?;
    /// assert_eq!(cheap[..count], [1.5, 2.5]);
    /// # Ok::<(), bitrev::Error>(())
    /// ```
    #[inline]
    #[doc(alias("compress", "compact", "copy_if", "boolean_mask"))]
    pub fn filter_into<T: Copy>(&self, values: &[T], output: &mut [T]) -> Result<usize, Error> {
        // SAFETY: only copies of the values are written.
        self.filter_into_uninit(values, unsafe { as_uninit_mut(output) }).map(|kept| kept.len())
    }

    /// [`filter_into`](Self::filter_into) for an output that needs no zeroing first. Gives the part that it has written.
    ///
    /// # Errors
    ///
    /// As for that method.
    ///
    /// ```
    /// let selected = bitrev::Bitmap::new(&[0b110_u8], 0, 3)?;
    /// let mut kept = Vec::with_capacity(selected.count_ones());
    /// let count = selected.filter_into_uninit(&["a", "b", "c"], kept.spare_capacity_mut())?.len();
    /// // SAFETY: that many have been written.
    /// unsafe { kept.set_len(count) };
    /// assert_eq!(kept, ["b", "c"]);
    /// # Ok::<(), bitrev::Error>(())
    /// ```
    #[inline]
    pub fn filter_into_uninit<'o, T: Copy>(
        &self,
        values: &[T],
        output: &'o mut [MaybeUninit<T>],
    ) -> Result<&'o mut [T], Error> {
        run::filter_into(Level::best, *self, values, output)
    }
}

impl<'a, W: Word, O: BitOrder> IntoIterator for Bitmap<'a, W, O> {
    type Item = usize;
    type IntoIter = Ones<'a, W, O>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.ones()
    }
}

impl<'a, W: Word, O: BitOrder> IntoIterator for &Bitmap<'a, W, O> {
    type Item = usize;
    type IntoIter = Ones<'a, W, O>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.ones()
    }
}
