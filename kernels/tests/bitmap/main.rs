//! `Bitmap` against the oracle, on every path.

mod api;
mod compare;
mod filter;
#[path = "../support/mod.rs"]
mod support;
mod views;
mod zero_run;

use bitrev_conformance::Int;
use fastrand::Rng;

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
