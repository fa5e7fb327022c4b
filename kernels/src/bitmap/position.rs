//! The integer types that positions are written as.

use crate::Word;

/// A type that [`Bitmap::positions_into`](crate::Bitmap::positions_into) writes: `u16`, `u32`, `u64`, `usize`, or
/// Arrow's and cuDF's `i32` and `i64`.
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
pub trait Position: Word + Offset {}

pub(crate) trait Offset: Sized {
    const ORIGIN: Self;
    const SIGNED: bool;

    /// The sum, wrapped.
    fn plus(self, position: usize) -> Self;
    /// How far the type's largest value lies above this one.
    fn headroom(self) -> u64;
    /// The value, or 0 if it is negative.
    fn positive_part(self) -> u64;
}

macro_rules! positions {
    ($($position:ty),+) => {$(
        impl Position for $position {}

        impl Offset for $position {
            const ORIGIN: Self = 0;
            const SIGNED: bool = Self::MIN != 0;

            #[inline(always)]
            fn plus(self, position: usize) -> Self {
                self.wrapping_add(position as Self)
            }
            #[inline]
            fn headroom(self) -> u64 {
                Self::MAX.abs_diff(self) as u64
            }
            #[inline]
            fn positive_part(self) -> u64 {
                u64::try_from(self).unwrap_or(0)
            }
        }
    )+};
}

positions!(u16, u32, u64, usize, i32, i64);
