//! The public functions: they check the arguments and call the best path for the target.

pub use super::pairs::SwapPairs;
use super::unbuffered;
use crate::{Error, shape};

/// These have a microcontroller's stack, or would move the tiles' unaligned cells byte by byte.
#[cfg(tiles)]
pub(super) const TILES_DO_NOT_SUIT: bool = cfg!(any(
    target_os = "espidf",
    target_os = "nuttx",
    target_os = "rtems",
    target_arch = "mips",
    target_arch = "mips64",
    target_arch = "riscv32",
    target_arch = "riscv64",
    target_arch = "sparc64",
));

/// Calls the function of this name that is best for the target.
macro_rules! best {
    ($function:ident($($argument:expr),+)) => {
        match () {
            #[cfg(tiles)]
            () if !TILES_DO_NOT_SUIT => super::tiled::run::$function(crate::simd::Level::best, $($argument),+),
            () => unbuffered::$function($($argument),+),
        }
    };
}

/// Puts `data` in bit-reversed order: element `i` moves to [`brev_low`](crate::brev_low)`(i, log2(len))`.
///
/// Doing it twice restores the order. Elements of any type are moved, never cloned or dropped.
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
pub fn permute<T>(data: &mut [T]) -> Result<(), Error> {
    // Fewer than three elements are a valid length, and in order already.
    if data.len() > 2 {
        let bits = shape::log_len(data.len())?;
        if has_bytes(data) {
            // SAFETY: the length is `2^bits`.
            unsafe { best!(in_place(data, bits)) };
        }
    }
    Ok(())
}

/// Writes `source` to `destination` in bit-reversed order.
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
    shape::same_len(source.len(), destination.len())?;
    let bits = shape::log_len(source.len())?;
    if has_bytes(source) {
        // SAFETY: both lengths are `2^bits`.
        unsafe { best!(into(source, destination, bits)) };
    }
    Ok(())
}

/// Puts the rows of a row-major matrix, `width` elements each, in bit-reversed order.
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
pub fn permute_rows<T>(data: &mut [T], width: usize) -> Result<(), Error> {
    // One row needs no division to be found valid, and in order already.
    if width == data.len() && width != 0 {
        return Ok(());
    }
    let bits = shape::log_rows(data.len(), width)?;
    if has_bytes(data) {
        // SAFETY: the length is `width * 2^bits`.
        unsafe { best!(rows(data, width, bits)) };
    }
    Ok(())
}

/// Puts each run of `chunk_len` elements in bit-reversed order by itself, as a batch of transforms needs.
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
    let bits = shape::log_chunk_len(data.len(), chunk_len)?;
    if has_bytes(data) {
        // SAFETY: `chunk_len` is `2^bits` and divides the length.
        unsafe { best!(chunks(data, bits)) };
    }
    Ok(())
}

/// [`permute`] for an array, which cannot fail.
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
#[inline]
pub fn permute_array<T, const N: usize>(data: &mut [T; N]) {
    let bits = const {
        assert!(N == 0 || N.is_power_of_two(), "permute_array: the length is not a power of two");
        if N == 0 { 0 } else { N.ilog2() }
    };
    if has_bytes(data) {
        // SAFETY: the length is `2^bits`.
        unsafe { best!(in_place(data, bits)) };
    }
}

/// The index pairs that [`permute`] exchanges in `len` elements, for data that is split over several arrays.
///
/// # Errors
///
/// [`Error::NotPowerOfTwo`] unless `len` is 0 or a power of two.
///
/// ```
/// let (mut real, mut imaginary) = ([0, 1, 2, 3], [4, 5, 6, 7]);
/// for (i, j) in bitrev::swap_pairs(4)? {
///     real.swap(i, j);
///     imaginary.swap(i, j);
/// }
/// assert_eq!((real, imaginary), ([0, 2, 1, 3], [4, 6, 5, 7]));
/// # Ok::<(), bitrev::Error>(())
/// ```
#[inline]
pub fn swap_pairs(len: usize) -> Result<SwapPairs, Error> {
    shape::log_len(len).map(SwapPairs::new)
}

/// The paths take no empty slice, and no zero-sized elements, of which there may be `2^63`.
#[inline]
fn has_bytes<T>(data: &[T]) -> bool {
    size_of_val(data) != 0
}
