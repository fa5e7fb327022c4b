//! The public function.

use super::run;
use crate::simd::Level;
use crate::{Error, Word};

/// Reverses `len` bits from bit `offset` of `words`, as one string. All other bits stay.
///
/// The bits are numbered as in [`Bitmap::new`](crate::Bitmap::new).
///
/// # Errors
///
/// [`Error::ViewOutOfBounds`] if the range ends past the words, or `offset + len` overflows.
///
/// ```
/// let mut scan_line = [0b0000_0110_u8, 0xf0];
/// bitrev::brev_range(&mut scan_line, 1, 9)?;
/// assert_eq!(scan_line, [0b0000_0000, 0xf3]);
/// # Ok::<(), bitrev::Error>(())
/// ```
#[inline]
#[doc(alias("mirror", "flip", "reverse_bit_string"))]
pub fn brev_range<W: Word>(words: &mut [W], offset: usize, len: usize) -> Result<(), Error> {
    run::brev_range(Level::best(), words, offset, len)
}
