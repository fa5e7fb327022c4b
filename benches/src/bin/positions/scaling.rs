//! Time relative to `memcpy` as a bitmap outgrows every cache.

use std::hint::black_box;

use bitrev::Bitmap;
use bitrev::internals::bitmap::{self, Path};
use bitrev_benches::{Race, SCALING_MIB, print_scaling};

use crate::inputs::Density;

const NAMES: [&str; 4] = ["count_ones", "positions_into 0.1%", "positions_into 50%", "next_one, none set"];

/// The size is that of the larger buffer: the output at 50%, and otherwise the bitmap.
pub fn run(path: Path) {
    let (sparse, dense) = (Density::Uniform(0.1).sample(), Density::Uniform(50.0).sample());
    let by_size = SCALING_MIB.map(|mib| {
        let len = (mib << 20) / 8;
        let sparse = sparse.words.repeat(len / sparse.words.len());
        let dense: Vec<u64> = dense.words.iter().copied().cycle().take(len / 32).collect();
        let zeros: Vec<u64> = (0..len).map(|_| black_box(0)).collect();
        let [sparse_view, dense_view, zeros_view] =
            [&sparse, &dense, &zeros].map(|words| Bitmap::new(words, 0, 64 * words.len()).unwrap());
        let mut output = vec![1_u64; len.max(dense_view.count_ones())];
        let race = Race::run(
            5,
            &mut output,
            &mut [
                &mut |_| _ = black_box(bitmap::count_ones(path, black_box(sparse_view))),
                &mut |output| _ = bitmap::positions_into(path, sparse_view, output).unwrap(),
                &mut |output| _ = bitmap::positions_into(path, dense_view, output).unwrap(),
                &mut |_| _ = black_box(black_box(zeros_view).next_one(0)),
                &mut |output| output[..len].copy_from_slice(&sparse),
            ],
        );
        (0..NAMES.len()).map(|job| race.speedup(NAMES.len(), job)).collect()
    });
    print_scaling(NAMES, &by_size);
}
