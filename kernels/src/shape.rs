//! The argument checks of the bulk jobs. The CPU functions and the GPU launchers refuse the same shapes.

use crate::Error;
use crate::target::VECTORS;

/// Checks that a source and a destination are equally long.
#[inline]
pub fn same_len(source_len: usize, destination_len: usize) -> Result<(), Error> {
    if source_len == destination_len {
        Ok(())
    } else {
        Err(Error::LengthMismatch { source_len, destination_len })
    }
}

/// The index bits of a permutation of `len` items; 0 for no items.
#[inline]
pub fn log_len(len: usize) -> Result<u32, Error> {
    // Not `is_power_of_two`, which Rust-CUDA miscompiles.
    if len & len.wrapping_sub(1) != 0 {
        return Err(Error::NotPowerOfTwo { len });
    }
    // The tuned count may not fold for a constant length, which the unbuffered path relies on.
    let bits = if VECTORS { crate::ctz(len) } else { crate::soft::ctz_usize(len) };
    Ok(if len == 0 { 0 } else { bits })
}

/// The index bits of a permutation of the rows of a matrix.
#[inline]
pub fn log_rows(len: usize, width: usize) -> Result<u32, Error> {
    if width == 0 || !len.is_multiple_of(width) {
        return Err(Error::RowWidth { len, width });
    }
    log_len(len / width)
}

/// The index bits of a permutation of each chunk.
#[inline]
pub fn log_chunk_len(len: usize, chunk_len: usize) -> Result<u32, Error> {
    let bits = log_len(chunk_len)?;
    if chunk_len == 0 || len & (chunk_len - 1) != 0 {
        return Err(Error::ChunkLen { len, chunk_len });
    }
    Ok(bits)
}

/// Checks that `len` bits from bit `offset` lie within `bytes` bytes, and that `offset + len` fits a `usize`.
#[inline]
pub const fn view(bytes: usize, offset: usize, len: usize) -> Result<(), Error> {
    let available = bytes.saturating_mul(8);
    match offset.checked_add(len) {
        Some(end) if end <= available => Ok(()),
        _ => Err(Error::ViewOutOfBounds { offset, len, available }),
    }
}

/// Checks that every position in a view of `len` bits fits an integer of `position_bits` bits.
#[inline]
pub fn positions_fit(len: usize, position_bits: u32, signed: bool) -> Result<(), Error> {
    if len.saturating_sub(1).unbounded_shr(position_bits - u32::from(signed)) == 0 {
        Ok(())
    } else {
        Err(Error::PositionOverflow { len, position_bits, signed, base: 0 })
    }
}
