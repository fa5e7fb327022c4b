//! An order for shared memory that is free of bank conflicts both ways.

/// Shared memory is lines of 128 bytes, in 32 banks of one word each.
const LINE_BYTE_BITS: u32 = 7;
const WORD_BYTE_BITS: u32 = 2;

/// Where to keep element `index` of `2^bits` in shared memory. It is one to one on that range, with no padding.
///
/// A warp meets no bank conflict on 32 consecutive indices from a multiple of 32, nor on their
/// [`brev_low`](crate::brev_low)s, where a plain `shared[brev_low(index, bits)]` takes 32 turns. That holds for a `T`
/// of up to 16 bytes that is aligned to its size, and so moves in one access. At 32 bytes, either order takes two.
///
/// ```
/// use bitrev::{brev_low, gpu::swizzle};
///
/// let banks = |lane: u32| [lane, brev_low(lane, 10)].map(|index| swizzle::<u32>(index, 10) % 32);
/// assert_eq!([0, 1, 2, 3].map(banks), [[0, 0], [1, 16], [2, 8], [3, 24]]);
/// ```
#[inline]
#[must_use]
#[doc(alias = "bank_conflict")]
pub const fn swizzle<T>(index: u32, bits: u32) -> u32 {
    // The lanes of a warp differ in the index's lowest bits, or once reversed in its highest. So both ends must
    // choose the bank. For `u32` and 12 bits:
    //
    //     index    a b c d e f g h i j k l
    //     XOR                    a b c d e
    //                            '- bank -'
    //
    // An odd factor of the size only reorders the banks. Outside `const`, Rust-CUDA would miscompile the count.
    let size_bits = const { size_of::<T>().trailing_zeros() };
    let (line_bits, word_bits) =
        (LINE_BYTE_BITS.saturating_sub(size_bits), WORD_BYTE_BITS.saturating_sub(size_bits));
    let bank_bits = line_bits - word_bits;
    // In a short array the two ends overlap, and the bits within a line choose a bank already.
    let above_line = if bits < u32::BITS { bits } else { u32::BITS }.saturating_sub(line_bits + bank_bits);
    let top = index.wrapping_shr(line_bits + above_line) % (1 << bank_bits);
    index ^ (top << word_bits)
}
