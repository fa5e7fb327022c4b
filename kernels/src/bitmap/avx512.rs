//! AVX-512, which compresses a word's bit indices in one instruction, and stores exactly as many as there are.

use core::arch::x86_64::*;
use core::mem::transmute;

use super::chunks::CHUNK_BITS;
use super::compress::{compress, compresses};
use super::decode::{Counting, Method, prefetch_output, prefetch_values};
use super::order::Order;
use super::position::{Offset, Position};
use super::run::Bitmaps;
use super::scanner::Scanner;
use super::section::{Decode, LINE_CHUNKS, Output, Scan, Section};
use super::sink::{Kind, Sink, Slots};
use super::tuning::*;
use super::view::Bitmap;
use crate::Word;
use crate::each::Lanes;
use crate::simd::{Avx2, Avx512, Avx512Vl, apart};

/// The most ones that a chunk of a sparse line has.
const DEPTH: usize = 4;

/// With its own features enabled, the compiler would use 512-bit vectors.
impl Bitmaps for Avx512Vl {
    #[inline]
    fn write_chunk<S: Sink>(self, bits: usize, sink: S, output: &mut Slots<S>) -> usize {
        Avx2::from(self).write_chunk(bits, sink, output)
    }

    #[inline]
    fn count<W: Word, O: Order, const SET: bool>(self, scanner: Scanner<'_, W, O, SET>) -> usize {
        Avx2::from(self).count(scanner)
    }

    #[inline]
    fn skip<W: Word, O: Order, const SET: bool>(self, scanner: &mut Scanner<'_, W, O, SET>, ones: usize) {
        Avx2::from(self).skip(scanner, ones);
    }

    #[inline]
    fn fill<W: Word, O: Order, const SET: bool, S: Sink>(
        self,
        scanner: &mut Scanner<'_, W, O, SET>,
        sink: S,
        output: &mut Slots<S>,
    ) -> usize {
        Avx2::from(self).fill(scanner, sink, output)
    }

    #[inline]
    fn write_all<W: Word, O: Order, S: Sink>(
        self,
        bitmap: Bitmap<'_, W, O>,
        sink: S,
        output: &mut Slots<S>,
    ) -> usize {
        Avx2::from(self).write_all(bitmap, sink, output)
    }
}

impl Scan for Avx512 {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn nonzero(self, line: [usize; LINE_CHUNKS]) -> u8 {
        // SAFETY: `self` proves the features, and any bytes are a vector.
        unsafe {
            let line = transmute::<[usize; LINE_CHUNKS], __m512i>(line);
            _mm512_test_epi64_mask(line, line)
        }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn nonzero_section(self, line: impl Fn(usize) -> [usize; LINE_CHUNKS]) -> u64 {
        // SAFETY: `self` proves the features, and any bytes are a vector.
        unsafe {
            // Packing saturates, so a chunk shrinks to a byte that is zero only if the chunk was.
            let low = _mm512_packs_epi32(two_lines(&line, 0), two_lines(&line, 2));
            let high = _mm512_packs_epi32(two_lines(&line, 4), two_lines(&line, 6));
            // It leaves every fourth pair of chunks in each quarter of the vector.
            const ORDER: [u16; 32] = {
                let (mut order, mut pair) = ([0; 32], 0);
                while pair < order.len() {
                    (order[pair], pair) = ((pair % 4 * 8 + pair / 4) as u16, pair + 1);
                }
                order
            };
            let order = transmute::<[u16; 32], __m512i>(ORDER);
            let bytes = _mm512_permutexvar_epi16(order, _mm512_packs_epi16(low, high));
            _mm512_test_epi8_mask(bytes, bytes)
        }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn reverse_lanes<W: Word>(self, bits: u64) -> u64 {
        // SAFETY: `self` proves the features.
        unsafe {
            _mm_cvtsi128_si64(_mm512_castsi512_si128(_mm512_set1_epi64(bits as i64).brev::<W>())) as u64
        }
    }
}

/// A line and the next, packed to half their size.
///
/// # Safety
///
/// The processor has the unit.
#[cfg_attr(not(unoptimised), inline(always))]
unsafe fn two_lines(line: &impl Fn(usize) -> [usize; LINE_CHUNKS], first: usize) -> __m512i {
    type Line = [usize; LINE_CHUNKS];
    // SAFETY: the caller's condition, and any bytes are a vector.
    unsafe {
        apart!(
            Avx512,
            _mm512_packs_epi32(
                transmute::<Line, __m512i>(line(first)),
                transmute::<Line, __m512i>(line(first + 1))
            )
        )
    }
}

impl Decode for Avx512 {
    const FEW_CHUNKS: usize = FEW_CHUNKS_WITH_AVX512;
    const SHORT_CHUNKS: usize = SHORT_CHUNKS_WITH_AVX512;

