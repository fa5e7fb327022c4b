//! The permutation against its definition.

mod api;
mod elements;
#[path = "../support/guarded.rs"]
mod guarded;
#[cfg(feature = "rayon")]
mod parallel;
mod paths;

use std::io::{Write, stderr};
use std::sync::Once;

use bitrev::internals::permute::Path;
use bitrev_conformance::oracle::permuted_index;

/// The paths that this processor has. The first call names those that it lacks.
#[expect(clippy::explicit_write, reason = "the test harness would swallow `eprintln!`")]
fn paths() -> impl Iterator<Item = Path> {
    static REPORT: Once = Once::new();
    REPORT.call_once(|| {
        let lacking: Vec<_> =
            Path::all().iter().filter(|(_, path)| path.is_none()).map(|path| path.0).collect();
        writeln!(stderr(), "note: permutation paths that this processor lacks, not tested: {lacking:?}")
            .unwrap();
    });
    Path::all().into_iter().filter_map(|(_, path)| path)
}

/// `data` with each run of `rows` rows of `width` elements permuted, by the definition.
fn expected<T: Clone>(data: &[T], width: usize, rows: usize) -> Vec<T> {
    let mut result = data.to_vec();
    for (index, row) in data.chunks(width).enumerate() {
        let target = index / rows * rows + permuted_index(index % rows, rows);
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
