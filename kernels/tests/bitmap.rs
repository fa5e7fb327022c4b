//! `Bitmap` against the oracle, on every path.

mod support;

use std::ops::Range;

use bitrev::internals::bitmap::{count_ones, positions_into};
use bitrev::{Bitmap, Error, Position};
use bitrev_conformance::{Int, for_each_int, oracle};
use fastrand::Rng;
use support::{Edge, Guarded, paths};

/// Set bits per 1024, on both sides of every change of method.
const DENSITIES: [u32; 14] = [0, 1, 4, 12, 24, 40, 56, 80, 128, 256, 512, 768, 1000, 1024];

fn random_words<W: Int>(random: &mut Rng, len: usize, density: u32) -> Vec<W> {
    let mut word =
        || (0..W::BITS).fold(W::default(), |word, _| word.push_low_bit(random.u32(..1024) < density));
    (0..len).map(|_| word()).collect()
}

/// Stretches of random length and density.
fn patchy_words(random: &mut Rng, len: usize) -> Vec<u64> {
    let mut words = Vec::new();
    while words.len() < len {
        let longest = [3, 40, 400][random.usize(..3)];
        let stretch = random.usize(1..=longest).min(len - words.len());
        let density = if random.bool() { 0 } else { DENSITIES[random.usize(..DENSITIES.len())] };
        words.extend(random_words::<u64>(random, stretch, density));
    }
    words
}

fn runs_of(positions: &[usize]) -> Vec<Range<usize>> {
    positions.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]..run[run.len() - 1] + 1).collect()
}

/// Checks every method of one view.
fn check_view<W: Int>(words: &[W], offset: usize, len: usize) {
    let bitmap = Bitmap::new(words, offset, len).unwrap();
    let expected: Vec<usize> = oracle::positions(words, offset, len).collect();
    let context = format!("{len} bits from {offset} of {} {}", words.len(), W::NAME);

    let (mut ones, mut runs) = (bitmap.ones(), bitmap.runs());
    assert_eq!(ones.by_ref().collect::<Vec<_>>(), expected, "{context}");
    assert_eq!(runs.by_ref().collect::<Vec<_>>(), runs_of(&expected), "{context}");
    assert_eq!((ones.next(), runs.next()), (None, None), "{context}: not fused");
    for from in [0, 1, len / 3, len.saturating_sub(1), len, len + 1, usize::MAX] {
        let next = expected.iter().copied().find(|&position| position >= from);
        assert_eq!(bitmap.next_one(from), next, "{context}, from {from}");
    }
    assert_eq!(bitmap.count_ones(), expected.len(), "{context}");
    for path in paths() {
        assert_eq!(count_ones(path, bitmap), expected.len(), "{context}, {path:?}");
    }
    check_positions::<W, u32>(bitmap, &expected, &context);
}

/// Checks `positions_into` with an output that is too long, just right and too short.
fn check_positions<W: Int, P: Int + Position>(bitmap: Bitmap<W>, expected: &[usize], context: &str) {
    const SPARE: usize = 70;
    let count = expected.len();
    let blank = vec![P::from_bits(u128::MAX / 3); count + SPARE];
    let mut expected: Vec<P> = expected.iter().map(|&position| P::from_bits(position as u128)).collect();
    expected.extend(&blank[..SPARE]);
    let mut memory = Guarded::new(size_of_val(&blank[..]));
    for path in paths() {
        let context = format!("{context}, as {} on {path:?}", P::NAME);
        for (edge, capacity) in [(Edge::Start, count + SPARE), (Edge::End, count)] {
            let output = memory.place(edge, &blank[..capacity]);
            assert_eq!(positions_into(path, bitmap, output), Ok(count), "{context}");
            assert_eq!(output, &expected[..capacity], "{context}");
        }
        for room in [count / 2, count.saturating_sub(1)].into_iter().filter(|&room| room < count) {
            let error = positions_into(path, bitmap, memory.place(Edge::End, &blank[..room])).unwrap_err();
            assert!(
                matches!(error, Error::OutputTooShort { needed, capacity, .. } if (needed, capacity) == (count, room)),
                "{context}: {error}"
            );
        }
    }
}

