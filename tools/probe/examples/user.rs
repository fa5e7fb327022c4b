//! A user's safe program, which reads all that the bulk jobs write. It fails by a panic.

use bitrev::Bitmap;

fn mirror(index: usize, len: usize) -> usize {
    index.reverse_bits() >> (usize::BITS - len.ilog2())
}

fn main() {
    let padded = |index: usize| (index as u32, index as u8);
    for len in [64, 1 << 13] {
        let mut pairs: Vec<_> = (0..len).map(padded).collect();
        bitrev::permute(&mut pairs).unwrap();
        assert!((0..len).all(|index| pairs[index] == padded(mirror(index, len))));
    }

    // So large that a vector unit writes it past the caches.
    let source: Vec<[u64; 4]> = (0..1 << 19).map(|index| [index; 4]).collect();
    let mut fresh = Vec::with_capacity(source.len());
    let written =
        bitrev::uninit::permute_into(&source, &mut fresh.spare_capacity_mut()[..source.len()]).unwrap();
    assert!((0..source.len()).all(|index| written[index] == source[mirror(index, source.len())]));

    let mut words = vec![0b1011_0110_u8; 1000];
    bitrev::brev_each(&mut words);
    bitrev::brev_range(&mut words, 0, 8000).unwrap();
    let (bitmap, values) = (Bitmap::from_words(&words).unwrap(), Vec::from_iter((0..8000).map(padded)));
    let (mut rows, mut kept) = (Vec::<u32>::with_capacity(5000), Vec::with_capacity(5000));
    let rows = bitmap.positions_into_uninit(rows.spare_capacity_mut()).unwrap();
    let kept = bitmap.filter_into_uninit(&values, kept.spare_capacity_mut()).unwrap();
    assert!(rows[..5] == [1, 2, 4, 5, 7] && rows.len() == 5000);
    assert!(rows.iter().map(|&row| padded(row as usize)).eq(kept.iter().copied()));
}
