//! When the `par_` twins hand work to rayon's threads. The one test has the global pool to itself.

#![cfg(feature = "rayon")]

use std::sync::Barrier;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::thread;

use bitrev::Error;

type Twin = fn(&mut [u32]) -> Result<(), Error>;

/// Whether the pool's only thread finds work while this thread calls `twin` on so many bytes.
fn uses_the_pool(twin: Twin, bytes: usize) -> bool {
    let mut data = vec![0; bytes / size_of::<u32>()];
    let (watching, returned, mut worked) = (Barrier::new(2), AtomicBool::new(false), false);
    let outcome = rayon::in_place_scope(|scope| {
        scope.spawn(|_| {
            watching.wait();
            while !returned.load(SeqCst) {
                worked |= rayon::yield_now() == Some(rayon::Yield::Executed);
                thread::yield_now();
            }
        });
        watching.wait();
        // The scope would wait for ever if a panic skipped the store.
        let outcome = thread::scope(|caller| caller.spawn(|| twin(&mut data)).join());
        returned.store(true, SeqCst);
        outcome
    });
    outcome.unwrap().unwrap();
    worked
}

#[test]
fn only_data_of_the_documented_size_leaves_the_calling_thread() {
    // None of these has anything to share, so the pool is still there to be built.
    let (small, large) = (&mut [1_u8, 2, 3, 4], &mut vec![0_u8; 4 << 20][..]);
    bitrev::par_brev_each(small);
    bitrev::par_ctz_each_into(&[0; 4], small).unwrap();
    bitrev::par_permute(small).unwrap();
    bitrev::par_permute_rows(large, 2 << 20).unwrap();
    bitrev::par_permute_chunks(large, 2).unwrap();
    bitrev::par_permute(&mut large[1..]).unwrap_err();
    bitrev::par_permute_into(large, small).unwrap_err();
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global().unwrap();
    let (permutations, element_wise) = ([256 << 10, 512 << 10], [1 << 20, (1 << 20) + 4]);
    let twins: [(&str, Twin, [usize; 2]); 8] = [
        ("permute", bitrev::par_permute, permutations),
        ("permute_into", |data| bitrev::par_permute_into(&vec![1; data.len()], data), permutations),
        ("permute_rows", |data| bitrev::par_permute_rows(data, 4), permutations),
        ("permute_chunks", |data| bitrev::par_permute_chunks(data, 64), permutations),
        ("rows_into", |data| bitrev::par_permute_rows_into(&vec![1; data.len()], data, 4), permutations),
        ("chunks_into", |data| bitrev::par_permute_chunks_into(&vec![1; data.len()], data, 64), permutations),
        (
            "brev_each",
            |data| {
                bitrev::par_brev_each(data);
                Ok(())
            },
            element_wise,
        ),
        ("ctz_each_into", |data| bitrev::par_ctz_each_into(&vec![1; data.len()], data), element_wise),
    ];
    for (name, twin, sizes) in twins {
        assert_eq!(sizes.map(|bytes| uses_the_pool(twin, bytes)), [false, true], "{name} on {sizes:?} bytes");
    }
}
