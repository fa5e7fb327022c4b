//! The `par_` twins, on both sides of the size at which they use threads.

use bitrev::internals::permute::tuning::FAR_BYTES;
use bitrev::{
    par_permute, par_permute_chunks, par_permute_chunks_into, par_permute_into, par_permute_rows,
    par_permute_rows_into,
};

use crate::api::check_refusal;
use crate::paths::FAR_SHAPES;
use crate::support::{Edge, Guarded};
use crate::{expected, random_bytes};

fn check<const SIZE: usize>(len: usize) {
    let input = random_bytes(len * SIZE);
    let output = expected(&input, SIZE, len);

    let mut data = input.clone();
    par_permute(data.as_chunks_mut::<SIZE>().0).unwrap();
    assert!(data == output, "par_permute, {len} of {SIZE} bytes");

    data.fill(0);
    par_permute_into(input.as_chunks::<SIZE>().0, data.as_chunks_mut().0).unwrap();
    assert!(data == output, "par_permute_into, {len} of {SIZE} bytes");

    par_permute_rows(&mut data, SIZE).unwrap();
    assert!(data == input, "par_permute_rows, {len} of {SIZE} bytes");

    data.fill(0);
    par_permute_rows_into(&input, &mut data, SIZE).unwrap();
    assert!(data == output, "par_permute_rows_into, {len} of {SIZE} bytes");
}

#[test]
fn results_are_the_definition() {
    for len in [0, 1, 1 << 16, 1 << 17, 1 << 19] {
        check::<4>(len);
    }
    check::<48>(1 << 15);
    check::<65>(1 << 15);
    // More tasks than tiles.
    check::<300_000>(1);
    check::<300_000>(16);
    check::<10_000>(128);
    check::<10_000>(256);
}

#[test]
fn far_data_whose_stores_pass_the_caches() {
    for (size, margin) in FAR_SHAPES {
        let rows = FAR_BYTES.div_ceil(size).next_power_of_two();
        let (input, mut memory) = (random_bytes(rows * size), Guarded::new(rows * size + margin));
        let data = &mut memory.place(Edge::End, &vec![0; rows * size + margin])[..rows * size];
        par_permute_rows_into(&input, data, size).unwrap();
        assert!(*data == expected(&input, size, rows), "{size} bytes");
        par_permute_rows(data, size).unwrap();
        assert!(*data == input, "{size} bytes, in place");
    }
    for bytes in [FAR_BYTES / 4, FAR_BYTES / 2, FAR_BYTES] {
        check::<32>(bytes / 32);
    }
}

#[test]
fn chunks_shorter_and_longer_than_a_task() {
    for (chunks, chunk_len) in [
        (5, 8),
        (20_001, 4),
        (70_001, 1),
        (41, 1 << 10),
        (7, 1 << 13),
        (3, 1 << 16),
        (FAR_BYTES / (16 << 13) + 1, 1 << 13),
    ] {
        let input = random_bytes(chunks * chunk_len * 16);
        let mut data = input.clone();
        par_permute_chunks(data.as_chunks_mut::<16>().0, chunk_len).unwrap();
        assert!(data == expected(&input, 16, chunk_len), "{chunks} chunks of {chunk_len}");
        let mut restored = vec![[0; 16]; chunks * chunk_len];
        par_permute_chunks_into(data.as_chunks().0, &mut restored, chunk_len).unwrap();
        assert!(restored.as_flattened() == input, "{chunks} chunks of {chunk_len}, into");
    }
}

#[test]
fn bad_shapes_are_refused_at_any_size() {
    for len in [12, 3 << 16] {
        let not_a_power = format!("cannot permute {len} items: not a power of two");
        check_refusal(len, &not_a_power, par_permute);
        check_refusal(len, &not_a_power, |data| par_permute_into(&vec![9; data.len()], data));
        check_refusal(len, &not_a_power, |data| par_permute_rows(data, 1));
        check_refusal(len, &not_a_power, |data| par_permute_rows_into(&vec![9; data.len()], data, 1));
        check_refusal(len, &not_a_power, |data| {
            par_permute_chunks_into(&vec![9; data.len()], data, data.len())
        });
        check_refusal(len, &format!("cannot split {len} elements into rows of 0"), |data| {
            par_permute_rows(data, 0)
        });
        check_refusal(len, &format!("cannot split {len} elements into chunks of 0"), |data| {
            par_permute_chunks(data, 0)
        });
    }
    check_refusal(8, "the source has 262144 elements but the destination has 8", |data| {
        par_permute_into(&vec![9; 1 << 18], data)
    });
}
