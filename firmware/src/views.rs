//! The bitmaps that the tests look at.

use core::hint::black_box;

use bitrev_conformance::inputs::Random;
use bitrev_conformance::{Int, Outcome};

const BITS: usize = 384;

/// Calls `check` with words, an offset and a length, and room for as many elements as the words have bits.
pub fn for_each_view<W: Int, P: Int>(check: fn(&[W], usize, usize, &mut [P]) -> Outcome) -> Outcome {
    let (mut random, mut buffer, mut room) = (Random::new(2), [W::default(); BITS / 8], [P::default(); BITS]);
    let words = &mut buffer[..BITS / W::BITS as usize];
    let mut cases = 0;
    for density in 0..4 {
        words.fill_with(|| match density {
            0 => W::default(),
            1 => W::from_bits(1 << (u32::from(random.int::<u8>()) % W::BITS)),
            2 => random.int(),
            _ => W::from_bits(u128::MAX),
        });
        for (offset, len) in [(0, 0), (0, 384), (384, 0), (1, 7), (7, 10), (16, 16), (31, 66), (129, 255)] {
            cases += black_box(check)(words, offset, len, &mut room)?;
        }
    }
    Ok(cases)
}
