//! Counts the scans of an allocator's or a scheduler's bitmap beside the plain loops that they replace.

#![no_std]
#![no_main]

use bitrev::Bitmap;
use bitrev_firmware::count::{Comparison, Probe};
use bitrev_firmware::peers::BitmapWord;

const WORD_BITS: usize = usize::BITS as usize;
const MOST_WORDS: usize = 1024 / WORD_BITS;
/// In place of a constant number of bits: the probe learns it at run time.
const ANY: usize = 0;

type Words = *const *const [usize];

/// Defines both probes of a scan. Each gives the bitmap's length if it finds nothing.
macro_rules! scan {
    ($name:ident: |$bitmap:ident, $words:ident, $from:pat_param| $ours:expr, $theirs:expr) => {
        fn $name<W: BitmapWord, const BITS: usize>() -> [Probe<Words, usize>; 2] {
            extern "C" fn ours<W: BitmapWord, const BITS: usize>(words: Words, from: u32) -> usize {
                let (Ok($bitmap), $from) = (Bitmap::from_words(sized::<W, BITS>(words)), from as usize)
                else {
                    return 0;
                };
                $ours
            }
            extern "C" fn theirs<W: BitmapWord, const BITS: usize>(words: Words, from: u32) -> usize {
                let ($words, $from) = (sized::<W, BITS>(words), from as usize);
                $theirs
            }
            [ours::<W, BITS>, theirs::<W, BITS>]
        }
    };
}

scan!(next_one: |bitmap, words, from| bitmap.next_one(from).unwrap_or(bitmap.len()), W::next_bit(words, from, 0));
scan!(next_zero: |bitmap, words, from| bitmap.next_zero(from).unwrap_or(bitmap.len()), W::next_bit(words, from, !0));
scan!(ones: |bitmap, words, _| {
    let mut digest = 0;
    for position in bitmap.ones() {
        digest = mix(digest, position);
    }
    digest
}, W::fold_ones(words, 0, mix));
scan!(fold: |bitmap, words, _| bitmap.ones().fold(0, mix), W::fold_ones(words, 0, mix));

/// Cheap, and needs every position.
#[inline(always)]
fn mix(digest: usize, position: usize) -> usize {
    digest.wrapping_mul(2).wrapping_add(position)
}

#[inline(always)]
fn sized<'a, W, const BITS: usize>(words: Words) -> &'a [W] {
    // SAFETY: `measure` passes `BITS` bits, and never more than it has. `W` is an integer no wider than a word.
    unsafe {
        let words = &**words;
        core::hint::assert_unchecked(words.len() <= MOST_WORDS);
        let len = if BITS == ANY { words.len() } else { BITS / WORD_BITS };
        core::slice::from_raw_parts(words.as_ptr().cast(), len * (size_of::<usize>() / size_of::<W>()))
    }
}

/// Runs from two starts on bitmaps that hold nothing, one bit in the middle, the last bit, and every third bit.
#[inline(never)]
fn measure(operation: &'static str, subject: &'static str, len: usize, probes: [Probe<Words, usize>; 2]) {
    let inversion = if operation == "next_zero" { !0 } else { 0 };
    let comparison = Comparison { operation, subject, len, peer: "loop", probes };
    let patterns = [(len, 1), (len / 2 + 3, len), (len - 1, 1), (1, 3)];
    comparison.announce(2 * patterns.len());
    for (first, step) in patterns {
        let mut words = [inversion; MOST_WORDS];
        for bit in (first..len).step_by(step) {
            words[bit / WORD_BITS] ^= 1 << (bit % WORD_BITS);
        }
        let words = &raw const words[..len / WORD_BITS];
        for from in [0, 13] {
            let [ours, theirs] = comparison.run(&words, from);
            defmt::assert!(ours == theirs, "wrong result: {} in place of {}", ours, theirs);
        }
    }
}

macro_rules! lengths {
    ($name:literal, $scan:ident: $($len:literal)+) => {$(
        measure($name, "bits", $len, $scan::<usize, $len>());
        measure($name, "bits in a slice", $len, $scan::<usize, ANY>());
        measure($name, "bits in bytes", $len, $scan::<u8, ANY>());
    )+};
}

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    lengths!("next_one", next_one: 32 128 1024);
    lengths!("next_zero", next_zero: 32 128 1024);
    lengths!("ones", ones: 32 128 1024);
    lengths!("ones().fold", fold: 32 128 1024);
    bitrev_firmware::finish()
}
