//! `filter_into` against a loop over single bits, with every slice against an unmapped page.

use std::mem::MaybeUninit;

use bitrev::internals::bitmap::filter_into;
use bitrev::{BitOrder, Bitmap, Error};
use bitrev_conformance::{Int, oracle};
use fastrand::Rng;

use crate::support::{Edge, Guarded, paths};
use crate::{DENSITIES, patchy_words, random_words};

/// Elements after the result, which must stay as they are.
const SPARE: usize = 70;
const BLANK: u8 = 0xa5;

/// The view's `len` values have `SIZE` bytes each.
fn check<W: Int, O: BitOrder, const SIZE: usize>(
    bitmap: Bitmap<W, O>,
    is_set: impl Fn(usize) -> bool,
    context: &str,
) {
    let mut bytes = vec![0; bitmap.len() * SIZE];
    Rng::with_seed(1).fill(&mut bytes);
    let selected = bytes.chunks(SIZE).enumerate().filter(|&(position, _)| is_set(position));
    let mut expected: Vec<u8> = selected.flat_map(|(_, value)| value).copied().collect();
    let count = expected.len() / SIZE;
    expected.resize((count + SPARE) * SIZE, BLANK);

    let (mut source, mut memory) = (Guarded::new(bytes.len()), Guarded::new(expected.len()));
    for path in paths() {
        let rooms = [count + SPARE, count, count / 2, count.saturating_sub(1)];
        for (room, edge) in rooms.into_iter().zip(Edge::BOTH.into_iter().cycle()) {
            let values = source.place(edge, &bytes).as_chunks::<SIZE>().0;
            let output = memory.place(Edge::End, &vec![BLANK; room * SIZE]);
            // SAFETY: the layout is the same, and only values are written.
            let slots = unsafe { output.align_to_mut::<MaybeUninit<[u8; SIZE]>>().1 };
            let result = filter_into(|| path, bitmap, values, slots).map(|written| written.len());
            let is_right = match result {
                Ok(written) => written == count && *output == expected[..room * SIZE],
                Err(Error::OutputTooShort { needed, capacity, .. }) => {
                    room < count && (needed, capacity) == (count, room)
                }
                Err(_) => false,
            };
            assert!(is_right, "{context}, {SIZE} bytes, room for {room} of {count}, {path:?}: {result:?}");
        }
    }
}

fn check_view<W: Int, const SIZE: usize>(words: &[W], offset: usize, len: usize) {
    let (bitmap, context) = (Bitmap::new(words, offset, len).unwrap(), format!("{len} bits from {offset}"));
    check::<W, _, SIZE>(bitmap, |position| oracle::bit(words, offset + position, false), &context);
    // The order does not depend on the size, and each pair of them takes long to compile.
    if const { SIZE == 4 } {
        check::<W, _, SIZE>(
            bitmap.msb_first(),
            |position| oracle::bit(words, offset + position, true),
            &context,
        );
    }
}

fn check_size<W: Int, const SIZE: usize>() {
    let mut random = Rng::with_seed(SIZE as u64);
    for density in DENSITIES.into_iter().chain([1010, 1022]) {
        let words = random_words::<W>(&mut random, 13_000 / W::BITS as usize, density);
        // One chunk, a short view and several sections, each with and without parts of chunks at its ends.
        for (offset, len) in
            [(0, 0), (5, 50), (0, 64), (61, 70), (0, 512), (3, 450), (64, 1024), (0, 12_288), (77, 12_345)]
        {
            check_view::<W, SIZE>(&words, offset, len);
        }
    }
}

macro_rules! sizes {
    ($($name:ident: $word:ty, $size:literal;)+) => {$(
        #[test]
        fn $name() {
            check_size::<$word, $size>();
        }
    )+};
}

sizes! {
    size_1: u8, 1;
    size_2: u64, 2;
    size_3: u8, 3;
    size_4: u8, 4;
    size_4_by_wide_words: u128, 4;
    size_8: u8, 8;
    size_16: u8, 16;
    size_40: u8, 40;
}

#[test]
fn patches_of_every_density() {
    let mut random = Rng::with_seed(2);
    for _ in 0..20 {
        let (words, offset) = (patchy_words(&mut random, 1000), random.usize(..200));
        check_view::<u64, 2>(&words, offset, 60_000 + random.usize(..200));
    }
}

#[test]
fn padding_and_pointers_come_through() {
    let (targets, words) = (Vec::from_iter(0..1000), [0b1101_1011_u8; 125]);
    let bitmap = Bitmap::from_array(&words);
    let padded: Vec<(u8, u32)> = targets.iter().map(|&index| (index as u8, index)).collect();
    let (pointers, mut kept_padded, mut kept_pointers) = (Vec::from_iter(&targets), [(0, 0); 750], [&0; 750]);
    assert_eq!(bitmap.filter_into(&padded, &mut kept_padded), Ok(750));
    assert_eq!(bitmap.filter_into(&pointers, &mut kept_pointers), Ok(750));
    assert!(bitmap.ones().map(|row| padded[row]).eq(kept_padded));
    assert!(bitmap.ones().map(|row| pointers[row]).eq(kept_pointers));
}

#[test]
fn values_with_no_size_are_only_counted() {
    let bitmap = Bitmap::from_array(&[0b0111_u8; 20]);
    assert_eq!(bitmap.filter_into(&[(); 160], &mut [(); 60]), Ok(60));
    let error = bitmap.filter_into(&[(); 160], &mut [(); 59]).unwrap_err();
    assert_eq!(error.to_string(), "the bitmap has 60 set bits but the output holds 59");
}

#[test]
fn values_of_another_length_are_refused() {
    for len in [7, 9] {
        let mut output = [0_u32; 9];
        let error = Bitmap::from_array(&[0xff_u8]).filter_into(&vec![1; len], &mut output).unwrap_err();
        assert_eq!(
            (error.to_string(), output),
            (format!("cannot filter {len} values by a view of 8 bits"), [0; 9])
        );
    }
}
