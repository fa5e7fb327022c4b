//! The permutation against its definition.

mod api;
mod elements;
#[cfg(feature = "rayon")]
mod parallel;
mod paths;
mod stack;
#[path = "../support/mod.rs"]
mod support;

use bitrev::internals::Level;
use bitrev::internals::permute::{tiled, unbuffered};
use bitrev_conformance::oracle::permuted_index;

/// Tiles on a level, or with `None` the way of microcontrollers and GPU threads.
type Path = Option<Level>;

fn paths() -> impl Iterator<Item = Path> {
    support::paths().into_iter().map(Some).chain([None])
}

/// Calls the function of that name on a path.
macro_rules! on_path {
    ($path:expr, $function:ident($($argument:expr),+)) => {
        match $path {
            Some(level) => $crate::tiled::$function(|| level, $($argument),+),
            None => $crate::unbuffered::$function($($argument),+),
        }
    };
}
use on_path;

/// `data` with each run of `rows` rows of `width` elements permuted, by the definition.
fn expected<T: Clone>(data: &[T], width: usize, rows: usize) -> Vec<T> {
    // The oracle is slow, so it reverses an index's low bits and its high bits once for each value.
    let low = rows.clamp(1, 1 << 10);
    let high = rows / low;
    let [lows, highs] =
        [low, high].map(|len| Vec::from_iter((0..len).map(|index| permuted_index(index, len))));
    let mut result = data.to_vec();
    for (index, row) in data.chunks(width).enumerate() {
        let target = index / rows * rows + lows[index % low] * high + highs[index % rows / low];
        result[target * width..][..width].clone_from_slice(row);
    }
    result
}

/// Seeded by the length, so that a failure repeats.
fn random_bytes(len: usize) -> Vec<u8> {
    let mut bytes = vec![0; len];
    fastrand::Rng::with_seed(len as u64).fill(&mut bytes);
    bytes
}
