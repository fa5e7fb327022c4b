//! Checks the arguments and calls the best method for the target. Without `TILES`, one that needs no buffer.

use super::unbuffered;
use crate::{Error, shape};

/// Targets that have a microcontroller's stack, or would move the tiles' unaligned cells byte by byte.
#[allow(dead_code, reason = "only a target with an operating system has tiles")]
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
    ($tiles:ident, $function:ident($($argument:expr),+)) => {
        'called: {
            if_target!(operating_system {
                if $tiles && !TILES_DO_NOT_SUIT {
                    break 'called super::tiled::run::$function(crate::simd::Level::best, $($argument),+);
                }
            });
            break 'called unbuffered::$function($($argument),+);
        }
    };
}

#[inline]
pub fn permute<T, const TILES: bool>(data: &mut [T]) -> Result<(), Error> {
    // Fewer than three elements are a valid length, and in order already.
    if data.len() > 2 {
        let bits = shape::log_len(data.len())?;
        // SAFETY: the length is `2^bits`.
        unsafe { in_place::<T, TILES>(data, bits) };
    }
    Ok(())
}

#[inline]
pub fn permute_into<T: Copy, const TILES: bool>(source: &[T], destination: &mut [T]) -> Result<(), Error> {
    shape::same_len(source.len(), destination.len())?;
    let bits = shape::log_len(source.len())?;
    if has_bytes(source) {
        // SAFETY: both lengths are `2^bits`.
        unsafe { best!(TILES, into(source, destination, bits)) };
    }
    Ok(())
}

#[inline]
pub fn permute_rows<T, const TILES: bool>(data: &mut [T], width: usize) -> Result<(), Error> {
    // One row needs no division to be found valid, and in order already.
    if width == data.len() && width != 0 {
        return Ok(());
    }
    let bits = shape::log_rows(data.len(), width)?;
    if has_bytes(data) {
        // SAFETY: the length is `width * 2^bits`.
        unsafe { best!(TILES, rows(data, width, bits)) };
    }
    Ok(())
}

#[inline]
pub fn permute_chunks<T, const TILES: bool>(data: &mut [T], chunk_len: usize) -> Result<(), Error> {
    let bits = shape::log_chunk_len(data.len(), chunk_len)?;
    // Up to two items stay where they are.
    if bits > 1 && has_bytes(data) {
        // SAFETY: `chunk_len` is `2^bits` and divides the length.
        unsafe { best!(TILES, chunks(data, bits)) };
    }
    Ok(())
}

#[inline]
pub fn permute_rows_into<T: Copy, const TILES: bool>(
    source: &[T],
    destination: &mut [T],
    width: usize,
) -> Result<(), Error> {
    shape::same_len(source.len(), destination.len())?;
    let bits = shape::log_rows(source.len(), width)?;
    if bits > 1 && has_bytes(source) {
        // SAFETY: both lengths are `width * 2^bits`.
        unsafe { best!(TILES, rows_into(source, destination, width, bits)) };
    } else {
        destination.copy_from_slice(source);
    }
    Ok(())
}

#[inline]
pub fn permute_chunks_into<T: Copy, const TILES: bool>(
    source: &[T],
    destination: &mut [T],
    chunk_len: usize,
) -> Result<(), Error> {
    shape::same_len(source.len(), destination.len())?;
    let bits = shape::log_chunk_len(source.len(), chunk_len)?;
    if bits > 1 && has_bytes(source) {
        // SAFETY: the lengths are equal, and `2^bits` divides them.
        unsafe { best!(TILES, chunks_into(source, destination, bits)) };
    } else {
        destination.copy_from_slice(source);
    }
    Ok(())
}

/// # Safety
///
/// The length is 0 or `2^bits`.
#[cfg_attr(not(mcu), inline)]
#[cfg_attr(mcu, inline(always))]
pub unsafe fn in_place<T, const TILES: bool>(data: &mut [T], bits: u32) {
    debug_assert!(data.is_empty() || data.len() == 1 << bits);
    if has_bytes(data) {
        // SAFETY: the length is `2^bits`.
        unsafe { best!(TILES, in_place(data, bits)) };
    }
}

/// The paths take no empty slice, and no zero-sized elements, of which there may be `2^63`.
#[inline]
fn has_bytes<T>(data: &[T]) -> bool {
    size_of_val(data) != 0
}
