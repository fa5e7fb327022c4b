//! The primitives as `core` has them, for wherever that is already best.

macro_rules! builtin {
    ($word:ty: $brev:ident $ctz:ident $clz:ident $popc:ident $ffs:ident) => {
        #[cfg_attr(for_size, inline(always))]
        #[cfg_attr(not(for_size), inline)]
        pub(crate) fn $brev(x: $word) -> $word {
            x.reverse_bits()
        }
        #[cfg_attr(for_size, inline(always))]
        #[cfg_attr(not(for_size), inline)]
        pub(crate) fn $ctz(x: $word) -> u32 {
            x.trailing_zeros()
        }
        #[cfg_attr(for_size, inline(always))]
        #[cfg_attr(not(for_size), inline)]
        pub(crate) fn $clz(x: $word) -> u32 {
            x.leading_zeros()
        }
        #[cfg_attr(for_size, inline(always))]
        #[cfg_attr(not(for_size), inline)]
        pub(crate) fn $popc(x: $word) -> u32 {
            x.count_ones()
        }
        #[cfg_attr(for_size, inline(always))]
        #[cfg_attr(not(for_size), inline)]
        pub(crate) fn $ffs(x: $word) -> u32 {
            if x == 0 { 0 } else { super::fallback::add_counts(super::$ctz(x), 1) }
        }
    };
}

builtin!(u8: brev_u8 ctz_u8 clz_u8 popc_u8 ffs_u8);
builtin!(u16: brev_u16 ctz_u16 clz_u16 popc_u16 ffs_u16);
builtin!(u32: brev_u32 ctz_u32 clz_u32 popc_u32 ffs_u32);
builtin!(u64: brev_u64 ctz_u64 clz_u64 popc_u64 ffs_u64);
builtin!(u128: brev_u128 ctz_u128 clz_u128 popc_u128 ffs_u128);
