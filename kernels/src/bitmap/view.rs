//! The view that every job on a bitmap takes.

use core::fmt;
use core::marker::PhantomData;

use super::order::LsbFirst;

/// A view of a range of bits in a slice of integers, least significant bit first, as in Apache Arrow.
///
/// Positions count from the start of the view, and bits outside it are ignored. Bit `i` of the slice is bit
/// `i % W::BITS` of word `i / W::BITS`, whatever the processor's byte order. [`msb_first`](Self::msb_first) gives
/// the other order.
///
/// ```
/// let bitmap = bitrev::Bitmap::new(&[0b1110_0101_u8, 0b1000_0001], 2, 10)?;
/// assert_eq!(bitmap.ones().collect::<Vec<_>>(), [0, 3, 4, 5, 6]);
/// assert_eq!(bitmap.runs().collect::<Vec<_>>(), [0..1, 3..7]);
/// # Ok::<(), bitrev::Error>(())
/// ```
#[derive(Clone, Copy)]
#[doc(alias("bitset", "bitvec", "bitmask"))]
pub struct Bitmap<'a, W = u8, O = LsbFirst> {
    /// They hold the view, and `offset + len` does not overflow.
    pub(super) words: &'a [W],
    pub(super) offset: usize,
    pub(super) len: usize,
    pub(super) order: PhantomData<O>,
}

impl<W, O> fmt::Debug for Bitmap<'_, W, O> {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Bitmap").field("offset", &self.offset).field("len", &self.len).finish_non_exhaustive()
    }
}

#[cfg(feature = "defmt")]
impl<W, O> defmt::Format for Bitmap<'_, W, O> {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(f, "Bitmap {{ offset: {=usize}, len: {=usize}, .. }}", self.offset, self.len);
    }
}
