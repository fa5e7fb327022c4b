//! The integer types that positions are written as.

use crate::Word;

/// A type that [`Bitmap::positions_into`](crate::Bitmap::positions_into) writes: `u16`, `u32`, `u64` or `usize`.
///
/// The trait is sealed and has no items; use it as a bound.
///
/// ```
/// fn positions<P: bitrev::Position + Default>(bitmap: bitrev::Bitmap) -> Result<Vec<P>, bitrev::Error> {
///     let mut positions = vec![P::default(); bitmap.count_ones()];
///     bitmap.positions_into(&mut positions)?;
///     Ok(positions)
/// }
/// assert_eq!(positions::<u16>(bitrev::Bitmap::new(&[0b101], 0, 8)?)?, [0, 2]);
/// # Ok::<(), bitrev::Error>(())
/// ```
#[expect(private_bounds, reason = "private methods cannot clash with a user's own")]
pub trait Position: Word + Truncate {}

pub(crate) trait Truncate {
    /// The low bits of `position`.
    fn truncate(position: usize) -> Self;
}

macro_rules! positions {
    ($($position:ty),+) => {$(
        impl Position for $position {}

        impl Truncate for $position {
            #[inline]
            fn truncate(position: usize) -> Self {
                position as Self
            }
        }
    )+};
}

positions!(u16, u32, u64, usize);