#[test]
fn short_views_of_every_word_type() {
    fn check<W: Int>() {
        let mut random = Rng::with_seed(W::BITS.into());
        let mut memory = Guarded::new(256);
        for round in 0..150 {
            let len = random.usize(..=256 / size_of::<W>());
            let words = random_words::<W>(&mut random, len, DENSITIES[round % DENSITIES.len()]);
            let words = memory.place(Edge::BOTH[random.usize(..2)], &words);
            let bits = 8 * size_of_val(words);
            let offset = random.usize(..=bits);
            check_view(words, offset, random.usize(..=bits - offset));
            check_view(words, offset, bits - offset);
            check_view(words, 0, offset);
        }
    }
    for_each_int!(W => check::<W>());
}

#[test]
fn bits_outside_the_view_never_count() {
    for offset in 0..=130 {
        for len in [0, 1, 2, 63, 64, 65, 128 - offset % 64, 1024 - offset, 1100] {
            check_view(&[u8::MAX; 160], offset, len);
        }
    }
}

/// The end of the words touches an unmapped page, so their start takes every alignment.
#[test]
fn every_alignment_around_one_block() {
    let mut random = Rng::with_seed(4);
    let mut memory = Guarded::new(700);
    for len in (0..130).chain(500..640) {
        let bytes = random_words::<u8>(&mut random, len, 128);
        check_view(memory.place(Edge::End, &bytes), 0, 8 * len);
        check_view(memory.place(Edge::Start, &bytes), len.min(1), (8 * len).saturating_sub(2));
    }
}

/// Three blocks leave a batch one word short. Then comes a full block, or the longest view that is not one.
#[test]
fn the_queue_at_its_fullest() {
    let block = |nonzero: usize| [vec![1_u8; 8 * nonzero], vec![0; 8 * (64 - nonzero)]].concat();
    let bytes = [vec![0; 64], block(43), block(42), block(42), vec![u8::MAX; 512]].concat();
    let mut memory = Guarded::new(bytes.len());
    let bytes = &memory.place(Edge::Start, &bytes)[1..];
    check_view(bytes, 0, 8 * bytes.len());
    check_view(bytes, 0, 8 * bytes.len() - 1);
}

/// Checks a view that leaves out a few bits at each end, with every position type.
fn check_long(random: &mut Rng, words: &[u64], edge: Edge) {
    let mut memory = Guarded::new(size_of_val(words));
    let words = &*memory.place(edge, words);
    let offset = random.usize(..600);
    let len = 64 * words.len() - offset - random.usize(..600);
    check_view(words, offset, len);

    let expected: Vec<usize> = oracle::positions(words, offset, len).collect();
    let context = format!("{len} bits from {offset}");
    let bitmap = Bitmap::new(words, offset, len).unwrap();
    for_each_int!(P in [u64, usize] => check_positions::<u64, P>(bitmap, &expected, &context));
    let narrow = &expected[..expected.partition_point(|&position| position < 1 << 16)];
    check_positions::<u64, u16>(Bitmap::new(words, offset, len.min(1 << 16)).unwrap(), narrow, &context);
}

#[test]
fn long_views_of_every_density() {
    let mut random = Rng::with_seed(1);
    for (density, edge) in DENSITIES.into_iter().zip(Edge::BOTH.into_iter().cycle()) {
        let words = random_words(&mut random, if density < 64 { 5000 } else { 1100 }, density);
        check_long(&mut random, &words, edge);
    }
}

#[test]
fn long_views_whose_density_changes() {
    let mut random = Rng::with_seed(2);
    for edge in Edge::BOTH.repeat(12) {
        let len = random.usize(20..3000);
        let words = patchy_words(&mut random, len);
        check_long(&mut random, &words, edge);
    }
}

/// The last dense word has empty high bytes and few positions follow, so any excess store stays visible.
#[test]
fn nothing_is_written_past_the_count_after_a_dense_stretch() {
    for dense in [0b11, 0b111, 0x1f, 0xfff, 0xffff_ffff] {
        for lone_bits in 0..20 {
            let words = [vec![dense; 150], vec![1_u64; lone_bits], vec![0; 100]].concat();
            check_view(&words, 0, 64 * words.len());
        }
    }
}

#[test]
fn a_lone_bit_is_found_in_any_word() {
    for index in 0..200 {
        let mut words = [0_u64; 200];
        words[index] = 1 << (index % 64);
        check_view(&words, 0, 64 * words.len());
    }
}

