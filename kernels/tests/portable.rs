//! Each method of the portable level, on inputs small enough for Miri.

use bitrev::internals::Level;
use bitrev::internals::permute::tiled;
use bitrev_conformance::inputs::Random;
use bitrev_conformance::{Int, bulk, for_each_int};

fn generic() -> Level {
    Level::all().last().and_then(|(_, level)| level).unwrap()
}

#[test]
fn bitmaps_ranges_and_uninitialised_destinations() {
    fn check<W: Int>() {
        let mut random = Random::new(1);
        let words: Vec<W> = (0..12.max(32 / size_of::<W>())).map(|_| random.int()).collect();
        let (viewed, mut scratch, mut positions) =
            (&words[..32 / size_of::<W>()], words.clone(), [0_u32; 256]);
        for (offset, len) in [(3, 9), (120, 136)] {
            bulk::lsb_first(viewed, offset, len, &mut positions).unwrap();
            bulk::msb_first(viewed, offset, len, &mut positions).unwrap();
            bulk::range(viewed, offset, len, &mut scratch[..viewed.len()]).unwrap();
        }
        bulk::destinations(&words[..12], 3, &mut scratch[..12]).unwrap();
    }
    for_each_int!(W in [u8, u128] => check::<W>());
}

/// Miri would object to padding that is read as a number, and to a pointer that has been through one.
fn check_tiles<T: Copy>(bits: u32, element: impl Fn(usize) -> T, index_of: impl Fn(&T) -> usize) {
    let source: Vec<T> = (0..1 << bits).map(element).collect();
    let (mut in_place, mut copied) = (source.clone(), source.clone());
    // SAFETY: all have `2^bits` elements.
    unsafe {
        tiled::in_place(generic, &mut in_place, bits);
        tiled::into(generic, &source, &mut copied, bits);
    }
    for index in (0..source.len()).step_by(7) {
        let origin = index.reverse_bits() >> (usize::BITS - bits);
        assert_eq!([index_of(&in_place[index]), index_of(&copied[index])], [origin; 2], "2^{bits} elements");
    }
}

#[test]
fn tiles_keep_padding_and_pointers() {
    let targets: Vec<usize> = (0..1 << 11).collect();
    // Straight-line, cached, and through the buffer or by large tiles.
    for bits in [3, 7, 11] {
        check_tiles(bits, |index| (1_u8, &targets[index], 2_u64), |element| *element.1);
    }
    check_tiles(10, |index| (1_u8, [&targets[index]; 4]), |element| *element.1[3]);
    check_tiles(8, |index| (1_u8, index as u16), |element| element.1.into());
    check_tiles(6, |index| [index as u8; 3], |element| element[2].into());
}

/// Miri stops at `asm!`, so it passes only if they find the portable code by themselves.
#[test]
fn the_public_functions() {
    let source: Vec<u32> = (0..256).collect();
    let mut data = source.clone();
    bitrev::permute(&mut data).unwrap();
    bitrev::brev_each(&mut data);
    assert!(data.iter().zip(&source).all(|(&moved, &index)| moved == index << 24));

    let (bitmap, mut kept) = (bitrev::Bitmap::from_array(&[0x77_u8; 32]), [0; 192]);
    assert_eq!(bitmap.filter_into(&source, &mut kept), Ok(192));
    assert!(bitmap.ones().eq(kept.map(|value| value as usize)));
}
