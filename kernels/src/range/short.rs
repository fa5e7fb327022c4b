//! Ranges too short for a vector, in one integer. Two loads that may overlap cover each length.

/// Does the job if the range touches at most 16 bytes.
///
/// # Safety
///
/// The bytes at `start` hold the range, and are writable. The processor is little-endian.
#[inline]
pub(super) unsafe fn try_mirror(start: *mut u8, offset: usize, len: usize) -> bool {
    let (start, before) = (start.wrapping_add(offset / 8), offset % 8);
    let bytes = (before + len).div_ceil(8);
    macro_rules! in_halves {
        ($half:ty, $whole:ty) => {{
            let (last, spare) = (bytes - size_of::<$half>(), <$whole>::BITS as usize - len);
            // SAFETY: both halves lie in the bytes of the range.
            unsafe {
                let (low, high) = (start.cast::<$half>(), start.add(last).cast::<$half>());
                let all = <$whole>::from(low.read_unaligned())
                    | (<$whole>::from(high.read_unaligned()) << (8 * last));
                let field = all >> before;
                let changed = all ^ (((field.reverse_bits() ^ (field << spare)) >> spare) << before);
                low.write_unaligned(changed as $half);
                high.write_unaligned((changed >> (8 * last)) as $half);
            }
        }};
    }
    match bytes {
        _ if len < 2 => {}
        ..=1 => in_halves!(u8, u8),
        2..=3 => in_halves!(u16, u32),
        4..=7 => in_halves!(u32, u64),
        8 => in_halves!(u64, u64),
        9..=16 => in_halves!(u64, u128),
        _ => return false,
    }
    true
}