    #[cfg_attr(not(unoptimised), inline(always))]
    fn write_exactly<S: Sink>(self, bits: u64, sink: S, output: &mut Output<S::Element>) -> u64 {
        if S::FILTERS
            && !(const { compresses::<S::Element>() }
                && 16 * bits.count_ones() as usize
                    >= const { compressed_densities(size_of::<S::Element>()).start })
        {
            return output.write_each(bits, sink);
        }
        // SAFETY: `self` proves the features, and the bits that are kept fit.
        unsafe {
            let mut kept = bits;
            if bits.count_ones() as usize > output.room() {
                kept = _pdep_u64((1 << output.room()) - 1, bits);
            }
            Compressing::<16>(self).write(kept, sink, output.to);
            output.to = output.to.add(kept.count_ones() as usize);
            bits ^ kept
        }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn decode<W: Word, O: Order, const SET: bool, S: Sink>(
        self,
        section: &mut Section<'_, Self, W, O, SET, S>,
        output: &mut Output<S::Element>,
        density: usize,
    ) {
        if const { S::FILTERS } {
            if const { compresses::<S::Element>() }
                && compressed_densities(size_of::<S::Element>()).contains(&density)
            {
                return section.call(Compressing::<64>(self), output);
            }
            // AVX2's other methods are up to twice as fast when they are not compiled for this unit.
            let Section { chunks, first, sink, marked, ones_after, .. } = *section;
            let mut narrow = Section { unit: Avx2::from(self), chunks, first, sink, marked, ones_after };
            narrow.unit.decode(&mut narrow, output, density);
            section.marked = narrow.marked;
            return;
        }
        // Storing as many vectors for every chunk as nearly any needs keeps the branches predictable.
        match density {
            0..=39 if section.marked.count_ones() >= 18 => by_lines(section, output),
            0..=17 => section.write(Counting::<1>, output),
            18..=199 => section.write(Compressing::<16>(self), output),
            200..=439 => section.call(Compressing::<32>(self), output),
            440..=699 => section.call(Compressing::<48>(self), output),
            _ => section.call(Compressing::<64>(self), output),
        }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn decode_short<W: Word, O: Order, const SET: bool, S: Sink>(
        self,
        section: &mut Section<'_, Self, W, O, SET, S>,
        output: &mut Output<S::Element>,
    ) {
        while section.marked != 0 && sparse_line(section, output) {}
    }
}

/// Decodes a line of chunks at a time, and by chunks those lines that are too dense for that.
#[cfg_attr(not(unoptimised), inline(always))]
fn by_lines<W: Word, O: Order, const SET: bool, S: Sink>(
    section: &mut Section<'_, Avx512, W, O, SET, S>,
    output: &mut Output<S::Element>,
) {
    while section.marked != 0 {
        if !sparse_line(section, output) {
            let later = section.marked & !(0xff << (section.marked.trailing_zeros() & !7));
            section.marked ^= later;
            section.write(Compressing::<16>(section.unit), output);
            let is_full = section.marked != 0;
            section.marked |= later;
            if is_full {
                return;
            }
        }
    }
}

#[cfg_attr(not(unoptimised), inline(always))]
fn sparse_line<W: Word, O: Order, const SET: bool, S: Sink>(
    section: &mut Section<'_, Avx512, W, O, SET, S>,
    output: &mut Output<S::Element>,
) -> bool {
    // SAFETY: the section's unit proves itself.
    unsafe { apart!(Avx512, write_sparse_line(section, output)) }
}

/// Writes the first line that has a marked chunk and unmarks it, if no chunk has more than four ones and all fit.
/// It counts trailing zeros in all eight chunks at once.
#[cfg_attr(not(unoptimised), inline(always))]
fn write_sparse_line<W: Word, O: Order, const SET: bool, S: Sink>(
    section: &mut Section<'_, Avx512, W, O, SET, S>,
    output: &mut Output<S::Element>,
) -> bool {
    const CHUNK_STARTS: [u16; 32] = {
        let (mut starts, mut slot) = ([0; 32], 0);
        while slot < starts.len() {
            (starts[slot], slot) = ((slot / DEPTH * CHUNK_BITS) as u16, slot + 1);
        }
        starts
    };
    let Kind::Positions(base) = section.sink.kind() else { return false };
    if O::MSB_FIRST && W::WIDTH > usize::BITS {
        // The chunks of such a word do not lie in order.
        return false;
    }
    let number = section.marked.trailing_zeros() as usize & !(LINE_CHUNKS - 1);
    let marked = (section.marked >> number) as u8;
    // SAFETY: the section's unit proves the features. Only marked chunks are loaded, and only positions that fit stored.
    unsafe {
        let from = section.chunks.address(section.first + number);
        let line = apart!(Avx512, load_marked::<W, O, SET>(from, marked));
        let Some(counts) = apart!(Avx512, count_zeros(line)) else { return false };
        let slots = _mm512_testn_epi16_mask(counts, _mm512_set1_epi16(CHUNK_BITS as i16));
        let ones = slots.count_ones() as usize;
        if ones > output.room() {
            return false;
        }
        let indices = _mm512_add_epi16(counts, transmute::<[u16; 32], __m512i>(CHUNK_STARTS));
        let indices = _mm512_mask_compress_epi16(indices, slots, indices);
        apart!(Avx512, store::<u16, _, 16>(indices, ones, base.plus(number * CHUNK_BITS), output.to.cast()));
        output.to = output.to.add(ones);
    }
    section.marked &= !(0xff << number);
    true
}

/// The marked chunks of a line, each numbered from its least significant bit. The others are zero.
///
/// # Safety
///
/// The processor has the unit, and those chunks are readable.
#[cfg_attr(not(unoptimised), inline(always))]
unsafe fn load_marked<W: Word, O: Order, const SET: bool>(from: *const usize, marked: u8) -> __m512i {
    // SAFETY: the caller's conditions.
    unsafe {
        let mut line = _mm512_maskz_loadu_epi64(marked, from.cast());
        if const { !SET } {
            line = _mm512_maskz_xor_epi64(marked, line, _mm512_set1_epi64(-1));
        }
        if const { O::MSB_FIRST } { line.brev::<W>() } else { line }
    }
}

/// The numbers of each chunk's set bits, in its own four 16-bit slots, if they fit. An empty slot holds 64.
///
/// # Safety
///
/// The processor has the unit.
#[cfg_attr(not(unoptimised), inline(always))]
unsafe fn count_zeros(mut line: __m512i) -> Option<__m512i> {
    // SAFETY: the caller's condition.
    unsafe {
        if _mm512_cmpgt_epu64_mask(_mm512_popcnt_epi64(line), _mm512_set1_epi64(DEPTH as i64)) != 0 {
            return None;
        }
        let mut counts = _mm512_setzero_si512();
        for _ in 0..DEPTH {
            let below = _mm512_add_epi64(line, _mm512_set1_epi64(-1));
            counts = _mm512_shrdi_epi64::<16>(counts, _mm512_popcnt_epi64(_mm512_andnot_si512(line, below)));
            line = _mm512_and_si512(line, below);
        }
        Some(counts)
    }
}

/// Stores the first `USUAL` positions with no test.
#[derive(Clone, Copy)]
struct Compressing<const USUAL: usize>(Avx512);

// SAFETY: the masks store exactly the elements.
unsafe impl<const USUAL: usize> Method for Compressing<USUAL> {
    const OVERSHOOT: usize = 0;

    #[cfg_attr(not(unoptimised), inline(always))]
    unsafe fn write<S: Sink>(self, bits: u64, sink: S, to: *mut S::Element) {
        const BIT_INDICES: [u8; 64] = {
            let (mut indices, mut index) = ([0; 64], 0);
            while index < 64 {
                (indices[index], index) = (index as u8, index + 1);
            }
            indices
        };
        // SAFETY: `self` proves the features, and the caller vouches for the room.
        unsafe {
            let base = match sink.kind() {
                Kind::Positions(base) => base,
                Kind::Values(from) => {
                    prefetch_values(sink);
                    return compress(bits, from, to);
                }
            };
            let bit_indices = transmute::<[u8; 64], __m512i>(BIT_INDICES);
            let indices = _mm512_mask_compress_epi8(bit_indices, bits, bit_indices);
            store::<u8, _, USUAL>(indices, bits.count_ones() as usize, base, to.cast());
        }
    }
}

/// Stores `base` plus each of the first `count` lanes of `indices`, which are of type `I`: `u8` or `u16`. Up to
/// `USUAL` of them take no branch.
///
/// # Safety
///
/// The processor has the unit, and `to` has room for `count` positions.
#[cfg_attr(not(unoptimised), inline(always))]
unsafe fn store<I, P: Position, const USUAL: usize>(mut indices: __m512i, count: usize, base: P, to: *mut P) {
    let (lanes, base) = (size_of::<__m512i>() / size_of::<P>(), base.low_usize());
    debug_assert!(count <= size_of::<__m512i>() / size_of::<I>());
    // SAFETY: the caller's conditions. Only the lanes that hold positions are stored.
    unsafe {
        let filled = _bzhi_u64(u64::MAX, count as u32);
        for vector in 0..size_of::<P>() / size_of::<I>() {
            let done = vector * lanes;
            if done >= USUAL && done >= count {
                break;
            }
            let (to, filled) = (to.wrapping_add(done), filled >> done);
            // Masked stores to lines that are not cached run at less than half the speed.
            prefetch_output(to, 1);
            let (half, quarter) = (_mm512_castsi512_si256(indices), _mm512_castsi512_si128(indices));
            let wide = match (size_of::<I>(), size_of::<P>()) {
                (1, 2) => _mm512_cvtepu8_epi16(half),
                (1, 4) => _mm512_cvtepu8_epi32(quarter),
                (1, _) => _mm512_cvtepu8_epi64(quarter),
                (_, 2) => indices,
                (_, 4) => _mm512_cvtepu16_epi32(half),
                _ => _mm512_cvtepu16_epi64(quarter),
            };
            match size_of::<P>() {
                2 => _mm512_mask_storeu_epi16(
                    to.cast(),
                    filled as _,
                    _mm512_add_epi16(wide, _mm512_set1_epi16(base as _)),
                ),
                4 => _mm512_mask_storeu_epi32(
                    to.cast(),
                    filled as _,
                    _mm512_add_epi32(wide, _mm512_set1_epi32(base as _)),
                ),
                _ => _mm512_mask_storeu_epi64(
                    to.cast(),
                    filled as _,
                    _mm512_add_epi64(wide, _mm512_set1_epi64(base as _)),
                ),
            }
            indices = match lanes * size_of::<I>() {
                8 => _mm512_alignr_epi64::<1>(indices, indices),
                16 => _mm512_alignr_epi64::<2>(indices, indices),
                _ => _mm512_alignr_epi64::<4>(indices, indices),
            };
        }
    }
}
