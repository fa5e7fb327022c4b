//! Views of every word type, length, alignment and density.

use bitrev::Bitmap;
use bitrev_conformance::{Int, for_each_int, oracle};
use fastrand::Rng;

use crate::compare::check_view;
use crate::support::{Edge, Guarded};
use crate::{DENSITIES, patchy_words, random_words};

#[test]
fn short_views_of_every_word_type() {
    fn check<W: Int>() {
        let mut random = Rng::with_seed(W::BITS.into());
        let mut memory = Guarded::new(300);
        for round in 0..42 {
            let len = random.usize(..=300 / size_of::<W>());
            let words = random_words::<W>(&mut random, len, DENSITIES[round % DENSITIES.len()]);
            let words = memory.place(Edge::BOTH[random.usize(..2)], &words);
            let bits = 8 * size_of_val(words);
            let offset = random.usize(..=bits);
            check_view::<_, u32>(words, offset, random.usize(..=bits - offset));
            check_view::<_, u32>(words, offset, bits - offset);
            check_view::<_, u32>(words, 0, offset);
        }
    }
    for_each_int!(W in [u8, i16, u32, u64, i128] => check::<W>());
}

/// The plain loop for short views starts on these, and may have to give up.
#[test]
fn short_views_that_start_sparse() {
    let mut random = Rng::with_seed(5);
    for (len, density) in
        [2, 3, 9, 16, 17].into_iter().flat_map(|len| DENSITIES.map(|density| (len, density)))
    {
        let mut words = random_words::<u64>(&mut random, len, density);
        words[0] = 0b1001 << 40;
        words[1] &= 0b1_0001;
        check_view::<_, u32>(&words, 0, 64 * len);
        check_view::<_, u16>(&words, 41, 64 * len - 50);
    }
}

#[test]
fn bits_outside_the_view_never_count() {
    for offset in 0..=130 {
        for len in [0, 1, 2, 63, 64, 65, 128 - offset % 64, 1024 - offset, 1100] {
            check_view::<_, u32>(&[u8::MAX; 160], offset, len);
        }
    }
}

/// The end of the words touches an unmapped page, so their start takes every alignment.
#[test]
fn every_alignment_around_one_section() {
    let mut random = Rng::with_seed(4);
    let mut memory = Guarded::new(700);
    for len in (0..130).chain(500..580) {
        let bytes = random_words::<u8>(&mut random, len, 128);
        check_view::<_, u32>(memory.place(Edge::End, &bytes), 0, 8 * len);
        check_view::<_, u32>(memory.place(Edge::Start, &bytes), len.min(1), (8 * len).saturating_sub(2));
    }
}

/// Checks a view that leaves out a few bits at each end, with the position type whose turn it is.
fn check_long(random: &mut Rng, words: &[u64], turn: usize) {
    let mut memory = Guarded::new(size_of_val(words));
    let words = &*memory.place(Edge::BOTH[random.usize(..2)], words);
    let offset = random.usize(..600);
    let len = 64 * words.len() - offset - random.usize(..600);
    match turn % 3 {
        0 => check_view::<_, u16>(words, offset, len.min(1 << 16)),
        1 => check_view::<_, u32>(words, offset, len),
        _ => check_view::<_, u64>(words, offset, len),
    }
}

#[test]
fn long_views_of_every_density() {
    let mut random = Rng::with_seed(1);
    for density in DENSITIES {
        let words = random_words(&mut random, 300, density);
        (0..3).for_each(|turn| check_long(&mut random, &words, turn));
    }
}

#[test]
fn long_views_whose_density_changes() {
    let mut random = Rng::with_seed(2);
    for turn in 0..24 {
        let len = random.usize(20..1500);
        let words = patchy_words(&mut random, len);
        check_long(&mut random, &words, turn);
    }
}

/// The last dense word has empty high bytes and few positions follow, so any excess store stays visible.
#[test]
fn nothing_is_written_past_the_count_after_a_dense_stretch() {
    for dense in [0b11, 0b111, 0x1f, 0xfff, 0xffff_ffff] {
        for lone_bits in 0..20 {
            let words = [vec![dense; 150], vec![1_u64; lone_bits], vec![0; 100]].concat();
            check_view::<_, u32>(&words, 0, 64 * words.len());
        }
    }
}

#[test]
fn a_lone_bit_is_found_in_any_word() {
    for index in 0..200 {
        let mut words = [0_u64; 200];
        words[index] = 1 << (index % 64);
        check_view::<_, u32>(&words, 0, 64 * words.len());
    }
}

#[test]
fn long_gaps_and_long_runs_end_at_the_right_bit() {
    fn check<W: Int>() {
        let len = 4000 / size_of::<W>();
        let mut memory = Guarded::new(4000);
        for index in (len / 4..len).rev().step_by(len / 23) {
            let mut words = vec![W::default(); len];
            words[index] = W::from_bits(0b100);
            let inverse: Vec<W> = words.iter().map(|word| W::from_bits(!word.to_bits())).collect();
            let (bit, end) = (index * W::BITS as usize + 2 - 5, 8 * 4000 - 5);
            let gaps = Bitmap::new(memory.place(Edge::End, &words), 5, end).unwrap();
            assert_eq!((gaps.next_one(0), gaps.next_one(bit + 1)), (Some(bit), None), "{}", W::NAME);
            assert_eq!((gaps.prev_one(end), gaps.prev_one(bit - 1)), (Some(bit), None), "{}", W::NAME);
            assert_eq!(gaps.ones().rev().collect::<Vec<_>>(), [bit], "{}", W::NAME);
            let mirrored = Some(bit + W::BITS as usize - 5);
            assert_eq!(
                [gaps.msb_first().next_one(0), gaps.msb_first().prev_one(end)],
                [mirrored; 2],
                "{}",
                W::NAME
            );
            let full = Bitmap::new(memory.place(Edge::End, &inverse), 5, end).unwrap();
            assert_eq!([full.next_zero(0), full.prev_zero(end)], [Some(bit); 2], "{}", W::NAME);
            assert_eq!(full.runs().collect::<Vec<_>>(), [0..bit, bit + 1..end], "{}", W::NAME);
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
fn long_views_of_narrow_and_wide_words() {
    fn check<W: Int>() {
        let mut random = Rng::with_seed(5);
        for density in [4, 16, 300, 1008] {
            let words = random_words::<W>(&mut random, 1600 / size_of::<W>(), density);
            check_view::<W, u32>(&words, 70, 8 * 1600 - 75);
        }
    }
    for_each_int!(W in [u8, i16, u32, i128] => check::<W>());
}
