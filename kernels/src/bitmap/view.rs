//! The view that every job on a bitmap takes.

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
