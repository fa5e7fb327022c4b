//! Seeded inputs.

use fastrand::Rng;
use rayon::prelude::*;

const PIECE_BYTES: usize = 1 << 20;

fn seeded(len: usize, fill: impl Fn(&mut Rng, &mut [u8]) + Sync) -> Vec<u8> {
    let mut bytes = vec![0; len];
    let pieces = bytes.par_chunks_mut(PIECE_BYTES).enumerate();
    pieces.for_each(|(index, piece)| fill(&mut Rng::with_seed((len + index) as u64).fork(), piece));
    bytes
}

pub fn random(len: usize) -> Vec<u8> {
    seeded(len, Rng::fill)
}

/// Elements in which every count of trailing zeros is as likely.
pub fn with_trailing_zeros(len: usize, element_bytes: usize) -> Vec<u8> {
    seeded(len, |random, piece| {
        for element in piece.chunks_mut(element_bytes) {
            let value = (random.u128(..) | 1).unbounded_shl(random.u32(..=8 * element_bytes as u32));
            element.copy_from_slice(&value.to_le_bytes()[..element.len()]);
        }
    })
}

/// Each bit is set with that chance, rounded down to 16 binary places.
pub fn with_density(len: usize, percent: f64) -> Vec<u8> {
    let chance = (percent / 100.0 * 65_536.0) as u32;
    seeded(len, |random, piece| {
        for word in piece.chunks_mut(8) {
            // From the last place up: a 1 takes the chance half-way to 1, and a 0 half-way to 0.
            let step = |bits, place| {
                if chance >> place & 1 == 1 { bits | random.u64(..) } else { bits & random.u64(..) }
            };
            let bits = if percent < 100.0 { (0..16_u32).fold(0, step) } else { u64::MAX };
            word.copy_from_slice(&bits.to_le_bytes()[..word.len()]);
        }
    })
}