#[test]
fn long_gaps_and_long_runs_end_at_the_right_bit() {
    fn check<W: Int>() {
        let len = 4000 / size_of::<W>();
        let mut memory = Guarded::new(4000);
        for index in (len / 2..len).rev().step_by(len / 23) {
            let mut words = vec![W::default(); len];
            words[index] = W::from_bits(0b100);
            let inverse: Vec<W> = words.iter().map(|word| W::from_bits(!word.to_bits())).collect();
            let (bit, end) = (index * W::BITS as usize + 2 - 5, 8 * 4000 - 5);
            let gaps = Bitmap::new(memory.place(Edge::End, &words), 5, end).unwrap();
            assert_eq!((gaps.next_one(0), gaps.next_one(bit + 1)), (Some(bit), None), "{}", W::NAME);
            let runs = Bitmap::new(memory.place(Edge::End, &inverse), 5, end).unwrap().runs();
            assert_eq!(runs.collect::<Vec<_>>(), [0..bit, bit + 1..end], "{}", W::NAME);
        }
    }
    for_each_int!(W => check::<W>());
}

#[test]
fn next_one_from_every_position() {
    let words = [0x8001_u16, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0x0ff0, 0xffff, 1, 0, 0x8000];
    let (offset, len) = (3, 16 * words.len() - 4);
    let bitmap = Bitmap::new(&words, offset, len).unwrap();
    for from in 0..len + 70 {
        let expected = oracle::positions(&words, offset, len).find(|&position| position >= from);
        assert_eq!(bitmap.next_one(from), expected, "from {from}");
    }
}

#[test]
fn clones_of_the_iterators_go_on_independently() {
    let bitmap = Bitmap::new(&[0b0110_1001_u8], 0, 8).unwrap();
    let (mut ones, mut runs) = (bitmap.ones(), bitmap.runs());
    assert_eq!((ones.next(), runs.next()), (Some(0), Some(0..1)));
    assert_eq!((ones.clone().last(), runs.clone().last()), (Some(6), Some(5..7)));
    assert_eq!((ones.next(), runs.next()), (Some(3), Some(3..4)));
}

#[test]
fn a_view_past_the_end_is_refused() {
    for view @ (offset, len) in [(0, 65), (64, 1), (65, 0), (1, usize::MAX), (usize::MAX, 2)] {
        let error = Bitmap::new(&[0_u32; 2], offset, len).unwrap_err();
        assert!(
            matches!(error, Error::ViewOutOfBounds { offset, len, available: 64, .. } if (offset, len) == view),
            "{error}"
        );
    }
    let error = Bitmap::<u8>::new(&[], 3, 4).unwrap_err();
    assert_eq!(error.to_string(), "4 bits from bit 3 do not fit in a bitmap of 0 bits");
}

#[test]
fn a_short_output_is_told_the_length_needed() {
    let error = Bitmap::new(&[0b1011_u8], 0, 8).unwrap().positions_into(&mut [0_u64; 2]).unwrap_err();
    assert_eq!(error.to_string(), "the bitmap has 3 set bits but the output holds 2");
}

#[test]
fn the_last_position_must_fit_its_type() {
    let mut words = [0_u64; 1025];
    words[1024] = 1;
    let mut output = [7_u16; 2];
    let error = Bitmap::new(&words, 0, 65537).unwrap().positions_into(&mut output).unwrap_err();
    assert_eq!(error.to_string(), "positions in a view of 65537 bits do not fit a 16-bit integer");
    assert_eq!(output, [7, 7]);
    assert_eq!(Bitmap::new(&words, 1, 65536).unwrap().positions_into(&mut output), Ok(1));
    assert_eq!(output, [u16::MAX, 7]);
}

/// The zeros are never written, so they take no memory.
#[cfg(target_pointer_width = "64")]
#[test]
fn positions_past_32_bits() {
    const FIRST: usize = (1 << 26) - 100;
    let ending = random_words::<u64>(&mut Rng::with_seed(3), 200, 100);
    let mut words = vec![0_u64; FIRST + 200];
    words[FIRST..].copy_from_slice(&ending);
    let expected: Vec<u64> =
        oracle::positions(&ending, 0, 64 * 200).map(|bit| (64 * FIRST + bit) as u64).collect();

    let bitmap = Bitmap::new(&words, 0, 64 * words.len()).unwrap();
    let mut output = vec![0; expected.len()];
    assert_eq!(bitmap.positions_into(&mut output), Ok(expected.len()));
    assert_eq!(output, expected);
    let error = bitmap.positions_into::<u32>(&mut []).unwrap_err();
    assert!(matches!(error, Error::PositionOverflow { position_bits: 32, .. }), "{error}");
}
