//! `Bitmap` over words narrower and wider than a register.

#![no_std]
#![no_main]

use core::hint::black_box;

use bitrev::{Bitmap, Error, Position};
use bitrev_conformance::inputs::Random;
use bitrev_conformance::{Int, Outcome, compare, oracle};
use bitrev_firmware::suite;
use bitrev_firmware::suite::{accepted, all_hold, same};

const BITMAP_BITS: usize = 384;

fn bitmaps<W: Int, P: Position + Int>() -> Outcome {
    let mut random = Random::new(2);
    let mut buffer = [W::default(); BITMAP_BITS / 8];
    let words = &mut buffer[..BITMAP_BITS / W::BITS as usize];
    let mut cases = 0;
    for density in 0..4 {
        words.fill_with(|| match density {
            0 => W::default(),
            1 => W::from_bits(1 << (u32::from(random.int::<u8>()) % W::BITS)),
            2 => random.int(),
            _ => W::from_bits(u128::MAX),
        });
        for (offset, len) in [(0, 0), (0, 384), (384, 0), (1, 7), (7, 10), (16, 16), (31, 66), (129, 255)] {
            cases += bitmap::<W, P>(black_box(words), black_box(offset), black_box(len))?;
        }
    }
    Ok(cases)
}

fn bitmap<W: Int, P: Position + Int>(words: &[W], offset: usize, len: usize) -> Outcome {
    let mut buffer = [0; BITMAP_BITS];
    let count =
        buffer.iter_mut().zip(oracle::positions(words, offset, len)).map(|(to, one)| *to = one).count();
    let ones = || buffer[..count].iter().copied();
    let view = accepted(Bitmap::new(words, offset, len));

    compare(len, Some(count), Some(view.count_ones()))?;
    for from in (0..len).step_by(13).chain([len, usize::MAX]) {
        compare(from, ones().find(|&one| one >= from), view.next_one(from))?;
    }
    let mut output = [P::default(); BITMAP_BITS];
    let written = accepted(view.positions_into(&mut output[..count]));
    let edges = |index: usize| {
        let starts = index == 0 || buffer[index - 1] + 1 != buffer[index];
        let ends = index + 1 == count || buffer[index] + 1 != buffer[index + 1];
        starts.then_some(buffer[index]).into_iter().chain(ends.then_some(buffer[index] + 1))
    };
    Ok(same(&mut ones(), &mut view.ones())?
        + same(&mut ones(), &mut output[..written].iter().map(|position| position.to_bits() as usize))?
        + same(&mut (0..count).flat_map(edges), &mut view.runs().flat_map(|run| [run.start, run.end]))?)
}

suite! {
    #[defmt_test::tests]
    fn views() {
        suite::all(&[bitmaps::<u8, u16>, bitmaps::<u16, usize>, bitmaps::<i32, u32>, bitmaps::<u128, u64>])
    }
    fn bad_shapes() {
        let words = black_box([0xff_u8; 6]);
        let view = accepted(Bitmap::new(&words, 1, 5));
        defmt::println!("{}", view);
        defmt::println!("{}", view.ones());
        defmt::println!("{}", view.runs());
        all_hold(&[
            matches!(Bitmap::new(&words, 1, 48), Err(Error::ViewOutOfBounds { available: 48, .. })),
            matches!(Bitmap::new(&words, usize::MAX, 2), Err(Error::ViewOutOfBounds { available: 48, .. })),
            matches!(view.positions_into(&mut [0_u16; 4]), Err(Error::OutputTooShort { needed: 5, .. })),
        ])
    }
}
