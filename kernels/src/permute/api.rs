//! The public functions: they check the arguments and call the best path for the target.

pub use super::digits::permute_digits;
pub use super::pairs::SwapPairs;
use super::{checked, straight};
use crate::{Error, shape};

/// Puts `data` in bit-reversed order: element `i` moves to [`brev_low`](crate::brev_low)`(i, log2(len))`.
///
/// Doing it twice restores the order. Elements of any type are moved, never cloned or dropped.
///
/// On a desktop it takes [a buffer on the stack](crate#stack).
///
/// # Errors
///
/// [`Error::NotPowerOfTwo`] unless the length is 0 or a power of two.
///
/// ```
/// let mut data = [0, 1, 2, 3, 4, 5, 6, 7];
/// bitrev::permute(&mut data)?;
/// assert_eq!(data, [0, 4, 2, 6, 1, 5, 3, 7]);
/// # Ok::<(), bitrev::Error>(())
/// ```
#[inline]
#[doc(alias("bitrevorder", "reverse_index_bits", "bit_reverse_permutation"))]
pub fn permute<T>(data: &mut [T]) -> Result<(), Error> {
    checked::permute::<T, true>(data)
}

/// Writes `source` to `destination` in bit-reversed order.
///
/// On a desktop it takes [a buffer on the stack](crate#stack).
///
/// # Errors
///
/// [`Error::LengthMismatch`] if the lengths differ, and [`Error::NotPowerOfTwo`] unless they are 0 or a power
/// of two.
///
/// ```
/// let mut reordered = ['-'; 4];
/// bitrev::permute_into(&['a', 'b', 'c', 'd'], &mut reordered)?;
/// assert_eq!(reordered, ['a', 'c', 'b', 'd']);
/// # Ok::<(), bitrev::Error>(())
/// ```
#[inline]
pub fn permute_into<T: Copy>(source: &[T], destination: &mut [T]) -> Result<(), Error> {
    checked::permute_into::<T, true>(source, destination)
}

/// Puts the rows of a row-major matrix, `width` elements each, in bit-reversed order.
///
/// On a desktop it takes [a buffer on the stack](crate#stack).
///
/// # Errors
///
/// [`Error::RowWidth`] if `width` is 0 or does not divide the length, and [`Error::NotPowerOfTwo`] unless the
/// number of rows is 0 or a power of two.
///
/// ```
/// let mut matrix = *b"aaabbbcccddd";
/// bitrev::permute_rows(&mut matrix, 3)?;
/// assert_eq!(&matrix, b"aaacccbbbddd");
/// # Ok::<(), bitrev::Error>(())
/// ```
#[inline]
#[doc(alias = "reverse_matrix_index_bits")]
pub fn permute_rows<T>(data: &mut [T], width: usize) -> Result<(), Error> {
    checked::permute_rows::<T, true>(data, width)
}

/// Puts each run of `chunk_len` elements in bit-reversed order by itself, as a batch of transforms needs.
///
/// On a desktop it takes [a buffer on the stack](crate#stack).
///
/// # Errors
///
/// [`Error::ChunkLen`] if `chunk_len` is 0 or does not divide the length, and [`Error::NotPowerOfTwo`] if it is
/// not a power of two.
///
/// ```
/// let mut batch = *b"abcdABCD0123";
/// bitrev::permute_chunks(&mut batch, 4)?;
/// assert_eq!(&batch, b"acbdACBD0213");
/// # Ok::<(), bitrev::Error>(())
/// ```
#[inline]
pub fn permute_chunks<T>(data: &mut [T], chunk_len: usize) -> Result<(), Error> {
    checked::permute_chunks::<T, true>(data, chunk_len)
}

/// Writes the rows of `source`, `width` elements each, to `destination` in bit-reversed order.
///
/// On a desktop it takes [a buffer on the stack](crate#stack).
///
/// # Errors
///
/// [`Error::LengthMismatch`] if the lengths differ, and otherwise as [`permute_rows`].
///
/// ```
/// let mut reordered = [0; 8];
/// bitrev::permute_rows_into(b"aabbccdd", &mut reordered, 2)?;
/// assert_eq!(&reordered, b"aaccbbdd");
/// # Ok::<(), bitrev::Error>(())
/// ```
#[inline]
pub fn permute_rows_into<T: Copy>(source: &[T], destination: &mut [T], width: usize) -> Result<(), Error> {
    checked::permute_rows_into::<T, true>(source, destination, width)
}

/// Writes each run of `chunk_len` elements of `source` to `destination` in bit-reversed order.
///
/// On a desktop it takes [a buffer on the stack](crate#stack).
///
/// # Errors
///
/// [`Error::LengthMismatch`] if the lengths differ, and otherwise as [`permute_chunks`].
///
/// ```
/// let mut reordered = [0; 8];
/// bitrev::permute_chunks_into(b"abcd0123", &mut reordered, 4)?;
/// assert_eq!(&reordered, b"acbd0213");
/// # Ok::<(), bitrev::Error>(())
/// ```
#[inline]
pub fn permute_chunks_into<T: Copy>(
    source: &[T],
    destination: &mut [T],
    chunk_len: usize,
) -> Result<(), Error> {
    checked::permute_chunks_into::<T, true>(source, destination, chunk_len)
}

/// [`permute`] for an array, which cannot fail.
///
/// In a GPU kernel, up to 64 elements that lie in registers are only renamed, which costs no instruction.
///
/// On a desktop it takes [a buffer on the stack](crate#stack).
///
/// ```
/// let mut samples = [(0_i16, 0_i16), (1, -1), (2, -2), (3, -3)];
/// bitrev::permute_array(&mut samples);
/// assert_eq!(samples, [(0, 0), (2, -2), (1, -1), (3, -3)]);
/// ```
///
/// Unless `N` is 0 or a power of two, the call does not compile:
///
/// ```compile_fail,E0080
/// bitrev::permute_array(&mut [0; 6]);
/// ```
#[cfg_attr(target_arch = "nvptx64", inline(always))]
#[cfg_attr(not(target_arch = "nvptx64"), inline)]
pub fn permute_array<T, const N: usize>(data: &mut [T; N]) {
    let bits = const {
        assert!(N == 0 || N.is_power_of_two(), "permute_array: the length is not a power of two");
        if N == 0 { 0 } else { N.ilog2() }
    };
    // SAFETY: the length is 0 or `2^bits`.
    unsafe {
        if const { straight::suits::<T>(N) } {
            straight::in_place::<T, N>(data);
        } else {
            checked::in_place::<T, true>(data, bits);
        }
    }
}

/// The index pairs that [`permute`] exchanges in `len` elements, for data that is not in a slice: behind a
/// bus, in a file or in packed fields.
///
/// For separate slices, such as real and imaginary parts, call [`permute`] on each. On a desktop that is many times
/// as fast.
///
/// # Errors
///
/// [`Error::NotPowerOfTwo`] unless `len` is 0 or a power of two.
///
/// ```
/// assert_eq!(bitrev::swap_pairs(8)?.collect::<Vec<_>>(), [(1, 4), (3, 6)]);
/// # Ok::<(), bitrev::Error>(())
/// ```
#[inline]
pub fn swap_pairs(len: usize) -> Result<SwapPairs, Error> {
    shape::log_len(len).map(SwapPairs::new)
}
