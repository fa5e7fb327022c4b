//! Look-up tables that stay in flash, also on AVR, where an ordinary `static` is copied into RAM.

/// `N` bytes in flash. Only `tables!` makes one, so on AVR it is always in program memory.
pub(super) struct Table<const N: usize>([u8; N]);

impl<const N: usize> Table<N> {
    /// The entry at `index` modulo `N`.
    #[inline(always)]
    pub(super) fn get(&self, index: usize) -> u8 {
        #[cfg(not(mcu = "avr"))]
        return self.0[index % N];

        #[cfg(mcu = "avr")]
        // SAFETY: `lpm` only reads program memory, at an address within the table.
        unsafe {
            let entry;
            core::arch::asm!(
                "lpm {}, Z",
                out(reg) entry,
                in("Z") self.0.as_ptr().wrapping_add(index % N),
                options(pure, readonly, nostack, preserves_flags),
            );
            entry
        }
    }
}

macro_rules! tables {
    ($($(#[$doc:meta])* $name:ident: [$len:literal] = |$index:ident| $entry:expr;)+) => {$(
        $(#[$doc])*
        // A section each, so that the linker drops the unused ones.
        #[cfg_attr(mcu = "avr", unsafe(link_section = concat!(".progmem.data.", stringify!($name))))]
        pub(super) static $name: Table<$len> = {
            let (mut entries, mut $index) = ([0; $len], 0);
            while $index < $len {
                entries[$index] = $entry as u8;
                $index += 1;
            }
            Table(entries)
        };
    )+};
}

/// David Seal's multiplier, `17 * 65 * 65535`: the top six bits of its product with a single bit, or with zero,
/// tell which it was.
pub(super) const SEAL: u32 = 0x0450_fbaf;

/// The count of trailing zeros whose product with [`SEAL`] starts with `hash`; 32 if there is none.
const fn unhash(hash: usize) -> u32 {
    let mut count = 0;
    while count < 32 && (SEAL << count >> 26) as usize != hash {
        count += 1;
    }
    count
}

/// The bits of `nibble` up to and including its `n`th set one, counted from 0. For `n` = 3 it is the count of its set
/// bits, which is the same where there is such a bit.
const fn bits_through_nth_one(nibble: u8, n: u32) -> u32 {
    if n == 3 { nibble.count_ones() } else { crate::soft::nth_one_u8(nibble, n) + 1 }
}

tables! {
    BITS_THROUGH_NTH_ONE: [64] = |index| bits_through_nth_one(index as u8 % 16, index as u32 / 16);
    REVERSED_BYTE: [256] = |byte| (byte as u8).reverse_bits();
    REVERSED_NIBBLE: [16] = |nibble| (nibble as u8).reverse_bits() >> 4;
    CTZ_OF_BYTE: [256] = |byte| (byte as u8).trailing_zeros();
    CTZ_OF_NIBBLE: [16] = |nibble| (nibble as u8 | 16).trailing_zeros();
    CTZ_OF_HASH: [64] = |hash| unhash(hash);
    CLZ_OF_NIBBLE: [16] = |nibble| (nibble as u8).leading_zeros() - 4;
}
