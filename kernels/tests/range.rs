//! `brev_range` against the oracle, on every path.

mod support;

use bitrev::internals::range;
use bitrev::{Error, brev_range};
use bitrev_conformance::inputs::Random;
use bitrev_conformance::{Int, for_each_int, oracle};
use fastrand::Rng;
use support::{Edge, Guarded, paths};

/// The words touch an unmapped page at `edge`.
fn check<W: Int>(memory: &mut Guarded, edge: Edge, words: &[W], offset: usize, len: usize) {
    let word = |index: usize| {
        let bits = (index * W::BITS as usize..).take(W::BITS as usize).collect::<Vec<_>>();
        bits.iter().rfold(W::default(), |word, &bit| {
            word.push_low_bit(oracle::mirrored_bit(words, offset, len, bit))
        })
    };
    let expected: Vec<W> = (0..words.len()).map(word).collect();
    for path in paths() {
        let data = memory.place(edge, words);
        range::brev_range(path, data, offset, len).unwrap();
        assert_eq!(data, expected, "{len} bits from {offset} of {} on {path:?}", W::NAME);
    }
}

fn random_words<W: Int>(len: usize) -> Vec<W> {
    let mut random = Random::new(1);
    (0..len).map(|_| random.int()).collect()
}

#[test]
fn every_short_range() {
    let (bytes, mut memory) = (random_words::<u8>(24), Guarded::new(24));
    for (offset, len) in (0..17).flat_map(|offset| (0..170).map(move |len| (offset, len))) {
        let bytes = &bytes[..usize::div_ceil(offset + len, 8)];
        check(&mut memory, Edge::BOTH[len % 2], bytes, offset, len);
    }
}

#[test]
fn any_word_type_length_and_alignment() {
    fn sweep<W: Int>() {
        let (mut random, mut memory) = (Rng::with_seed(W::BITS.into()), Guarded::new(600));
        let words = random_words::<W>(600 / size_of::<W>());
        for round in 0..if W::BITS == 8 { 400 } else { 60 } {
            let words = &words[..random.usize(..=words.len() / [1, 8][round % 2])];
            let bits = 8 * size_of_val(words);
            let mut margin = |bits: usize| random.usize(..=bits.min([0, 7, 600][round % 3]));
            let offset = margin(bits);
            let len = bits - offset - margin(bits - offset);
            check(&mut memory, Edge::BOTH[random.usize(..2)], words, offset, len);
        }
    }
    for_each_int!(W => sweep::<W>());
}

#[test]
fn mirrors_part_of_a_bit_string() {
    let mut bytes = [0b0000_0110_u8, 0xf0];
    assert_eq!((brev_range(&mut bytes, 1, 9), bytes), (Ok(()), [0b0000_0000, 0xf3]));
}

#[test]
fn a_range_past_the_end_is_refused_and_nothing_changes() {
    for (offset, len) in [(0, 17), (17, 0), (1, usize::MAX)] {
        let mut bytes = [1_u8, 2];
        let error = brev_range(&mut bytes, offset, len).unwrap_err();
        assert!(matches!(error, Error::ViewOutOfBounds { available: 16, .. }), "{error}");
        assert_eq!(bytes, [1, 2]);
    }
}
