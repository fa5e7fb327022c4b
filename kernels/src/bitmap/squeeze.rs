//! Moves the values that a byte selects to the front of a vector.
//!
//! ```text
//! bits      0 1 1 0 0 1 0 0
//! values    a b c d e f g h     ->     b c f ? ? ? ? ?
//! ```
//!
//! The shuffles are `asm!` from memory to memory, because the intrinsics take integers, which must not hold padding and
//! cannot hold pointers.

/// A vector unit that squeezes values. A value proves that the processor has it.
pub(super) trait Squeeze: Copy {
    /// Copies `BYTES` bytes, 8 or 16, each from the offset that `offsets` has in its place.
    ///
    /// # Safety
    ///
    /// So many bytes are readable at `from` and writable at `to`.
    unsafe fn shuffle<const BYTES: usize>(self, offsets: &[u8; BYTES], from: *const u8, to: *mut u8);

    /// The set bits of a byte, from a table: SSSE3 comes without `popcnt`, and on NEON a count leaves the integer unit.
    #[inline(always)]
    fn ones_in(self, byte: u8) -> usize {
        const COUNTS: &[u8; 256] = &{
            let (mut counts, mut byte) = ([0; 256], 0);
            while byte < counts.len() {
                (counts[byte], byte) = (byte.count_ones() as u8, byte + 1);
            }
            counts
        };
        COUNTS[usize::from(byte)].into()
    }

    /// Writes those of eight values whose bits are set, and after them others, up to eight in all.
    ///
    /// # Safety
    ///
    /// Eight are readable at `from`, and writable at `to`.
    #[cfg_attr(not(unoptimised), inline(always))]
    unsafe fn squeeze_eight<T>(self, byte: u8, from: *const T, to: *mut T) {
        // SAFETY: the caller's conditions.
        unsafe { by_shuffles(self, byte, from, to) }
    }
}

/// For each mask, the parts that its set bits stand for, in order. Each bit stands for as many parts.
pub(super) const fn selections<const MASKS: usize, const PARTS: usize>() -> [[u8; PARTS]; MASKS] {
    let (mut table, mut mask) = ([[0; PARTS]; MASKS], 0);
    while mask < MASKS {
        let (mut part, mut kept) = (0, 0);
        while part < PARTS {
            if mask >> (part / (PARTS / MASKS.ilog2() as usize)) & 1 != 0 {
                (table[mask][kept], kept) = (part as u8, kept + 1);
            }
            part += 1;
        }
        mask += 1;
    }
    table
}

/// The numbers of each byte's set bits, padded with zeros. Another crate would load a `static`'s address at each use.
pub(super) const BIT_NUMBERS: &[[u8; 8]; 256] = &selections();

/// [`Squeeze::squeeze_eight`] in vectors of 16 bytes, or else value by value with no branch.
///
/// # Safety
///
/// As for that function.
#[cfg_attr(not(unoptimised), inline(always))]
pub(super) unsafe fn by_shuffles<T>(unit: impl Squeeze, byte: u8, from: *const T, to: *mut T) {
    const OF_EIGHT: &[[u8; 16]; 256] = &selections();
    const OF_FOUR: &[[u8; 16]; 16] = &selections();
    const OF_TWO: &[[u8; 16]; 4] = &selections();
    let byte = usize::from(byte);
    // SAFETY: each vector lies within the eight values, and starts no later in the output.
    unsafe {
        let shuffle = |offsets: &[u8; 16], first: usize| {
            let kept = if first == 0 { 0 } else { unit.ones_in((byte % (1 << first)) as u8) };
            unit.shuffle(offsets, from.add(first).cast(), to.add(kept).cast());
        };
        match size_of::<T>() {
            1 => unit.shuffle(&BIT_NUMBERS[byte], from.cast(), to.cast()),
            2 => shuffle(&OF_EIGHT[byte], 0),
            4 => unroll!(FIRST { shuffle(&OF_FOUR[(byte >> FIRST) % 16], FIRST) } 0 4),
            8 => unroll!(FIRST { shuffle(&OF_TWO[(byte >> FIRST) % 4], FIRST) } 0 2 4 6),
            _ => {
                let mut kept = 0;
                for bit in 0..8 {
                    to.add(kept).copy_from_nonoverlapping(from.add(bit), 1);
                    kept += byte >> bit & 1;
                }
            }
        }
    }
}
