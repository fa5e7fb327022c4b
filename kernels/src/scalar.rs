//! The operations on one integer.

use crate::Word;

/// Reverses all bits of `x`.
///
/// ```
/// assert_eq!(bitrev::brev(0b0000_0110_u8), 0b0110_0000);
/// assert_eq!(bitrev::brev(1_i32), i32::MIN);
/// ```
#[inline(always)]
#[must_use]
#[doc(alias("reverse_bits", "__brev", "rbit", "bitreverse", "reflect"))]
pub fn brev<T: Word>(x: T) -> T {
    x.brev()
}

/// Reverses the low `bits` bits of `x` and ignores the higher ones: the index of an FFT of `2^bits` points.
///
/// # Panics
///
/// If `bits` exceeds the width of `T`, in release builds too. [`checked_brev_low`] does not panic.
///
/// ```
/// assert_eq!(bitrev::brev_low(0b1_0011_u32, 4), 0b1100);
/// assert_eq!(bitrev::brev_low(u32::MAX, 0), 0);
/// ```
#[cfg_attr(for_size, inline(always))]
#[cfg_attr(not(for_size), inline)]
#[must_use]
#[track_caller]
#[doc(alias("bit_reverse", "reverse_bits_len"))]
pub fn brev_low<T: Word>(x: T, bits: u32) -> T {
    // Not through `checked_brev_low`: cuda-oxide cannot lay out an `Option<u128>`.
    if bits > T::WIDTH {
        too_many_bits(bits, T::WIDTH);
    }
    x.brev().shift_down(T::WIDTH - bits)
}

#[cold]
#[inline]
#[track_caller]
fn too_many_bits(bits: u32, width: u32) -> ! {
    // A GPU cannot print the message, and formatting it would give the kernel a stack frame.
    if cfg!(target_arch = "nvptx64") {
        panic!("brev_low: more bits than the type has")
    }
    panic!("brev_low: cannot reverse {bits} bits of an integer that has {width}")
}

/// Like [`brev_low`], but `None` if `bits` exceeds the width of `T`.
///
/// ```
/// assert_eq!(bitrev::checked_brev_low(1_u8, 8), Some(128));
/// assert_eq!(bitrev::checked_brev_low(1_u8, 9), None);
/// ```
#[cfg_attr(for_size, inline(always))]
#[cfg_attr(not(for_size), inline)]
#[must_use]
pub fn checked_brev_low<T: Word>(x: T, bits: u32) -> Option<T> {
    if cfg!(for_size) {
        // There `map` would be a call. Elsewhere it gives the shorter code.
        let unused = T::WIDTH.checked_sub(bits)?;
        return Some(x.brev().shift_down(unused));
    }
    T::WIDTH.checked_sub(bits).map(|unused| x.brev().shift_down(unused))
}

/// Counts the zeros below the lowest set bit. Gives the width of `T` for zero.
///
/// ```
/// assert_eq!(bitrev::ctz(0b1000_u64), 3);
/// assert_eq!(bitrev::ctz(0_i16), 16);
/// ```
#[cfg_attr(for_size, inline(always))]
#[cfg_attr(not(for_size), inline)]
#[must_use]
#[doc(alias("trailing_zeros", "tzcnt", "countr_zero"))]
pub fn ctz<T: Word>(x: T) -> u32 {
    x.ctz()
}

/// Counts the zeros above the highest set bit. Gives the width of `T` for zero.
///
/// ```
/// assert_eq!(bitrev::clz(0b1000_u8), 4);
/// assert_eq!(bitrev::clz(-1_i64), 0);
/// ```
#[cfg_attr(for_size, inline(always))]
#[cfg_attr(not(for_size), inline)]
#[must_use]
#[doc(alias("leading_zeros", "__clz", "lzcnt", "countl_zero"))]
pub fn clz<T: Word>(x: T) -> u32 {
    x.clz()
}

/// Counts the set bits.
///
/// ```
/// assert_eq!(bitrev::popc(0b1011_u32), 3);
/// assert_eq!(bitrev::popc(-1_i8), 8);
/// ```
#[cfg_attr(for_size, inline(always))]
#[cfg_attr(not(for_size), inline)]
#[must_use]
#[doc(alias("count_ones", "__popc", "popcount"))]
pub fn popc<T: Word>(x: T) -> u32 {
    x.popc()
}

/// Finds the lowest set bit, counting from 1. Gives 0 for zero.
///
/// ```
/// assert_eq!(bitrev::ffs(0b1000_u32), 4);
/// assert_eq!(bitrev::ffs(0_u32), 0);
/// ```
#[cfg_attr(for_size, inline(always))]
#[cfg_attr(not(for_size), inline)]
#[must_use]
#[doc(alias("__ffs", "find_first_set"))]
pub fn ffs<T: Word>(x: T) -> u32 {
    x.ffs()
}

/// Counts the set bits under `position`, which is all of them from the width of `T` on. In a warp's ballot, that is
/// a lane's place among those that voted yes.
///
/// ```
/// assert_eq!(bitrev::popc_below(0b1011_0010_u32, 5), 2);
/// assert_eq!(bitrev::popc_below(-1_i8, 1000), 8);
/// ```
#[cfg_attr(for_size, inline(always))]
#[cfg_attr(not(for_size), inline)]
#[must_use]
#[doc(alias("rank", "rank1", "lanemask_lt", "mbcnt"))]
pub fn popc_below<T: Word>(x: T, position: u32) -> u32 {
    x.popc_below(position)
}

/// Finds the set bit that has `n` set bits under it. Gives the width of `T` if there is none.
///
/// It undoes [`popc_below`], and `nth_one(x, 0)` is [`ctz`]`(x)`.
///
/// ```
/// assert_eq!([0, 1, 2, 3].map(|n| bitrev::nth_one(0b0011_0010_u8, n)), [1, 4, 5, 8]);
/// ```
#[cfg_attr(for_size, inline(always))]
#[cfg_attr(not(for_size), inline)]
#[must_use]
#[doc(alias("select", "select1", "__fns", "bit_fns", "nth_set_bit"))]
pub fn nth_one<T: Word>(x: T, n: u32) -> u32 {
    #[cfg(target_arch = "nvptx64")]
    if core::intrinsics::is_val_statically_known(n) && n == 0 {
        return x.ctz();
    }
    x.nth_one(n)
}
