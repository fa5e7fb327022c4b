//! What firmware uses without `bitrev`, for the counts.

/// The permutation as a loop over `reverse_bits`.
#[inline(always)]
pub fn permute_by_reverse_bits<T, const N: usize>(data: &mut [T; N]) {
    for i in 0..N {
        let j = i.reverse_bits() >> (usize::BITS - N.ilog2());
        if i < j {
            data.swap(i, j);
        }
    }
}

/// The byte offsets of the elements of four swaps. From 16 elements, there are a multiple of four swaps.
pub type FourSwaps = [[u16; 2]; 4];

/// The length of [`table_of_pairs`].
pub const fn table_len(elements: usize) -> usize {
    (elements - (1 << elements.ilog2().div_ceil(2))) / 8
}

/// The swaps that permute `elements` elements of `size` bytes.
pub const fn table_of_pairs<const LEN: usize>(elements: usize, size: usize) -> [FourSwaps; LEN] {
    let (mut table, mut swaps, mut i) = ([[[0; 2]; 4]; LEN], 0, 0);
    while i < elements {
        let j = i.reverse_bits() >> (usize::BITS - elements.ilog2());
        if i < j {
            table[swaps / 4][swaps % 4] = [(i * size) as u16, (j * size) as u16];
            swaps += 1;
        }
        i += 1;
    }
    table
}

/// The fewest swaps that undo `permute_digits` on `N` elements of `size` bytes. They fill the table, or it does not compile.
pub const fn table_of_digit_swaps<const N: usize, const LEN: usize>(
    radices: &[usize],
    size: usize,
) -> [FourSwaps; LEN] {
    let (mut table, mut settled, mut swaps, mut start) = ([[[0; 2]; 4]; LEN], [false; N], 0, 0);
    while start < N {
        let mut i = start;
        while !settled[i] {
            settled[i] = true;
            let j = bitrev_conformance::oracle::digit_reversed_index(i, radices);
            if j != start {
                table[swaps / 4][swaps % 4] = [(i * size) as u16, (j * size) as u16];
                swaps += 1;
            }
            i = j;
        }
        start += 1;
    }
    assert!(swaps == 4 * LEN);
    table
}

/// The permutation by CMSIS-DSP's method: one routine for all lengths, which walks a table of pairs. An element
/// is `LANES` lanes, one or two.
///
/// # Safety
///
/// `table` is not empty, and each of its offsets from `data` is that of an element.
#[inline(never)]
pub unsafe fn permute_by_table<L: Copy, const LANES: usize>(data: *mut [L; LANES], table: &[FourSwaps]) {
    // One base for each lane saves a Cortex-M0 two additions a swap.
    let second_lanes = opaque(data.cast::<L>().wrapping_add(1));
    let core::ops::Range { start: mut next, end } = table.as_ptr_range();
    loop {
        // SAFETY: `next` is in the table, and the offsets are those of elements.
        unsafe {
            swap(data, second_lanes, &(*next)[0]);
            swap(data, second_lanes, &(*next)[1]);
            swap(data, second_lanes, &(*next)[2]);
            swap(data, second_lanes, &(*next)[3]);
            next = next.add(1);
        }
        if next == end {
            return;
        }
    }
}

