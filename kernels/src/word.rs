//! The integer types, each mapped to the primitives of its width.

use crate::arch;
use crate::shift::shift_down;

/// One of the twelve integer types: `u8` to `u128`, `i8` to `i128`, `usize` and `isize`.
///
/// Signed types are treated as their two's-complement bits. The trait is sealed and has no items; use it as a
/// bound.
///
/// ```
/// fn is_palindrome<T: bitrev::Word + PartialEq>(x: T) -> bool {
///     bitrev::brev(x) == x
/// }
/// assert!(is_palindrome(0b1001_1001_u8));
/// ```
#[expect(private_bounds, reason = "private methods cannot clash with a user's own")]
pub trait Word: Copy + Primitive {}

/// Implemented only by plain integers: no padding, and every bit pattern is a value.
pub(crate) trait Primitive: Copy + Send + Sync + 'static {
    const WIDTH: u32;

    fn brev(self) -> Self;
    fn ctz(self) -> u32;
    fn clz(self) -> u32;
    fn popc(self) -> u32;
    fn ffs(self) -> u32;
    fn popc_below(self, position: u32) -> u32;
    fn nth_one(self, n: u32) -> u32;
    /// Logical shift right; a shift by the whole width gives 0.
    fn shift_down(self, bits: u32) -> Self;
    /// The same, to the left.
    fn shift_up(self, bits: u32) -> Self;
    fn or(self, other: Self) -> Self;
    /// A bit count as this type.
    fn from_count(count: u32) -> Self;
    /// The low bits, zero-extended.
    fn low_usize(self) -> usize;
}

/// Tells the compiler the range of a count from a table, so that an index made of it needs no bounds check.
///
/// # Safety
///
/// `count` is at most `width`.
#[inline(always)]
unsafe fn at_most(width: u32, count: u32) -> u32 {
    if cfg!(mcu) {
        // SAFETY: the caller's condition.
        unsafe { core::hint::assert_unchecked(count <= width) };
    }
    count
}

macro_rules! words {
    ($($word:ty),+ => $unsigned:ty:
        $brev:ident $ctz:ident $clz:ident $popc:ident $ffs:ident $popc_below:ident $nth_one:ident
    ) => {$(
        impl Word for $word {}

        impl Primitive for $word {
            const WIDTH: u32 = <$word>::BITS;

            // So that even an unoptimised GPU kernel holds the instruction itself.
            #[inline(always)]
            fn brev(self) -> Self {
                arch::$brev(self as $unsigned) as Self
            }
            #[cfg_attr(for_size, inline(always))]
            #[cfg_attr(not(for_size), inline)]
            fn ctz(self) -> u32 {
                // SAFETY: it is a count of the bits.
                unsafe { at_most(Self::WIDTH, arch::$ctz(self as $unsigned)) }
            }
            #[cfg_attr(for_size, inline(always))]
            #[cfg_attr(not(for_size), inline)]
            fn clz(self) -> u32 {
                // SAFETY: it is a count of the bits.
                unsafe { at_most(Self::WIDTH, arch::$clz(self as $unsigned)) }
            }
            #[cfg_attr(for_size, inline(always))]
            #[cfg_attr(not(for_size), inline)]
            fn popc(self) -> u32 {
                arch::$popc(self as $unsigned)
            }
            #[cfg_attr(for_size, inline(always))]
            #[cfg_attr(not(for_size), inline)]
            fn ffs(self) -> u32 {
                // SAFETY: it is a count of the bits.
                unsafe { at_most(Self::WIDTH, arch::$ffs(self as $unsigned)) }
            }
            #[cfg_attr(for_size, inline(always))]
            #[cfg_attr(not(for_size), inline)]
            fn popc_below(self, position: u32) -> u32 {
                arch::$popc_below(self as $unsigned, position)
            }
            #[cfg_attr(for_size, inline(always))]
            #[cfg_attr(not(for_size), inline)]
            fn nth_one(self, n: u32) -> u32 {
                arch::$nth_one(self as $unsigned, n)
            }
            #[cfg_attr(for_size, inline(always))]
            #[cfg_attr(not(for_size), inline)]
            fn shift_down(self, bits: u32) -> Self {
                #[cfg(target_arch = "nvptx64")]
                if const { Self::WIDTH == 128 } {
                    return arch::shift_down_u128(self as u128, bits) as Self;
                }
                let (mut x, mut bits) = (self as $unsigned, bits);
                // An AVR shifts by one bit at a time, but moves a byte at once.
                while cfg!(target_arch = "avr") && Self::WIDTH > 16 && bits >= 8 {
                    (x, bits) = (shift_down!($unsigned: x, 8), bits - 8);
                }
                shift_down!($unsigned: x, bits) as Self
            }
            #[inline]
            fn shift_up(self, bits: u32) -> Self {
                // Rust-CUDA can get a shift of 128 bits wrong, and the other direction has the cure.
                if const { cfg!(target_arch = "nvptx64") && Self::WIDTH == 128 } {
                    self.brev().shift_down(bits).brev()
                } else {
                    self.unbounded_shl(bits)
                }
            }
            #[inline]
            fn or(self, other: Self) -> Self {
                self | other
            }
            #[inline]
            fn from_count(count: u32) -> Self {
                count as Self
            }
            #[inline]
            fn low_usize(self) -> usize {
                self as $unsigned as usize
            }
        }
    )+};
}

words!(u8, i8 => u8: brev_u8 ctz_u8 clz_u8 popc_u8 ffs_u8 popc_below_u8 nth_one_u8);
words!(u16, i16 => u16: brev_u16 ctz_u16 clz_u16 popc_u16 ffs_u16 popc_below_u16 nth_one_u16);
words!(u32, i32 => u32: brev_u32 ctz_u32 clz_u32 popc_u32 ffs_u32 popc_below_u32 nth_one_u32);
words!(u64, i64 => u64: brev_u64 ctz_u64 clz_u64 popc_u64 ffs_u64 popc_below_u64 nth_one_u64);
words!(u128, i128 => u128: brev_u128 ctz_u128 clz_u128 popc_u128 ffs_u128 popc_below_u128 nth_one_u128);
#[cfg(target_pointer_width = "16")]
words!(usize, isize => u16: brev_u16 ctz_u16 clz_u16 popc_u16 ffs_u16 popc_below_u16 nth_one_u16);
#[cfg(target_pointer_width = "32")]
words!(usize, isize => u32: brev_u32 ctz_u32 clz_u32 popc_u32 ffs_u32 popc_below_u32 nth_one_u32);
#[cfg(target_pointer_width = "64")]
words!(usize, isize => u64: brev_u64 ctz_u64 clz_u64 popc_u64 ffs_u64 popc_below_u64 nth_one_u64);
