//! What the suite needs to know about an integer type.

use core::fmt::Debug;

use bitrev::soft;

/// An integer type under test.
pub trait Int: bitrev::Word + Eq + Debug + Default {
    /// The type's name in Rust.
    const NAME: &'static str;
    /// The type's width.
    const BITS: u32;

    /// The low bits of `bits`.
    fn from_bits(bits: u128) -> Self;
    /// The value's bits, without sign extension.
    fn to_bits(self) -> u128;
    /// Whether the least significant bit is set.
    fn low_bit(self) -> bool;
    /// Shifts the least significant bit out, and a zero in at the top.
    fn drop_low_bit(self) -> Self;
    /// Shifts `bit` in as the least significant bit.
    fn push_low_bit(self, bit: bool) -> Self;
    /// Shifts left by any amount.
    fn shifted_up(self, bits: u32) -> Self;
    /// Shifts right by any amount, without sign extension.
    fn shifted_down(self, bits: u32) -> Self;

    /// The `bitrev::soft` functions of this width.
    fn soft_brev(self) -> Self;
    /// See [`Int::soft_brev`].
    fn soft_brev_low(self, bits: u32) -> Self;
    /// See [`Int::soft_brev`].
    fn soft_ctz(self) -> u32;
    /// See [`Int::soft_brev`].
    fn soft_clz(self) -> u32;
    /// See [`Int::soft_brev`].
    fn soft_popc(self) -> u32;
    /// See [`Int::soft_brev`].
    fn soft_ffs(self) -> u32;
    /// See [`Int::soft_brev`].
    fn soft_popc_below(self, position: u32) -> u32;
    /// See [`Int::soft_brev`].
    fn soft_nth_one(self, n: u32) -> u32;
}

macro_rules! ints {
    ($($int:ty),+ => $unsigned:ty:
        $brev:ident $brev_low:ident $ctz:ident $clz:ident $popc:ident $ffs:ident $popc_below:ident $nth_one:ident
    ) => {$(
        impl Int for $int {
            const NAME: &'static str = stringify!($int);
            const BITS: u32 = <$int>::BITS;

            #[inline]
            fn from_bits(bits: u128) -> Self {
                bits as Self
            }
            #[inline]
            fn to_bits(self) -> u128 {
                self as $unsigned as u128
            }
            #[inline]
            fn low_bit(self) -> bool {
                self & 1 == 1
            }
            #[inline]
            fn drop_low_bit(self) -> Self {
                (self as $unsigned >> 1) as Self
            }
            #[inline]
            fn push_low_bit(self, bit: bool) -> Self {
                (self << 1) | Self::from(bit)
            }
            #[inline]
            fn shifted_up(self, bits: u32) -> Self {
                self.unbounded_shl(bits)
            }
            #[inline]
            fn shifted_down(self, bits: u32) -> Self {
                (self as $unsigned).unbounded_shr(bits) as Self
            }
            #[inline]
            fn soft_brev(self) -> Self {
                soft::$brev(self as $unsigned) as Self
            }
            #[inline]
            fn soft_brev_low(self, bits: u32) -> Self {
                soft::$brev_low(self as $unsigned, bits) as Self
            }
            #[inline]
            fn soft_ctz(self) -> u32 {
                soft::$ctz(self as $unsigned)
            }
            #[inline]
            fn soft_clz(self) -> u32 {
                soft::$clz(self as $unsigned)
            }
            #[inline]
            fn soft_popc(self) -> u32 {
                soft::$popc(self as $unsigned)
            }
            #[inline]
            fn soft_ffs(self) -> u32 {
                soft::$ffs(self as $unsigned)
            }
            #[inline]
            fn soft_popc_below(self, position: u32) -> u32 {
                soft::$popc_below(self as $unsigned, position)
            }
            #[inline]
            fn soft_nth_one(self, n: u32) -> u32 {
                soft::$nth_one(self as $unsigned, n)
            }
        }
    )+};
}

ints!(u8, i8 => u8: brev_u8 brev_low_u8 ctz_u8 clz_u8 popc_u8 ffs_u8 popc_below_u8 nth_one_u8);
ints!(u16, i16 => u16: brev_u16 brev_low_u16 ctz_u16 clz_u16 popc_u16 ffs_u16 popc_below_u16 nth_one_u16);
ints!(u32, i32 => u32: brev_u32 brev_low_u32 ctz_u32 clz_u32 popc_u32 ffs_u32 popc_below_u32 nth_one_u32);
ints!(u64, i64 => u64: brev_u64 brev_low_u64 ctz_u64 clz_u64 popc_u64 ffs_u64 popc_below_u64 nth_one_u64);
ints!(u128, i128 => u128: brev_u128 brev_low_u128 ctz_u128 clz_u128 popc_u128 ffs_u128 popc_below_u128 nth_one_u128);
ints!(usize, isize => usize: brev_usize brev_low_usize ctz_usize clz_usize popc_usize ffs_usize popc_below_usize nth_one_usize);

/// Evaluates an expression once per integer type, with the given name as an alias of the type, into an array.
///
/// ```
/// let sizes = bitrev_conformance::for_each_int!(T in [u8, i32] => size_of::<T>());
/// assert_eq!(sizes, [1, 4]);
/// assert_eq!(bitrev_conformance::for_each_int!(T => size_of::<T>()).len(), 12);
/// ```
#[macro_export]
macro_rules! for_each_int {
    ($alias:ident => $body:expr) => {
        $crate::for_each_int!(
            $alias in [u8, i8, u16, i16, u32, i32, u64, i64, u128, i128, usize, isize] => $body
        )
    };
    ($alias:ident in [$($int:ty),+] => $body:expr) => {
        [$({
            type $alias = $int;
            $body
        }),+]
    };
}
