//! The cursor that the iterators, the counts and the decoder share.

use core::mem;
use core::ops::Range;

use super::chunks::{CHUNK_BITS, Chunks};
use super::order::Order;
use super::search::first_not_empty;
use super::view::Bitmap;
use crate::Word;
use crate::target::VECTORS;

/// Chunks that are tested one by one before a gap is again sought with vectors.
const WINDOW: usize = 256;

/// What is left of a view: part of a chunk, whole chunks from `next` to `end`, and part of chunk `end`.
///
/// The parts are numbered from their least significant bit, whatever `O` is. Once the front has moved on to chunk
/// `end`, `next` lies past it.
#[derive(Clone, Copy)]
pub(super) struct Scanner<'a, W, O, const SET: bool> {
    pub(super) chunks: Chunks<'a, W, O, SET>,
    /// What is left of the chunk before `next`.
    pub(super) front: usize,
    /// The position of that chunk's first bit, wrapped if it lies before the view.
    pub(super) base: usize,
    next: usize,
    /// Unused without vectors.
    window_end: usize,
    end: usize,
    /// What is left of chunk `end`, which is never full. It moves to `back` for a scan backwards.
    last: usize,
    /// The same, reversed. A scan that only goes forwards compiles to nothing for this.
    back: usize,
    /// The position of its lowest bit.
    back_base: usize,
}

impl<'a, W: Word, O: Order, const SET: bool> Scanner<'a, W, O, SET> {
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn new(Bitmap { words, offset, len, .. }: Bitmap<'a, W, O>) -> Self {
        let (chunks, stop) = (Chunks::new(words), offset + len);
        let (next, end) = (offset.div_ceil(CHUNK_BITS), stop / CHUNK_BITS);
        let (mut front, mut last) = (0, 0);
        // SAFETY: a chunk with bits before `stop` starts within the words, and those before it are whole.
        unsafe {
            if stop % CHUNK_BITS != 0 {
                last = O::to_lsb_first(chunks.clipped(end) & !O::mask_from(stop % CHUNK_BITS));
            }
            if offset % CHUNK_BITS != 0 {
                front = if next > end { last } else { O::to_lsb_first(chunks.whole(next - 1)) };
                front &= usize::MAX << (offset % CHUNK_BITS);
            }
        }
        Self {
            chunks,
            front,
            base: (offset.wrapping_neg() % CHUNK_BITS).wrapping_sub(CHUNK_BITS),
            next,
            window_end: if VECTORS { end.min(next + WINDOW) } else { 0 },
            end,
            last,
            back: 0,
            back_base: 0,
        }
    }

