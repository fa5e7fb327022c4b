//! The public functions: results, and the arguments that they refuse.

use std::mem::MaybeUninit;

use bitrev::internals::permute::tuning::FAR_BYTES;
use bitrev::{
    Error, permute, permute_array, permute_chunks, permute_chunks_into, permute_into, permute_rows,
    permute_rows_into, swap_pairs, uninit,
};
use bitrev_conformance::oracle::permuted_index;

use crate::{expected, random_bytes};

fn check_short_lengths<const SIZE: usize>() {
    for len in (0..=10).map(|bits| 1 << bits) {
        let batch = random_bytes(3 * len * SIZE).as_chunks::<SIZE>().0.to_vec();
        let (input, output) = (&batch[..len], expected(&batch, 1, len));

        let mut data = input.to_vec();
        permute(&mut data).unwrap();
        assert_eq!(data, output[..len], "permute, {len} of {SIZE} bytes");

        data.fill([0; SIZE]);
        permute_into(input, &mut data).unwrap();
        assert_eq!(data, output[..len], "permute_into, {len} of {SIZE} bytes");

        let mut data = batch.clone();
        permute_chunks(&mut data, len).unwrap();
        assert_eq!(data, output, "permute_chunks, {len} of {SIZE} bytes");

        let mut data = batch.clone();
        permute_rows(&mut data, 3).unwrap();
        assert_eq!(data, expected(&batch, 3, len), "permute_rows, {len} of {SIZE} bytes");

        let fresh = || vec![MaybeUninit::uninit(); batch.len()];
        assert_eq!(
            uninit::permute_rows_into(&batch, &mut fresh(), 3).unwrap(),
            data,
            "{len} of {SIZE} bytes"
        );
        assert_eq!(
            uninit::permute_chunks_into(&batch, &mut fresh(), len).unwrap(),
            output,
            "{len} of {SIZE} bytes"
        );
        assert_eq!(
            uninit::permute_into(input, &mut fresh()[..len]).unwrap(),
            &output[..len],
            "{len} of {SIZE} bytes"
        );
    }
}

#[test]
fn short_lengths() {
    check_short_lengths::<1>();
    check_short_lengths::<4>();
    check_short_lengths::<12>();
    check_short_lengths::<32>();
    check_short_lengths::<65>();
}

#[test]
fn batches_large_enough_to_prefetch() {
    for chunk_len in [4, 64, 512, 1024] {
        let input = random_bytes((FAR_BYTES + 1).next_multiple_of(12 * 1024));
        let mut data = input.clone();
        permute_chunks(data.as_chunks_mut::<12>().0, chunk_len).unwrap();
        assert!(data == expected(&input, 12, chunk_len), "chunks of {chunk_len}");
        let mut restored = vec![[0; 12]; input.len() / 12];
        permute_chunks_into(data.as_chunks().0, &mut restored, chunk_len).unwrap();
        assert!(restored.as_flattened() == input, "chunks of {chunk_len}, into");
    }
}

#[test]
fn arrays() {
    fn check<T: Clone + PartialEq + std::fmt::Debug, const N: usize>(element: fn(usize) -> T) {
        let mut data: [T; N] = std::array::from_fn(element);
        permute_array(&mut data);
        let order = expected(&(0..N).collect::<Vec<_>>(), 1, N);
        assert_eq!(data[..], order.into_iter().map(element).collect::<Vec<_>>());
    }
    // On both sides of the length and of the size up to which there is no loop.
    macro_rules! lengths {
        ($($len:literal)+) => {$(
            check::<_, $len>(|index| index as u8);
            check::<_, $len>(|index| index as u32);
            check::<_, $len>(|index| [index as u64; 4]);
            check::<_, $len>(|index| index.to_string());
        )+};
    }
    lengths!(0 1 2 4 8 16 32 64 128 256);
}

#[test]
fn empty_data_is_fine() {
    assert_eq!(permute::<u32>(&mut []), Ok(()));
    assert_eq!(permute_into::<u32>(&[], &mut []), Ok(()));
    assert_eq!(permute_rows_into::<u32>(&[], &mut [], usize::MAX), Ok(()));
    assert_eq!(permute_chunks_into::<u32>(&[], &mut [], 1 << (usize::BITS - 1)), Ok(()));
    assert_eq!(permute_rows::<u32>(&mut [], usize::MAX), Ok(()));
    assert_eq!(permute_chunks::<u32>(&mut [], 1 << (usize::BITS - 1)), Ok(()));
}

#[test]
fn pairs_are_the_definition_in_order() {
    for len in (0..=12).map(|bits| 1 << bits).chain([0]) {
        let wanted: Vec<_> = (0..len).map(|i| (i, permuted_index(i, len))).filter(|(i, j)| i < j).collect();
        let mut pairs = swap_pairs(len).unwrap();
        for (done, &pair) in wanted.iter().enumerate() {
            assert_eq!(pairs.len(), wanted.len() - done);
            assert_eq!(pairs.next(), Some(pair));
        }
        assert_eq!((pairs.len(), pairs.next(), pairs.next()), (0, None, None));
    }
}

#[test]
fn pairs_of_the_greatest_length() {
    let len = 1 << (usize::BITS - 1);
    assert!(swap_pairs(len).unwrap().take(2).eq([(1, len / 2), (2, len / 4)]));
}

/// Checks that `call` refuses `len` elements with this message, and leaves them alone.
#[track_caller]
pub fn check_refusal(len: u32, message: &str, call: impl FnOnce(&mut [u32]) -> Result<(), Error>) {
    let mut data: Vec<u32> = (0..len).collect();
    assert_eq!(call(&mut data).unwrap_err().to_string(), message);
    assert!(data.into_iter().eq(0..len), "the data changed");
}

#[test]
fn bad_shapes_are_refused_with_their_numbers() {
    let six = "cannot permute 6 items: not a power of two";
    check_refusal(6, six, permute);
    check_refusal(6, six, |data| permute_into(&[9; 6], data));
    check_refusal(12, six, |data| permute_rows(data, 2));
    check_refusal(12, six, |data| permute_chunks(data, 6));
    check_refusal(12, six, |data| permute_rows_into(&[9; 12], data, 2));
    check_refusal(12, six, |data| permute_chunks_into(&[9; 12], data, 6));
    for function in [permute_rows_into, permute_chunks_into] {
        check_refusal(8, "the source has 4 elements but the destination has 8", |data| {
            function(&[9; 4], data, 4)
        });
    }
    check_refusal(0, six, |_| swap_pairs(6).map(drop));
    check_refusal(0, six, |_| permute(&mut [(); 6]));

    check_refusal(8, "the source has 4 elements but the destination has 8", |data| {
        permute_into(&[9; 4], data)
    });
    check_refusal(4, "the source has 8 elements but the destination has 4", |data| {
        permute_into(&[9; 8], data)
    });

    for (len, part) in [(8, 0), (0, 0), (8, 16), (18, 4)] {
        check_refusal(len, &format!("cannot split {len} elements into rows of {part}"), |data| {
            permute_rows(data, part)
        });
        check_refusal(len, &format!("cannot split {len} elements into chunks of {part}"), |data| {
            permute_chunks(data, part)
        });
    }
}