/// Swaps two elements in the way that takes the target fewest instructions.
///
/// # Safety
///
/// Both offsets from `data` are those of elements, and `second_lanes` is one lane after `data`.
#[inline(always)]
unsafe fn swap<L: Copy, const LANES: usize>(data: *mut [L; LANES], second_lanes: *mut L, pair: &[u16; 2]) {
    let (i, j, first_lanes) = (usize::from(pair[0]), usize::from(pair[1]), data.cast::<L>());
    // SAFETY: the caller's promise.
    unsafe {
        let (a, b) = (first_lanes.byte_add(i), first_lanes.byte_add(j));
        if LANES == 1 {
            (*a, *b) = (*b, *a);
        } else if cfg!(target_abi = "eabihf") && size_of::<L>() == 2 {
            // A Cortex-M4 moves a word at any alignment, and two aligned words, in one instruction.
            let (a, b) = (a.cast::<u32>(), b.cast::<u32>());
            let (x, y) = (a.read_unaligned(), b.read_unaligned());
            a.write_unaligned(y);
            b.write_unaligned(x);
        } else if cfg!(target_abi = "eabihf") {
            let both = core::ptr::from_ref(pair).cast::<u32>().read_unaligned();
            let (i, j) = ((both & 0xffff) as usize, (both >> 16) as usize);
            let (a, b) = (opaque(first_lanes.byte_add(i)), opaque(first_lanes.byte_add(j)));
            (*a, *a.add(1), *b, *b.add(1)) = (*b, *b.add(1), *a, *a.add(1));
        } else {
            (*a, *b) = (*b, *a);
            let (a, b) = match cfg!(target_arch = "arm") {
                true => (second_lanes.byte_add(i), second_lanes.byte_add(j)),
                false => (a.add(1), b.add(1)),
            };
            (*a, *b) = (*b, *a);
        }
    }
}

/// Keeps LLVM from deriving a pointer anew at each use.
#[inline(always)]
fn opaque<T>(pointer: *mut T) -> *mut T {
    #[cfg(target_pointer_width = "32")]
    {
        let mut pointer = pointer;
        // SAFETY: there is no instruction.
        unsafe {
            core::arch::asm!("/* {} */", inout(reg) pointer, options(pure, readonly, nostack, preserves_flags))
        };
        pointer
    }
    #[cfg(target_pointer_width = "16")]
    pointer
}

/// Reverses each byte with `reverse_bits`.
#[inline(always)]
pub fn reverse_bytes_by_core(bytes: &mut [u8]) {
    for byte in bytes {
        *byte = byte.reverse_bits();
    }
}

/// Reverses each byte with a look-up in 256 bytes.
#[inline(always)]
pub fn reverse_bytes_by_table(bytes: &mut [u8]) {
    static REVERSED: [u8; 256] = {
        let (mut table, mut byte) = ([0; 256], 0);
        while byte < 256 {
            table[byte] = (byte as u8).reverse_bits();
            byte += 1;
        }
        table
    };
    for byte in bytes {
        *byte = REVERSED[usize::from(*byte)];
    }
}

/// What a bitmap is made of.
pub trait BitmapWord: bitrev::Word {
    /// The first bit from `from` on that differs from those of `inversion`, or the number of bits, as C's
    /// `find_next_bit` and `find_next_zero_bit` are usually written.
    fn next_bit(words: &[Self], from: usize, inversion: usize) -> usize;
    /// Visits each set bit by counting the zeros below it and then clearing it.
    fn fold_ones(words: &[Self], folded: usize, fold: impl Fn(usize, usize) -> usize) -> usize;
}

macro_rules! bitmap_word {
    ($($word:ty),+) => {$(
        impl BitmapWord for $word {
            #[inline(always)]
            fn next_bit(words: &[Self], from: usize, inversion: usize) -> usize {
                let (width, inversion) = (Self::BITS as usize, inversion as Self);
                let mut index = from / width;
                let Some(first) = words.get(index) else { return words.len() * width };
                let mut word = (first ^ inversion) & (Self::MAX << (from % width));
                while word == 0 {
                    index += 1;
                    let Some(next) = words.get(index) else { return words.len() * width };
                    word = next ^ inversion;
                }
                index * width + word.trailing_zeros() as usize
            }

            #[inline(always)]
            fn fold_ones(words: &[Self], mut folded: usize, fold: impl Fn(usize, usize) -> usize) -> usize {
                for (index, &(mut word)) in words.iter().enumerate() {
                    while word != 0 {
                        folded = fold(folded, index * Self::BITS as usize + word.trailing_zeros() as usize);
                        word &= word - 1;
                    }
                }
                folded
            }
        }
    )+};
}

bitmap_word!(u8, usize);
