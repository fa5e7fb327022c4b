//! Time relative to `memcpy` as a bitmap outgrows every cache.

use std::hint::black_box;

use bitrev::Bitmap;
use bitrev::internals::Level;
use bitrev::internals::bitmap;
use bitrev_benches::{Race, SCALING_BYTES, print_scaling};

use crate::contenders::positions_on;
use crate::inputs::Density;

/// Does a job on a bitmap, with room for its positions.
type Job = fn(Level, Bitmap<u64>, &mut [u64]);

/// The size is that of the larger buffer: the output at 50%, and otherwise the bitmap.
pub fn run(path: Level) {
    const WORDS: usize = SCALING_BYTES / 8;
    let tiled = |percentage, len| -> Vec<u64> {
        Density::Uniform(percentage).sample().words.into_iter().cycle().take(len).collect()
    };
    let (empty, sparse, dense) = (tiled(0.0, WORDS), tiled(0.1, WORDS), tiled(50.0, WORDS / 32));
    // Half the bits are set only on average.
    let mut output = vec![1_u64; WORDS + WORDS / 100];

    let positions_into: Job = |path, bitmap, output| _ = positions_on(Some(path), bitmap, output);
    let jobs: [(&str, &[u64], Job); 4] = [
        ("count_ones", &sparse, |path, bitmap, _| _ = black_box(bitmap::count_ones(|| path, bitmap))),
        ("positions_into 0.1%", &sparse, positions_into),
        ("positions_into 50%", &dense, positions_into),
        ("next_one, none set", &empty, |_, bitmap, _| assert_eq!(bitmap.next_one(0), None)),
    ];
    print_scaling(jobs.map(|(name, ..)| name), |job, bytes| {
        let (_, words, job) = jobs[job];
        let bitmap = Bitmap::new(words, 0, 64 * words.len() / (SCALING_BYTES / bytes)).unwrap();
        let mut own = |output: &mut Vec<u64>| job(path, black_box(bitmap), output);
        let mut memcpy = |output: &mut Vec<u64>| output[..bytes / 8].copy_from_slice(&sparse[..bytes / 8]);
        Race::run(15, &mut output, &mut [&mut own, &mut memcpy]).speedup(1, 0)
    });
}
