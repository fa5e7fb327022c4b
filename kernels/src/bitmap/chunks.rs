//! Reads words of any type as chunks of one register each, in the same bit order on every processor.

use core::marker::PhantomData;
use core::ops::Range;

use super::order::{LsbFirst, Order};
use crate::Word;
use crate::target::VECTORS;

pub(super) const CHUNK_BITS: usize = usize::BITS as usize;

/// A bitmap's words, read in order `O`. Unless `SET` they are inverted, so a scan always looks for ones.
#[derive(Clone, Copy)]
pub(super) struct Chunks<'a, W, O, const SET: bool> {
    words: &'a [W],
    order: PhantomData<O>,
}

impl<'a, W: Word, O: Order, const SET: bool> Chunks<'a, W, O, SET> {
    const INVERSION: usize = if SET { 0 } else { usize::MAX };

    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn new(words: &'a [W]) -> Self {
        Self { words, order: PhantomData }
    }

    /// Chunk `index`, in order `O`. Its bits past the end of the words mean nothing.
    ///
    /// # Safety
    ///
    /// Its first bit lies within the words.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) unsafe fn clipped(self, index: usize) -> usize {
        let span = span::<W>(index);
        debug_assert!(span.start < self.words.len());
        // SAFETY: the first word exists, and the test shows whether all do.
        unsafe {
            if W::WIDTH >= usize::BITS || span.end <= self.words.len() {
                return self.whole(index);
            }
            if VECTORS && size_of_val(self.words) >= size_of::<usize>() {
                // The words' last bytes take one load, and no loop whose length would be mispredicted.
                let last = Self::new(self.words.get_unchecked(self.words.len() - span.len()..)).whole(0);
                let before = (span.end - self.words.len()) * W::WIDTH as usize;
                return if O::MSB_FIRST { last << before } else { last >> before };
            }
            let words = self.words.get_unchecked(span.start..);
            let missing = if O::MSB_FIRST { CHUNK_BITS - 8 * size_of_val(words) } else { 0 };
            (pack::<W, O>(words, index) << missing) ^ Self::INVERSION
        }
    }

    /// Chunk `index`, in order `O`.
    ///
    /// # Safety
    ///
    /// It lies wholly within the words.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) unsafe fn whole(self, index: usize) -> usize {
        debug_assert!(span::<W>(index).end <= self.words.len());
        // SAFETY: the caller's condition.
        unsafe {
            if O::MSB_FIRST {
                pack::<W, O>(self.words.get_unchecked(span::<W>(index)), index) ^ Self::INVERSION
            } else {
                self.unordered(index)
            }
        }
    }

    /// The bits of [`whole`](Self::whole), with its first word lowest. That is enough to test or count them.
    ///
    /// # Safety
    ///
    /// As for that function.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) unsafe fn unordered(self, index: usize) -> usize {
        debug_assert!(span::<W>(index).end <= self.words.len());
        let pieces = (W::WIDTH as usize).div_ceil(CHUNK_BITS);
        let index = if O::MSB_FIRST { index ^ (pieces - 1) } else { index };
        // SAFETY: the chunk lies within the words, which are plain bytes.
        let bits = unsafe {
            if VECTORS {
                // The compiler would merge narrow loads too, but only after it has declined to inline them.
                self.words.as_ptr().cast::<usize>().add(index).read_unaligned()
            } else {
                pack::<W, LsbFirst>(self.words.get_unchecked(span::<W>(index)), index)
            }
        };
        bits ^ Self::INVERSION
    }

    /// `N` results of [`unordered`](Self::unordered), from `index` on.
    ///
    /// # Safety
    ///
    /// All lie wholly within the words.
    #[allow(dead_code, reason = "only vector code loads several")]
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) unsafe fn several<const N: usize>(self, index: usize) -> [usize; N] {
        let mut chunks = [0; N];
        for (step, chunk) in chunks.iter_mut().enumerate() {
            // SAFETY: the caller's condition.
            *chunk = unsafe { self.unordered(index + step) };
        }
        chunks
    }

    /// Where chunk `index` would be, for a prefetch.
    #[allow(dead_code, reason = "only vector code prefetches")]
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn address(self, index: usize) -> *const usize {
        self.words.as_ptr().cast::<usize>().wrapping_add(index)
    }

    /// How many of the `chunks` at one end equal `level`, which is 0 or all ones, rounded down to whole steps.
    ///
    /// # Safety
    ///
    /// They lie wholly within the words.
    #[cold]
    #[inline(never)]
    pub(super) unsafe fn gap<const FORWARD: bool>(self, chunks: Range<usize>, level: usize) -> usize {
        const STEP: usize = 32;
        let is_level = |step: &usize| {
            let first = if FORWARD { chunks.start + step * STEP } else { chunks.end - (step + 1) * STEP };
            // Not `several`: cuda-oxide would keep its array on the stack.
            // SAFETY: the step lies within the range.
            let step = (0..STEP).map(|at| unsafe { self.unordered(first + at) });
            if level == 0 {
                step.fold(0, |any, bits| any | bits) == 0
            } else {
                step.fold(level, |all, bits| all & bits) == level
            }
        };
        (0..chunks.len() / STEP).take_while(is_level).count() * STEP
    }
}

/// The words that hold chunk `index`.
#[cfg_attr(not(unoptimised), inline(always))]
fn span<W: Word>(index: usize) -> Range<usize> {
    let width = W::WIDTH as usize;
    let (start, len) = if width > CHUNK_BITS {
        (index / (width / CHUNK_BITS), 1)
    } else {
        (index * (CHUNK_BITS / width), CHUNK_BITS / width)
    };
    start..start + len
}

/// Chunk `index` from the words in its [`span`]. Fewer words fill its low bits.
#[cfg_attr(not(unoptimised), inline(always))]
fn pack<W: Word, O: Order>(words: &[W], index: usize) -> usize {
    let width = W::WIDTH as usize;
    if width >= CHUNK_BITS {
        let piece = if O::MSB_FIRST { !index } else { index } % (width / CHUNK_BITS);
        let Some(word) = words.first() else { return 0 };
        return word.shift_down((piece * CHUNK_BITS) as u32).low_usize();
    }
    if cfg!(for_size) && words.len() == CHUNK_BITS / width {
        // A build for size would keep the loop.
        let mut chunk = 0;
        unroll!(AT {
            if let Some(word) = words.get(AT) {
                chunk |= word.low_usize() << (width * if O::MSB_FIRST { words.len() - 1 - AT } else { AT });
            }
        } 0 1 2 3);
        return chunk;
    }
    // For a whole span the compiler merges the loads.
    let push = |chunk: usize, word: &W| (chunk << width) | word.low_usize();
    if O::MSB_FIRST { words.iter().fold(0, push) } else { words.iter().rfold(0, push) }
}
