//! Inputs and expected results for the permutation.

use bitrev_conformance::oracle::permuted_index;

/// `data` with each run of `rows` rows of `width` elements permuted, by the definition.
pub fn expected<T: Clone>(data: &[T], width: usize, rows: usize) -> Vec<T> {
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
pub fn random_bytes(len: usize) -> Vec<u8> {
    let mut bytes = vec![0; len];
    fastrand::Rng::with_seed(len as u64).fill(&mut bytes);
    bytes
}
