//! `next_zero_run` against a search bit by bit.

use bitrev::{BitOrder, Bitmap, Word};
use bitrev_conformance::bulk;
use fastrand::Rng;

use crate::{DENSITIES, patchy_words, random_words};

fn check<W: Word, O: BitOrder>(view: Bitmap<W, O>, random: &mut Rng) {
    let mut clear_from = vec![0; view.len() + 1];
    for position in (0..view.len()).rev().filter(|&position| view.get(position) == Some(false)) {
        clear_from[position] = clear_from[position + 1] + 1;
    }
    let longest = *clear_from.iter().max().unwrap();
    for len in [0, 1, 2, 7, 63, 64, 65, 300, longest, longest + 1, usize::MAX] {
        for from in [0, random.usize(..=view.len()), view.len(), view.len() + 1, usize::MAX] {
            let expected = (from..=view.len()).find(|&start| clear_from[start] >= len);
            assert_eq!(view.next_zero_run(from, len), expected, "{len} from {from} in {view:?}");
        }
    }
}

#[test]
fn short_views_of_each_density() {
    let random = &mut Rng::with_seed(1);
    for density in DENSITIES {
        let (offset, len) = (random.usize(..128), random.usize(..=512));
        bulk::zero_runs(&random_words::<u128>(random, 5, density), offset, len).unwrap();
        let bytes = random_words::<u8>(random, 80, density);
        let view = Bitmap::new(&bytes, offset, len).unwrap();
        check(view, random);
        check(view.msb_first(), random);
    }
}

#[test]
fn long_gaps() {
    let random = &mut Rng::with_seed(2);
    for offset in [0, 1, 63, 100] {
        let words = patchy_words(random, 1000);
        let view = Bitmap::new(&words, offset, 63_900).unwrap();
        check(view, random);
        check(view.msb_first(), random);
    }
}
