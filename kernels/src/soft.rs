//! Portable `const fn` forms, which need no special instruction.
//!
//! Use them for constants: the tuned functions are not `const`, and on a microcontroller may not fold.
//!
//! ```
//! const REFLECTED_CRC32: u32 = bitrev::soft::brev_u32(0x04c1_1db7);
//! assert_eq!(REFLECTED_CRC32, 0xedb8_8320);
//! ```

use crate::shift::shift_down;

macro_rules! example {
    ($function:ident($($argument:expr),+) == $result:expr) => {
        concat!(
            "\n```\nassert_eq!(bitrev::soft::", stringify!($function), "(", stringify!($($argument),+), "), ",
            stringify!($result), ");\n```"
        )
    };
}

/// `byte` has more than `n` set bits.
#[inline]
const fn nth_one_in_byte(mut byte: u8, mut n: u32) -> u32 {
    while n != 0 {
        (byte, n) = (byte & (byte - 1), n - 1);
    }
    ctz_u8(byte)
}

macro_rules! soft {
    ($word:ident:
        $brev:ident $brev_low:ident $ctz:ident $clz:ident $popc:ident $ffs:ident $popc_below:ident $nth_one:ident
    ) => {
        /// Reverses all bits of `x`.
        #[doc = example!($brev(1) == 1 << ($word::BITS - 1))]
        #[inline]
        #[must_use]
        pub const fn $brev(x: $word) -> $word {
            // Rust-CUDA crashes on a wide byte swap, and makes one of any other spelling.
            #[cfg(target_arch = "nvptx64")]
            return x.reverse_bits();
            #[cfg(not(target_arch = "nvptx64"))]
            {
                const fn swap_groups(x: $word, low_groups: $word, group_bits: u32) -> $word {
                    ((x & low_groups) << group_bits) | ((x >> group_bits) & low_groups)
                }
                let x = swap_groups(x.swap_bytes(), $word::MAX / 17, 4);
                let x = swap_groups(x, $word::MAX / 5, 2);
                swap_groups(x, $word::MAX / 3, 1)
            }
        }

        /// Reverses the low `bits` bits of `x` and ignores the higher ones.
        ///
        /// # Panics
        ///
        /// If `bits` exceeds the width of the type.
        #[doc = example!($brev_low(0b0011, 4) == 0b1100)]
        #[inline]
        #[must_use]
        #[track_caller]
        pub const fn $brev_low(x: $word, bits: u32) -> $word {
            assert!(bits <= $word::BITS, concat!("brev_low: more bits than a ", stringify!($word), " has"));
            shift_down!($word: $brev(x), $word::BITS - bits)
        }

        /// Counts the zeros below the lowest set bit. Gives the width of the type for zero.
        #[doc = example!($ctz(0b1000) == 3)]
        #[inline]
        #[must_use]
        pub const fn $ctz(x: $word) -> u32 {
            // On AVR, LLVM 22 loses the borrow when it subtracts a constant from a `u128`.
            if cfg!(target_arch = "avr") && $word::BITS == 128 {
                return $clz($brev(x));
            }
            $popc(!x & x.wrapping_sub(1))
        }

        /// Counts the zeros above the highest set bit. Gives the width of the type for zero.
        #[doc = example!($clz(1) == $word::BITS - 1)]
        #[inline]
        #[must_use]
        pub const fn $clz(x: $word) -> u32 {
            let (mut smeared, mut shift) = (x, 1);
            while shift < $word::BITS {
                smeared |= shift_down!($word: smeared, shift);
                shift *= 2;
            }
            $popc(!smeared)
        }

        /// Counts the set bits.
        #[doc = example!($popc(0b1011) == 3)]
        #[inline]
        #[must_use]
        pub const fn $popc(x: $word) -> u32 {
            let pairs = x - ((x >> 1) & ($word::MAX / 3));
            let nibbles = (pairs & ($word::MAX / 5)) + ((pairs >> 2) & ($word::MAX / 5));
            // Shifts and adds sum the bytes, because small processors multiply in software.
            let (mut bytes, mut shift) = ((nibbles + (nibbles >> 4)) & ($word::MAX / 17), 8);
            while shift < $word::BITS {
                bytes += shift_down!($word: bytes, shift);
                shift *= 2;
            }
            bytes as u8 as u32
        }

        /// Finds the lowest set bit, counting from 1. Gives 0 for zero.
        #[doc = example!($ffs(0b1000) == 4)]
        #[inline]
        #[must_use]
        pub const fn $ffs(x: $word) -> u32 {
            if x == 0 { 0 } else { $ctz(x) + 1 }
        }

        /// Counts the set bits under `position`, which is all of them from the width of the type on.
        #[doc = example!($popc_below(0b1011, 3) == 2)]
        #[inline]
        #[must_use]
        pub const fn $popc_below(x: $word, position: u32) -> u32 {
            $popc(x & shift_down!($word: $word::MAX, $word::BITS.saturating_sub(position)))
        }

        /// Finds the set bit that has `n` set bits under it. Gives the width of the type if there is none.
        #[doc = example!($nth_one(0b1011, 2) == 3)]
        #[inline]
        #[must_use]
        pub const fn $nth_one(mut x: $word, mut n: u32) -> u32 {
            let mut position = 0;
            while position < $word::BITS {
                let ones = popc_u8(x as u8);
                if n < ones {
                    return position + nth_one_in_byte(x as u8, n);
                }
                (x, n, position) = (shift_down!($word: x, 8), n - ones, position + 8);
            }
            position
        }
    };
}

soft!(u8: brev_u8 brev_low_u8 ctz_u8 clz_u8 popc_u8 ffs_u8 popc_below_u8 nth_one_u8);
soft!(u16: brev_u16 brev_low_u16 ctz_u16 clz_u16 popc_u16 ffs_u16 popc_below_u16 nth_one_u16);
soft!(u32: brev_u32 brev_low_u32 ctz_u32 clz_u32 popc_u32 ffs_u32 popc_below_u32 nth_one_u32);
soft!(u64: brev_u64 brev_low_u64 ctz_u64 clz_u64 popc_u64 ffs_u64 popc_below_u64 nth_one_u64);
soft!(u128: brev_u128 brev_low_u128 ctz_u128 clz_u128 popc_u128 ffs_u128 popc_below_u128 nth_one_u128);
soft!(usize: brev_usize brev_low_usize ctz_usize clz_usize popc_usize ffs_usize popc_below_usize nth_one_usize);
