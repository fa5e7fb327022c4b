//! The two ways to number the bits of a word.

/// How a [`Bitmap`](crate::Bitmap) numbers the bits of each word: [`LsbFirst`] or [`MsbFirst`].
///
/// The trait is sealed and has no items; use it as a bound.
///
/// ```
/// fn first<O: bitrev::BitOrder>(bitmap: bitrev::Bitmap<u8, O>) -> Option<usize> {
///     bitmap.next_one(0)
/// }
/// let bitmap = bitrev::Bitmap::from_words(&[0b0000_0010])?;
/// assert_eq!((first(bitmap), first(bitmap.msb_first())), (Some(1), Some(6)));
/// # Ok::<(), bitrev::Error>(())
/// ```
#[expect(private_bounds, reason = "private methods cannot clash with a user's own")]
pub trait BitOrder: Order {}

/// From the least significant bit, as in Apache Arrow.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct LsbFirst;

/// From the most significant bit, as in `numpy.packbits`, Redis and PBM images.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct MsbFirst;

impl BitOrder for LsbFirst {}
impl BitOrder for MsbFirst {}

/// The operations on a chunk whose bits are numbered in this order.
pub(crate) trait Order: Copy + Send + Sync + 'static {
    const MSB_FIRST: bool;
    /// The order in which a scan backwards meets the bits.
    type Reversed: Order;

    /// A mask of the bits from number `first` on, which is within the chunk.
    #[inline(always)]
    fn mask_from(first: usize) -> usize {
        if Self::MSB_FIRST { usize::MAX >> first } else { usize::MAX << first }
    }

    /// The number of the first set bit.
    #[inline(always)]
    fn first(bits: usize) -> usize {
        (if Self::MSB_FIRST { crate::clz(bits) } else { crate::ctz(bits) }) as usize
    }

    /// The same bits, numbered from the least significant, where they are cheapest to clear one by one.
    #[inline(always)]
    fn to_lsb_first(bits: usize) -> usize {
        if Self::MSB_FIRST { crate::brev(bits) } else { bits }
    }
}

impl Order for LsbFirst {
    const MSB_FIRST: bool = false;
    type Reversed = MsbFirst;
}

impl Order for MsbFirst {
    const MSB_FIRST: bool = true;
    type Reversed = LsbFirst;
}
