//! The public functions.

use super::op::{Brev, Ctz};
use super::run;
use crate::simd::Level;
use crate::{Error, Word};

/// Reverses the bits of every element, in place.
///
/// ```
/// let mut bytes = [0b0000_0001_u8, 0b1101_0000];
/// bitrev::brev_each(&mut bytes);
/// assert_eq!(bytes, [0b1000_0000, 0b0000_1011]);
/// ```
#[inline]
pub fn brev_each<T: Word>(data: &mut [T]) {
    run::in_place::<Brev, T>(Level::best(), data);
}

/// Replaces every element with its count of trailing zeros, which is the width of `T` for zero.
///
/// ```
/// let mut values = [1_i16, -8, 0];
/// bitrev::ctz_each(&mut values);
/// assert_eq!(values, [0, 3, 16]);
/// ```
#[inline]
pub fn ctz_each<T: Word>(data: &mut [T]) {
    run::in_place::<Ctz, T>(Level::best(), data);
}

/// Writes every element of `source`, with its bits reversed, to `destination`.
///
/// # Errors
///
/// [`Error::LengthMismatch`] if the slices differ in length.
///
/// ```
/// let mut reversed = [0; 2];
/// bitrev::brev_each_into(&[1_u16, 0x00f0], &mut reversed)?;
/// assert_eq!(reversed, [0x8000, 0x0f00]);
/// # Ok::<(), bitrev::Error>(())
/// ```
#[inline]
pub fn brev_each_into<T: Word>(source: &[T], destination: &mut [T]) -> Result<(), Error> {
    run::into::<Brev, T>(Level::best(), source, destination)
}

/// Writes the count of trailing zeros of every element of `source` to `destination`.
///
/// # Errors
///
/// [`Error::LengthMismatch`] if the slices differ in length.
///
/// ```
/// let mut counts = [0; 3];
/// bitrev::ctz_each_into(&[12_u64, 1 << 40, 0], &mut counts)?;
/// assert_eq!(counts, [2, 40, 64]);
/// # Ok::<(), bitrev::Error>(())
/// ```
#[inline]
pub fn ctz_each_into<T: Word>(source: &[T], destination: &mut [T]) -> Result<(), Error> {
    run::into::<Ctz, T>(Level::best(), source, destination)
}
