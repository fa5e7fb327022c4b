//! The functions keep to the stack that their docs state. One that does not ends the process.

#![cfg(not(target_family = "wasm"))]

#[path = "support/permuted.rs"]
mod permuted;

use std::thread;

use bitrev::internals::permute::tuning::{CACHED_BYTES, FAR_BYTES};
use bitrev::{Bitmap, small_stack};
use permuted::{expected, random_bytes};

fn on_a_thread(kib: usize, work: impl FnOnce() + Send) {
    let builder = thread::Builder::new().stack_size(kib << 10);
    thread::scope(|scope| builder.spawn_scoped(scope, work).unwrap().join()).unwrap();
}

/// Runs the six functions, for elements of each size and at least so many bytes of them.
macro_rules! fits {
    ($run:expr, $functions:tt) => {
        const TILED: usize = 4 * CACHED_BYTES;
        fits!($run, $functions, 1: TILED, 2: TILED, 4: 4096, 4: 32 * TILED, 8: TILED, 12: TILED, 16: TILED, 65: TILED);
        fits!($run, $functions, 4: FAR_BYTES, 32: FAR_BYTES);
        // Elements that would not fit the stack, in lengths for straight-line code, a loop and tiles.
        fits!($run, $functions, 0x10_0000: 2 << 20, 0x8000: 4 << 15, 0x8000: 64 << 15);
    };
    ($run:expr, $functions:tt, $($size:literal: $bytes:expr),+) => {$(fits!(@ $run, $functions, $size, $bytes);)+};
    (@ $run:expr, [$a:path, $b:path, $c:path, $d:path, $e:path, $f:path], $size:literal, $bytes:expr) => {
        let rows = usize::div_ceil($bytes, $size).next_power_of_two();
        let input = random_bytes(rows * $size);
        let (mut results, source) = ([(); 6].map(|()| input.clone()), input.as_chunks::<$size>().0);
        let [a, b, c, d, e, f] = results.each_mut().map(|bytes| bytes.as_chunks_mut::<$size>().0);
        $run(|| {
            $a(a).unwrap();
            $b(source, b).unwrap();
            $c(c.as_flattened_mut(), $size).unwrap();
            $d(&input, d.as_flattened_mut(), $size).unwrap();
            $e(e, rows).unwrap();
            $f(source, f, rows).unwrap();
        });
        let output = expected(&input, $size, rows);
        assert!(results.iter().all(|result| *result == output), "{rows} of {} bytes", $size);
    };
}

#[test]
fn the_usual_functions() {
    use bitrev::*;
    fits!(
        |work| on_a_thread(64, work),
        [permute, permute_into, permute_rows, permute_rows_into, permute_chunks, permute_chunks_into]
    );
}

#[test]
fn digits() {
    for radices in [&[4, 8, 8, 8][..], &[8; 4], &[4, 8, 8, 8, 8, 8]] {
        let len = radices.iter().product::<usize>() as u32;
        let (mut data, undoing) = (Vec::from_iter(0..len), Vec::from_iter(radices.iter().rev().copied()));
        on_a_thread(64, || {
            bitrev::permute_digits(&mut data, radices).unwrap();
            bitrev::permute_digits(&mut data, &undoing).unwrap();
        });
        assert!(data.into_iter().eq(0..len), "{radices:?}");
    }
}

#[test]
fn those_for_a_small_stack() {
    use small_stack::*;
    fits!(
        |work| on_a_thread(16, work),
        [permute, permute_into, permute_rows, permute_rows_into, permute_chunks, permute_chunks_into]
    );
}

#[test]
fn bitmaps_and_ranges() {
    const LEN: usize = 1 << 16;
    // From a few bits to nearly all, so that every method has its turn.
    for rounds in [-9, -6, -5, -3, 0, 1, 9] {
        let mut random = fastrand::Rng::with_seed(1);
        let mut word = || {
            let sparse = (0..=i32::abs(rounds)).fold(u64::MAX, |word, _| word & random.u64(..));
            if rounds > 0 { !sparse } else { sparse }
        };
        let mut words: Vec<u64> = (0..LEN / 64).map(|_| word()).collect();
        let (values, mut output) = (Vec::from_iter(0..LEN as u32), vec![0; LEN]);
        let (large, mut kept) = (vec![[0_u8; 1 << 15]; 3], vec![[0; 1 << 15]; 3]);
        on_a_thread(16, || {
            for len in [60, 500, LEN - 3] {
                let bitmap = Bitmap::new(&words, 3, len).unwrap();
                let count = bitmap.count_ones();
                assert_eq!(bitmap.positions_into(&mut output), Ok(count));
                assert_eq!(
                    bitmap.msb_first().filter_into(&values[..len], &mut output),
                    Ok(bitmap.msb_first().count_ones())
                );
                assert_eq!(bitmap.ones().sum::<usize>() + bitmap.zeros().sum::<usize>(), len * (len - 1) / 2);
                assert_eq!(bitmap.ones().nth(count), None);
                assert_eq!(bitmap.runs().map(|run| run.len()).sum::<usize>(), count);
                bitrev::brev_range(&mut words, 3, len).unwrap();
            }
            assert_eq!(Bitmap::new(&[0b101_u8], 0, 3).unwrap().filter_into(&large, &mut kept), Ok(2));
        });
    }
}

#[cfg(feature = "rayon")]
#[test]
fn the_parallel_twins() {
    use bitrev::*;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(4).stack_size(64 << 10).build().unwrap();
    fits!(
        |work| pool.install(work),
        [
            par_permute,
            par_permute_into,
            par_permute_rows,
            par_permute_rows_into,
            par_permute_chunks,
            par_permute_chunks_into
        ]
    );
}
