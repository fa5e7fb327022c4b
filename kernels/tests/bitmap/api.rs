//! What users of similar libraries have asked for, and the arguments that are refused.

use bitrev::{Bitmap, Error};

#[test]
fn an_allocator_finds_its_first_free_slot() -> Result<(), Error> {
    assert_eq!(Bitmap::new(&[0xff_u8, 0b0000_0111], 0, 12)?.next_zero(0), Some(11));
    assert_eq!(Bitmap::new(&[0xff_u8, 0b0000_0111], 0, 11)?.next_zero(0), None);
    Ok(())
}

#[test]
fn an_array_needs_no_check() {
    const PRIMES: Bitmap<u8> = Bitmap::from_array(&[0xac, 0x28]);
    assert!(PRIMES.len() == 16 && PRIMES.ones().eq([2, 3, 5, 7, 11, 13]));
    assert_eq!(Bitmap::<u64>::from_array(&[]).next_one(0), None);
}

#[test]
fn the_set_bit_before_a_cursor() {
    assert_eq!(Bitmap::new(&[0b0100_0100_u8], 0, 8).unwrap().prev_one(5), Some(2));
}

#[test]
fn a_mask_from_numpy_packbits() {
    assert!(Bitmap::new(&[0b1010_0000_u8, 0b0100_0000], 0, 10).unwrap().msb_first().ones().eq([0, 2, 9]));
}

#[test]
fn batches_with_a_base() {
    let (mut ones, mut batch) = (Bitmap::new(&[0b1011_0010_u8], 0, 8).unwrap().ones(), [0; 3]);
    assert_eq!((ones.fill(100_u32, &mut batch), batch), (Ok(3), [101, 104, 105]));
    assert_eq!((ones.fill(100_u32, &mut batch), batch), (Ok(1), [107, 104, 105]));
    assert_eq!(ones.fill(100_u32, &mut batch), Ok(0));
}

#[test]
fn positions_go_into_a_fresh_vec() {
    let mut rows = Vec::<i64>::with_capacity(9);
    let bitmap = Bitmap::from_words(&[0b1001_0010_u8]).unwrap();
    assert_eq!(bitmap.positions_into_uninit(rows.spare_capacity_mut()).unwrap(), [1, 4, 7]);
}

#[test]
fn a_base_must_leave_room_for_the_last_position() {
    let (mut ones, mut batch) = (Bitmap::from_words(&[0x81_u8]).unwrap().ones(), [7; 2]);
    let error = ones.fill(i32::MAX - 6, &mut batch).unwrap_err();
    assert_eq!(
        error.to_string(),
        "positions in a view of 8 bits, plus 2147483641, do not fit a signed 32-bit integer"
    );
    assert_eq!(batch, [7, 7]);
    assert_eq!((ones.clone().fill(i32::MAX - 7, &mut batch), batch), (Ok(2), [i32::MAX - 7, i32::MAX]));
    assert_eq!((ones.clone().fill(-3, &mut batch), batch), (Ok(2), [-3, 4]));
    let mut wide = [0; 2];
    assert_eq!((ones.clone().fill(u64::MAX - 7, &mut wide), wide), (Ok(2), [u64::MAX - 7, u64::MAX]));
    assert!(ones.fill(u64::MAX - 6, &mut wide).is_err());
}

#[test]
fn a_slice_must_lie_within_its_view() {
    let bitmap = Bitmap::new(&[0_u64], 3, 10).unwrap();
    assert!(bitmap.slice(10..10).unwrap().is_empty());
    for (start, end) in [(0, 11), (5, 4), (11, 11)] {
        let message = format!("cannot take bits {start}..{end} of a view of 10 bits");
        assert_eq!(bitmap.slice(start..end).unwrap_err().to_string(), message);
    }
}

#[cfg(target_pointer_width = "32")]
#[test]
fn more_bits_than_a_usize_counts_are_refused() {
    let error = Bitmap::from_words(&vec![0_u8; 1 << 29]).unwrap_err();
    assert_eq!(error.to_string(), "cannot count the bits of 536870912 bytes in a usize");
}

#[test]
fn debug_leaves_the_words_out() {
    let bitmap = Bitmap::new(&[0_u64; 1000], 3, 50_000).unwrap();
    assert_eq!(
        format!("{bitmap:?}, {:?}, {:?}", bitmap.zeros(), bitmap.runs()),
        "Bitmap { offset: 3, len: 50000, .. }, Zeros { view_len: 50000, .. }, Runs { view_len: 50000, .. }"
    );
}

#[test]
fn clones_of_the_iterators_go_on_independently() {
    let bitmap = Bitmap::new(&[0b0110_1001_u8], 0, 8).unwrap();
    let (mut ones, mut runs) = (bitmap.ones(), bitmap.runs());
    assert_eq!((ones.next(), runs.next()), (Some(0), Some(0..1)));
    assert_eq!((ones.clone().last(), runs.clone().last()), (Some(6), Some(5..7)));
    assert_eq!((ones.next(), runs.next()), (Some(3), Some(3..4)));
}

#[test]
fn a_view_past_the_end_is_refused() {
    for view @ (offset, len) in [(0, 65), (64, 1), (65, 0), (1, usize::MAX), (usize::MAX, 2)] {
        let error = Bitmap::new(&[0_u32; 2], offset, len).unwrap_err();
        assert!(
            matches!(error, Error::ViewOutOfBounds { offset, len, available: 64, .. } if (offset, len) == view),
            "{error}"
        );
    }
    let error = Bitmap::<u8>::new(&[], 3, 4).unwrap_err();
    assert_eq!(error.to_string(), "4 bits from bit 3 do not fit in a bitmap of 0 bits");
}

#[test]
fn a_short_output_is_told_the_length_needed() {
    let error = Bitmap::new(&[0b1011_u8], 0, 8).unwrap().positions_into(&mut [0_u64; 2]).unwrap_err();
    assert_eq!(error.to_string(), "the bitmap has 3 set bits but the output holds 2");
}

#[test]
fn the_last_position_must_fit_its_type() {
    let mut words = [0_u64; 1025];
    words[1024] = 1;
    let mut output = [7_u16; 2];
    let error = Bitmap::new(&words, 0, 65537).unwrap().positions_into(&mut output).unwrap_err();
    assert_eq!(error.to_string(), "positions in a view of 65537 bits do not fit a 16-bit integer");
    assert_eq!(output, [7, 7]);
    assert_eq!(Bitmap::new(&words, 1, 65536).unwrap().positions_into(&mut output), Ok(1));
    assert_eq!(output, [u16::MAX, 7]);
}

/// The zeros are never written, so they take no memory.
#[cfg(target_pointer_width = "64")]
#[test]
fn positions_past_32_bits() {
    use bitrev_conformance::oracle;

    const FIRST: usize = (1 << 26) - 100;
    let ending = crate::random_words::<u64>(&mut fastrand::Rng::with_seed(3), 200, 100);
    let mut words = vec![0_u64; FIRST + 200];
    words[FIRST..].copy_from_slice(&ending);
    let expected: Vec<u64> =
        oracle::positions(&ending, 0, 64 * 200).map(|bit| (64 * FIRST + bit) as u64).collect();

    let bitmap = Bitmap::new(&words, 0, 64 * words.len()).unwrap();
    let mut output = vec![0; expected.len()];
    assert_eq!(bitmap.positions_into(&mut output), Ok(expected.len()));
    assert_eq!(output, expected);
    let error = bitmap.positions_into::<u32>(&mut []).unwrap_err();
    assert!(matches!(error, Error::PositionOverflow { position_bits: 32, .. }), "{error}");
}
