//! The permutations for a small stack, such as a coroutine's.
//!
//! Under an operating system, [`permute`](crate::permute()) and its relatives take [a buffer on the stack](crate#stack).
//! These do not, and are several times slower on long data. On microcontrollers and GPUs the two families are the same.
//!
//! ```
//! let mut data = [0, 1, 2, 3, 4, 5, 6, 7];
//! bitrev::small_stack::permute(&mut data)?;
//! assert_eq!(data, [0, 4, 2, 6, 1, 5, 3, 7]);
//! # Ok::<(), bitrev::Error>(())
//! ```

use super::checked;
use crate::Error;

/// [`permute`](crate::permute()), with no buffer.
///
/// # Errors
///
/// As for that function.
#[inline]
pub fn permute<T>(data: &mut [T]) -> Result<(), Error> {
    checked::permute::<T, false>(data)
}

/// [`permute_into`](crate::permute_into), with no buffer.
///
/// # Errors
///
/// As for that function.
#[inline]
pub fn permute_into<T: Copy>(source: &[T], destination: &mut [T]) -> Result<(), Error> {
    checked::permute_into::<T, false>(source, destination)
}

/// [`permute_rows`](crate::permute_rows), with no buffer.
///
/// # Errors
///
/// As for that function.
#[inline]
pub fn permute_rows<T>(data: &mut [T], width: usize) -> Result<(), Error> {
    checked::permute_rows::<T, false>(data, width)
}

/// [`permute_chunks`](crate::permute_chunks), with no buffer.
///
/// # Errors
///
/// As for that function.
#[inline]
pub fn permute_chunks<T>(data: &mut [T], chunk_len: usize) -> Result<(), Error> {
    checked::permute_chunks::<T, false>(data, chunk_len)
}

/// [`permute_rows_into`](crate::permute_rows_into), with no buffer.
///
/// # Errors
///
/// As for that function.
#[inline]
pub fn permute_rows_into<T: Copy>(source: &[T], destination: &mut [T], width: usize) -> Result<(), Error> {
    checked::permute_rows_into::<T, false>(source, destination, width)
}

/// [`permute_chunks_into`](crate::permute_chunks_into), with no buffer.
///
/// # Errors
///
/// As for that function.
#[inline]
pub fn permute_chunks_into<T: Copy>(
    source: &[T],
    destination: &mut [T],
    chunk_len: usize,
) -> Result<(), Error> {
    checked::permute_chunks_into::<T, false>(source, destination, chunk_len)
}
