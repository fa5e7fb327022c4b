//! The words that wait to be decoded.

use core::mem::MaybeUninit;
use core::{iter, slice};

use super::chunks::{CHUNK_BITS, Chunks};
use super::position::Position;
use super::view::Bitmap;
use crate::simd::prefetch;

pub(super) const SECTION_WORDS: usize = 64;
pub(super) const SECTION_BITS: usize = 64 * SECTION_WORDS;

/// Whole cache lines of the bitmap.
#[repr(C, align(64))]
pub(super) struct Section(pub(super) [u64; SECTION_WORDS]);

/// A queue this long is decoded before it takes more.
pub(super) const BATCH_WORDS: usize = 128;
/// Words taken from a section between tests for its end.
const PUSH_STEP: usize = 8;
/// With this many words that are not zero, decoding a section's zeros costs less than leaving them out.
const WHOLE_SECTION_WORDS: usize = 44;
/// An unfinished batch, and then a section, or a view of less than a section and the part chunks at its ends.
const CAPACITY: usize = BATCH_WORDS + SECTION_BITS / CHUNK_BITS + 2;

/// A vector unit that turns words into positions. A value proves that the processor has it.
///
/// # Safety
///
/// `decode` gives the true end of the positions, and keeps to its overshoot.
pub(super) unsafe trait Decode: Copy {
    /// How many elements [`decode`](Self::decode) may write past the last position.
    const OVERSHOOT: usize;

    /// Writes the positions in `batch` from `to` on, and gives their end.
    ///
    /// # Safety
    ///
    /// There is room for the positions and the overshoot.
    unsafe fn decode<P: Position>(self, batch: Batch<'_>, to: *mut P) -> *mut P;
}

/// Asks for `lines` cache lines of the output, well ahead of the stores at `to`, which would wait for each.
#[inline(always)]
pub(super) fn prefetch_output<P>(to: *mut P, lines: usize) {
    for line in 0..lines {
        prefetch::near(to.wrapping_byte_add(2048 + prefetch::LINE_BYTES * line));
    }
}

/// Words, few of them zero, with the position of each one's bit 0.
pub(super) struct Queue {
    // Clearing these would cost a short view up to a third of its time.
    words: [MaybeUninit<u64>; CAPACITY],
    bases: [MaybeUninit<usize>; CAPACITY],
    len: usize,
}

/// The front of a [`Queue`].
#[derive(Clone, Copy)]
pub(super) struct Batch<'a> {
    words: &'a [u64],
    bases: &'a [usize],
    /// Roughly the set bits per 16 words.
    pub(super) density: usize,
}

impl<'a> Batch<'a> {
    /// Each word and its base.
    #[inline(always)]
    pub(super) fn entries(self) -> impl Iterator<Item = (&'a u64, usize)> {
        self.words.iter().zip(self.bases.iter().copied())
    }
}

impl Queue {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self {
            words: [const { MaybeUninit::uninit() }; CAPACITY],
            bases: [const { MaybeUninit::uninit() }; CAPACITY],
            len: 0,
        }
    }

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// The queued words, and their bases.
    #[inline(always)]
    fn entries(&self) -> (&[u64], &[usize]) {
        // SAFETY: the first `len` of each have been written.
        unsafe {
            (
                slice::from_raw_parts(self.words.as_ptr().cast(), self.len),
                slice::from_raw_parts(self.bases.as_ptr().cast(), self.len),
            )
        }
    }

    /// Queues a view that holds no whole section, and starts at position `base`.
    #[inline(always)]
    pub(super) fn push_view(&mut self, view: Bitmap<'_>, base: usize) {
        let (first, chunks) = Chunks::first(view);
        let (mut base, mut len) = (base.wrapping_add(chunks.base()), self.len);
        iter::once(first).chain(chunks.rest()).for_each(|bits| {
            self.words[len].write(bits as u64);
            self.bases[len].write(base);
            len += usize::from(bits != 0);
            base = base.wrapping_add(CHUNK_BITS);
        });
        self.len = len;
    }

    /// Queues the words that `nonzero` marks in a section, which starts at position `base`.
    #[inline(always)]
    pub(super) fn push_section(&mut self, section: &Section, mut nonzero: u64, base: usize) {
        let words = &mut self.words[self.len..][..SECTION_WORDS];
        let bases = &mut self.bases[self.len..][..SECTION_WORDS];
        let marked = nonzero.count_ones() as usize;
        if marked >= WHOLE_SECTION_WORDS {
            self.len += SECTION_WORDS;
            for (index, &word) in section.0.iter().enumerate() {
                words[index].write(word);
                bases[index].write(base + 64 * index);
            }
            return;
        }
        self.len += marked;
        // What a step takes after the last marked word lies past the queue's end.
        for step in 0..SECTION_WORDS / PUSH_STEP {
            for slot in step * PUSH_STEP..(step + 1) * PUSH_STEP {
                let index = nonzero.trailing_zeros() as usize % SECTION_WORDS;
                words[slot].write(section.0[index]);
                bases[slot].write(base + 64 * index);
                nonzero &= nonzero.wrapping_sub(1);
            }
            if nonzero == 0 {
                break;
            }
        }
    }

    /// Writes positions to `output` and gives their number, or `None` if not all that are queued would fit.
    ///
    /// The last few words stay queued. Their positions will overwrite what the unit writes past the others, so
    /// that in the end nothing past the count has changed.
    #[inline(always)]
    pub(super) fn decode<U: Decode, P: Position>(&mut self, unit: U, output: &mut [P]) -> Option<usize> {
        let (words, bases) = self.entries();
        let mut ones = 0;
        for word in words {
            ones += word.count_ones() as usize;
        }
        if ones > output.len() {
            return None;
        }
        let (mut taken, mut staying_ones) = (self.len, 0);
        while taken > 0 && staying_ones < U::OVERSHOOT {
            taken -= 1;
            staying_ones += words[taken].count_ones() as usize;
        }
        if taken == 0 {
            return Some(0);
        }
        let start = output.as_mut_ptr();
        let batch = Batch { words: &words[..taken], bases: &bases[..taken], density: 16 * ones / self.len };
        // SAFETY: all queued positions fit, and those that stay cover the overshoot.
        let count = unsafe { unit.decode(batch, start).offset_from_unsigned(start) };
        self.len -= taken;
        for index in 0..self.len {
            (self.words[index], self.bases[index]) = (self.words[taken + index], self.bases[taken + index]);
        }
        Some(count)
    }

    /// Like [`decode`](Self::decode), but no word stays.
    #[inline(always)]
    pub(super) fn finish<P: Position>(&mut self, unit: impl Decode, output: &mut [P]) -> Option<usize> {
        let mut count = self.decode(unit, output)?;
        let (words, bases) = self.entries();
        for (&(mut word), base) in words.iter().zip(bases) {
            while word != 0 {
                output[count] = P::truncate(base.wrapping_add(word.trailing_zeros() as usize));
                count += 1;
                word &= word - 1;
            }
        }
        Some(count)
    }
}
