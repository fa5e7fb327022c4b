//! The public functions.

use crate::{Error, Word, shape};

/// Reverses the bits of every element, in place.
pub fn brev_each<T: Word>(data: &mut [T]) {
    data.iter_mut().for_each(|x| *x = x.brev());
}

/// Replaces every element with its count of trailing zeros.
pub fn ctz_each<T: Word>(data: &mut [T]) {
    data.iter_mut().for_each(|x| *x = T::from_count(x.ctz()));
}

/// Writes every element of `source`, with its bits reversed, to `destination`.
pub fn brev_each_into<T: Word>(source: &[T], destination: &mut [T]) -> Result<(), Error> {
    shape::same_len(source.len(), destination.len())?;
    destination.iter_mut().zip(source).for_each(|(to, x)| *to = x.brev());
    Ok(())
}

/// Writes the count of trailing zeros of every element of `source` to `destination`.
pub fn ctz_each_into<T: Word>(source: &[T], destination: &mut [T]) -> Result<(), Error> {
    shape::same_len(source.len(), destination.len())?;
    destination.iter_mut().zip(source).for_each(|(to, x)| *to = T::from_count(x.ctz()));
    Ok(())
}
