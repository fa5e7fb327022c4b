//! The element-wise functions against the oracle, on every path.

mod support;

use std::mem::MaybeUninit;

use bitrev::Error;
use bitrev::internals::Level;
use bitrev::internals::each::{self, Brev, Ctz, Op, STREAM_BYTES};
use bitrev_conformance::inputs::{self, Random};
use bitrev_conformance::{Int, for_each_int, oracle};
use fastrand::Rng;
use support::{Edge, Guarded, paths};

/// The widest vector, which is also the number of distinct alignments.
const VECTOR_BYTES: usize = 64;

/// Inputs beside the oracle's results.
struct Cases<T> {
    inputs: Vec<T>,
    expected: Vec<T>,
}

impl<T: Int> Cases<T> {
    fn new<O: Op>(inputs: Vec<T>) -> Self {
        let oracle = if O::REVERSES { oracle::brev } else { oracle::ctz_lane };
        Self { expected: inputs.iter().map(|&x| oracle(x)).collect(), inputs }
    }

    /// Values with every count of trailing zeros. They repeat after a prime number, so that long buffers cost the
    /// oracle nothing and yet a misplaced vector shows.
    fn random<O: Op>(len: usize) -> Self {
        const PERIOD: usize = 1021;
        let (mut counts, mut values) = (Rng::with_seed(1), Random::new(1));
        let period = Self::new::<O>(
            (0..PERIOD).map(|_| values.with_trailing_zeros(counts.u32(0..=T::BITS))).collect(),
        );
        let repeat = |values: Vec<T>| {
            let mut repeated = values.repeat(len.div_ceil(PERIOD));
            repeated.truncate(len);
            repeated
        };
        Self { inputs: repeat(period.inputs), expected: repeat(period.expected) }
    }

    #[track_caller]
    fn assert_results(&self, results: &[T], context: impl std::fmt::Debug) {
        if results != self.expected {
            let index =
                results.iter().zip(&self.expected).position(|(result, expected)| result != expected).unwrap();
            let (input, result, expected) = (self.inputs[index], results[index], self.expected[index]);
            panic!("{context:?}: {} {index}, {input:x?}, gave {result:x?} instead of {expected:x?}", T::NAME);
        }
    }
}

fn filler<T: Int>(len: usize) -> Vec<T> {
    vec![T::from_bits(u128::MAX / 3); len]
}

/// Checks a function and its `_into` form.
fn check_pair<T: Int>(
    cases: &Cases<T>,
    in_place: impl Fn(&mut [T]),
    into: impl Fn(&[T], &mut [T]) -> Result<(), Error>,
    name: impl std::fmt::Debug,
) {
    let mut results = filler(cases.inputs.len());
    into(&cases.inputs, &mut results).unwrap();
    cases.assert_results(&results, (&name, "into"));
    results.copy_from_slice(&cases.inputs);
    in_place(&mut results);
    cases.assert_results(&results, (&name, "in place"));
}

#[test]
fn every_value_on_every_path() {
    fn check<O: Op, T: Int>() {
        let cases = Cases::<T>::new::<O>(inputs::all().collect());
        for path in paths() {
            let into = |source: &[T], destination: &mut [T]| each::into::<O, T>(path, source, destination);
            check_pair(&cases, |data| each::in_place::<O, T>(path, data), into, path);
        }
    }
    for_each_int!(T => (check::<Brev, T>(), check::<Ctz, T>()));
}

#[test]
fn every_length_stays_between_unmapped_pages() {
    fn check<O: Op, T: Int>(path: Level) {
        // A head, two steps of the unrolled loop and a tail.
        const BYTES: usize = 10 * VECTOR_BYTES;
        let cases = Cases::<T>::random::<O>(BYTES / size_of::<T>());
        let (mut sources, mut destinations) = (Guarded::new(BYTES), Guarded::new(BYTES));
        for len in 0..=cases.inputs.len() {
            let (inputs, expected) = (&cases.inputs[..len], &cases.expected[..len]);
            for source_edge in Edge::BOTH {
                let source = sources.place(source_edge, inputs);
                for edge in Edge::BOTH {
                    let destination = destinations.place(edge, &filler(len));
                    each::into::<O, T>(path, source, destination).unwrap();
                    assert_eq!(destination, expected, "{path:?}, {len} {} into {edge:?}", T::NAME);
                }
                each::in_place::<O, T>(path, source);
                assert_eq!(source, expected, "{path:?}, {len} {} at {source_edge:?}", T::NAME);
            }
        }
    }
    for path in paths() {
        for_each_int!(T in [u8, u16, u32, u64, u128] => (check::<Brev, T>(path), check::<Ctz, T>(path)));
    }
}

