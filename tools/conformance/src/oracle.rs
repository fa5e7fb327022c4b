//! The definitions, as loops over single bits. Nothing here calls `bitrev` or `core`'s bit counts.
//!
//! Counters are bytes, which are quickest on a simulated 8- or 16-bit processor.

use crate::Int;

/// The bits of `x`, least significant first.
fn bits_of<T: Int>(mut x: T) -> impl Iterator<Item = bool> {
    (0..T::BITS as u8).map(move |_| {
        let bit = x.low_bit();
        x = x.drop_low_bit();
        bit
    })
}

/// All bits reversed.
pub fn brev<T: Int>(x: T) -> T {
    brev_low(x, T::BITS)
}

/// The low `bits` bits reversed. `bits` is at most the width.
pub fn brev_low<T: Int>(x: T, bits: u32) -> T {
    bits_of(x).take(bits as usize).fold(T::default(), T::push_low_bit)
}

/// Zeros below the lowest set bit.
pub fn ctz<T: Int>(x: T) -> u32 {
    bits_of(x).take_while(|&bit| !bit).fold(0_u8, |zeros, _| zeros + 1).into()
}

/// [`ctz`] in the argument's type.
pub fn ctz_lane<T: Int>(x: T) -> T {
    T::from_bits(ctz(x).into())
}

/// Zeros above the highest set bit.
pub fn clz<T: Int>(x: T) -> u32 {
    bits_of(x).fold(0_u8, |zeros, bit| if bit { 0 } else { zeros + 1 }).into()
}

/// Set bits.
pub fn popc<T: Int>(x: T) -> u32 {
    bits_of(x).map(u8::from).sum::<u8>().into()
}

/// The lowest set bit, counting from 1; 0 if there is none.
pub fn ffs<T: Int>(x: T) -> u32 {
    bits_of(x).position(|bit| bit).map_or(0, |index| index as u32 + 1)
}

/// Set bits under `position`.
pub fn popc_below<T: Int>(x: T, position: u32) -> u32 {
    bits_of(x).take(position.min(T::BITS) as usize).map(u8::from).sum::<u8>().into()
}

/// The set bit that has `n` set bits under it; the width if there is none.
pub fn nth_one<T: Int>(x: T, n: u32) -> u32 {
    let (mut ones, most) = (0, n.min(T::BITS) as u8);
    let is_before = |&bit: &bool| {
        ones += u8::from(bit);
        ones <= most
    };
    bits_of(x).take_while(is_before).fold(0_u8, |position, _| position + 1).into()
}

/// Where the permutation of `len` items, a power of two, moves item `index`.
pub fn permuted_index(mut index: usize, mut len: usize) -> usize {
    let mut reversed = 0;
    while len > 1 {
        reversed = reversed.push_low_bit(index.low_bit());
        index /= 2;
        len /= 2;
    }
    reversed
}

/// The set bits among `len` bits from bit `offset` of `words`, relative to `offset` and ascending.
pub fn positions<T: Int>(words: &[T], offset: usize, len: usize) -> impl Iterator<Item = usize> {
    // A chain of adapters would take most of the tests' time, since they are barely optimised.
    let mut next = 0;
    core::iter::from_fn(move || {
        while next < len {
            next += 1;
            if bit(words, offset + next - 1, false) {
                return Some(next - 1);
            }
        }
        None
    })
}

/// Bit `index` of `words`, numbered from each word's most significant bit if `msb_first`.
#[inline]
pub fn bit<T: Int>(words: &[T], index: usize, msb_first: bool) -> bool {
    let (mut word, place) = (words[index / T::BITS as usize], (index % T::BITS as usize) as u32);
    let mut place = if msb_first { T::BITS - 1 - place } else { place } as u8;
    // By constants, which are quick on a small processor and which every GPU compiler gets right.
    while place >= 8 {
        (word, place) = (word.shifted_down(8), place - 8);
    }
    (word.to_bits() as u8 >> place).low_bit()
}

/// Bit `index` of `words` once `len` bits from bit `offset` have been reversed.
pub fn mirrored_bit<T: Int>(words: &[T], offset: usize, len: usize, index: usize) -> bool {
    let is_inside = (offset..offset + len).contains(&index);
    bit(words, if is_inside { offset + len - 1 - (index - offset) } else { index }, false)
}

/// Where `permute_digits` moves element `index`.
pub const fn digit_reversed_index(mut index: usize, mut radices: &[usize]) -> usize {
    let mut reversed = 0;
    while let [higher @ .., radix] = radices {
        (reversed, index, radices) = (reversed * *radix + index % *radix, index / *radix, higher);
    }
    reversed
}