    /// The bits of a view that is not empty and lies within one chunk, from its first.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn only_chunk(Bitmap { words, offset, len, .. }: Bitmap<'a, W, O>) -> Option<usize> {
        let spare = CHUNK_BITS.checked_sub(len).filter(|&spare| offset % CHUNK_BITS <= spare && len != 0)?;
        // SAFETY: the view starts within the words.
        let bits = O::to_lsb_first(unsafe { Chunks::<W, O, SET>::new(words).clipped(offset / CHUNK_BITS) });
        Some((bits >> (offset % CHUNK_BITS)) & (usize::MAX >> spare))
    }

    /// The whole chunks that are left. They lie within the words.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn middle(&self) -> Range<usize> {
        self.next..self.end
    }

    /// What is left of the chunk after those.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn last(&self) -> usize {
        match self.back {
            0 if self.next > self.end => 0,
            0 => self.last,
            back => crate::brev(back),
        }
    }

    /// Passes over whole chunks, and puts `front` in the place of the last of them.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn advance(&mut self, chunks: usize, front: usize) {
        self.next += chunks;
        self.base = self.base.wrapping_add(chunks * CHUNK_BITS);
        self.front = front;
    }

    /// Moves the front to the last chunk, which follows it; `false` if it is there already.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn enter_last(&mut self) -> bool {
        let exists = self.next == self.end;
        if exists {
            self.advance(1, self.last());
            self.back = 0;
        }
        exists
    }

    /// Moves the front to the next chunk that differs from `level`, which is 0 or all ones; `false` if there is none.
    ///
    /// A user's iterator around ours is inlined only while this stays small.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn seek(&mut self, level: usize) -> bool {
        loop {
            let window_end = if VECTORS { self.window_end } else { self.end };
            if self.next < window_end {
                // SAFETY: the chunk is in the middle.
                let bits = unsafe { self.chunks.whole(self.next) };
                self.advance(1, self.front);
                if bits != level {
                    self.front = O::to_lsb_first(bits);
                    return true;
                }
                continue;
            }
            if VECTORS && self.next < self.end {
                // SAFETY: so are these.
                self.advance(unsafe { self.chunks.gap::<true>(self.middle(), level) }, self.front);
                self.window_end = self.end.min(self.next + WINDOW);
                continue;
            }
            return self.enter_last() && self.front != level;
        }
    }

    /// Clears the first bit of the front, which has one, and gives its position.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn pop_front(&mut self) -> usize {
        let position = self.base.wrapping_add(crate::ctz(self.front) as usize);
        self.front &= self.front - 1;
        position
    }

    /// Takes the first position.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn next(&mut self) -> Option<usize> {
        while self.front == 0 {
            self.seek(0).then_some(())?;
        }
        Some(self.pop_front())
    }

    /// Folds what is left in plain nested loops.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn fold<B>(self, mut folded: B, mut f: impl FnMut(B, usize) -> B) -> B {
        let mut fold_chunk = {
            #[inline(always)]
            |mut folded: B, mut bits: usize, base: usize| {
                while bits != 0 {
                    folded = f(folded, base.wrapping_add(crate::ctz(bits) as usize));
                    bits &= bits - 1;
                }
                folded
            }
        };
        folded = fold_chunk(folded, self.front, self.base);
        let mut base = self.base.wrapping_add(CHUNK_BITS);
        for index in self.middle() {
            // SAFETY: the chunk is in the middle.
            folded = fold_chunk(folded, O::to_lsb_first(unsafe { self.chunks.whole(index) }), base);
            base = base.wrapping_add(CHUNK_BITS);
        }
        fold_chunk(folded, self.last(), base)
    }

    /// Takes the last position.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn next_back(&mut self) -> Option<usize> {
        while self.back == 0 {
            if !self.seek_back() {
                let bit = (self.front != 0).then(|| !(crate::clz(self.front) as usize) % CHUNK_BITS)?;
                self.front ^= 1 << bit;
                return Some(self.base.wrapping_add(bit));
            }
        }
        let position = self.back_base.wrapping_sub(crate::ctz(self.back) as usize);
        self.back &= self.back - 1;
        Some(position)
    }

    /// Moves the back to the last chunk that is not empty; `false` if only the front is left.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn seek_back(&mut self) -> bool {
        if self.next > self.end {
            return false;
        }
        if self.last != 0 {
            self.back = crate::brev(mem::take(&mut self.last));
        } else if self.next < self.end {
            // SAFETY: the chunks are those of the middle.
            unsafe {
                self.end = first_not_empty::<W, O, SET, false>(self.chunks, self.end, self.next);
                self.back = O::Reversed::to_lsb_first(self.chunks.whole(self.end));
            }
            if VECTORS {
                self.window_end = self.window_end.min(self.end);
            }
        }
        let chunks_ahead = self.end - self.next + 1;
        self.back_base =
            self.base.wrapping_add(chunks_ahead.wrapping_mul(CHUNK_BITS)).wrapping_add(CHUNK_BITS - 1);
        self.back != 0
    }

    /// The ones that are left.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn count(&self) -> usize {
        // SAFETY: the middle is whole chunks.
        unsafe { count(self.chunks, self.middle(), [self.front, self.last()]) }
    }

    /// Passes over `ones` ones, or as many as there are.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn skip(&mut self, mut ones: usize) {
        /// Chunks that are counted at a time, on the way to a distant bit.
        const STEP: usize = 16;
        while let Some(rest) = ones.checked_sub(crate::popc(self.front) as usize) {
            ones = rest;
            while VECTORS && self.middle().len() > STEP {
                // No chunk has more ones than bits, so that many are safe to take without a test.
                let chunks = (ones / CHUNK_BITS).clamp(STEP, self.middle().len()) / STEP * STEP;
                // SAFETY: they are in the middle.
                let passed = unsafe { count(self.chunks, self.next..self.next + chunks, [0; 2]) };
                let Some(rest) = ones.checked_sub(passed) else { break };
                ones = rest;
                self.advance(chunks, 0);
            }
            while self.next < self.end {
                // SAFETY: the chunk is in the middle.
                let bits = unsafe { self.chunks.whole(self.next) };
                let Some(rest) = ones.checked_sub(crate::popc(bits) as usize) else { break };
                ones = rest;
                self.advance(1, 0);
            }
            self.front = 0;
            if !self.seek(0) {
                return;
            }
        }
        for _ in 0..ones {
            self.front &= self.front - 1;
        }
    }
}

/// The ones in some chunks and in two `parts`.
///
/// # Safety
///
/// The chunks lie wholly within the words.
#[inline(always)]
pub(super) unsafe fn count<W: Word, O: Order, const SET: bool>(
    chunks: Chunks<'_, W, O, SET>,
    range: Range<usize>,
    parts: [usize; 2],
) -> usize {
    let mut ones = 0;
    for part in parts {
        if VECTORS || part != 0 {
            ones += crate::popc(part) as usize;
        }
    }
    // The compiler vectorises this with the best count that the unit has.
    for index in range {
        // SAFETY: the caller's condition.
        ones += crate::popc(unsafe { chunks.unordered(index) }) as usize;
    }
    ones
}