#[test]
fn any_alignment_leaves_the_neighbours_alone() {
    fn check<O: Op, T: Int>(path: Level) {
        let lanes = VECTOR_BYTES / size_of::<T>();
        let cases = Cases::<T>::random::<O>(12 * lanes);
        let mut random = Rng::with_seed(2);
        for _ in 0..200 {
            let (from, to, len) = (random.usize(..lanes), random.usize(..lanes), random.usize(..10 * lanes));
            let context = format!("{path:?}, {len} {} from {from} to {to}", T::NAME);
            let (mut results, mut expected) = (filler(12 * lanes), filler(12 * lanes));
            expected[to..][..len].copy_from_slice(&cases.expected[from..][..len]);
            each::into::<O, T>(path, &cases.inputs[from..][..len], &mut results[to..][..len]).unwrap();
            assert_eq!(results, expected, "{context}");
            results[to..][..len].copy_from_slice(&cases.inputs[from..][..len]);
            each::in_place::<O, T>(path, &mut results[to..][..len]);
            assert_eq!(results, expected, "{context}, in place");
        }
    }
    for path in paths() {
        for_each_int!(T in [u8, u16, u32, u64, u128] => (check::<Brev, T>(path), check::<Ctz, T>(path)));
    }
}

#[test]
fn streamed_destinations() {
    let bytes = STREAM_BYTES as usize + 7 * VECTOR_BYTES + 8;
    let cases = Cases::<u64>::random::<Brev>(bytes / 8);
    let (mut sources, mut destinations) = (Guarded::new(bytes), Guarded::new(bytes));
    let (source, blank) = (sources.place(Edge::End, &cases.inputs), vec![0; bytes / 8]);
    for path in paths() {
        for edge in Edge::BOTH {
            let destination = destinations.place(edge, &blank);
            each::into::<Brev, u64>(path, source, destination).unwrap();
            cases.assert_results(destination, (path, edge));
        }
    }
}

#[test]
fn the_public_functions_apply_their_own_operation() {
    for_each_int!(T => {
        check_pair(&Cases::<T>::random::<Brev>(333), bitrev::brev_each, bitrev::brev_each_into, "brev");
        check_pair(&Cases::<T>::random::<Ctz>(333), bitrev::ctz_each, bitrev::ctz_each_into, "ctz");
        let (reversed, counted, fresh) = (Cases::<T>::random::<Brev>(333), Cases::<T>::random::<Ctz>(333), &mut [MaybeUninit::uninit(); 333]);
        reversed.assert_results(bitrev::uninit::brev_each_into(&reversed.inputs, fresh).unwrap(), "uninit");
        counted.assert_results(bitrev::uninit::ctz_each_into(&counted.inputs, fresh).unwrap(), "uninit");
    });
}

#[test]
fn unequal_lengths_are_refused_and_nothing_is_written() {
    let functions = [
        bitrev::brev_each_into::<u32>,
        bitrev::ctz_each_into,
        #[cfg(feature = "rayon")]
        bitrev::par_brev_each_into,
        #[cfg(feature = "rayon")]
        bitrev::par_ctz_each_into,
    ];
    for function in functions {
        for lens @ (source_len, destination_len) in [(0, 1), (100, 99), (99, 100)] {
            let mut destination = filler(destination_len);
            let error = function(&vec![2; source_len], &mut destination).unwrap_err();
            assert!(
                matches!(error, Error::LengthMismatch { source_len, destination_len, .. }
                    if (source_len, destination_len) == lens),
                "{error}"
            );
            assert_eq!(destination, filler::<u32>(destination_len));
        }
    }
}

#[cfg(feature = "rayon")]
#[test]
fn parallel_twins() {
    fn check<T: Int>(bytes: usize) {
        let len = bytes / size_of::<T>();
        check_pair(
            &Cases::<T>::random::<Brev>(len),
            bitrev::par_brev_each,
            bitrev::par_brev_each_into,
            "brev",
        );
        check_pair(&Cases::<T>::random::<Ctz>(len), bitrev::par_ctz_each, bitrev::par_ctz_each_into, "ctz");
    }
    for bytes in [0, 48, 2 * each::TASK_BYTES + 16] {
        for_each_int!(T in [u8, i32, u128] => check::<T>(bytes));
    }
    // Streamed, with a last task too short for a vector.
    check::<u64>(STREAM_BYTES as usize + 8);
}

#[test]
fn short_slices_across_two_pages() {
    let cases = Cases::<u16>::random::<Brev>(70);
    let mut memory = Guarded::new(2 * 4096);
    for (path, len) in paths().into_iter().flat_map(|path| (0..=70).map(move |len| (path, len))) {
        let data = &mut memory.place(Edge::Start, &filler::<u16>(4096))[2048 - len / 2..][..len];
        data.copy_from_slice(&cases.inputs[..len]);
        each::in_place::<Brev, u16>(path, data);
        assert_eq!(data, &cases.expected[..len], "{path:?}");
    }
}
