//! The permutation in all its forms, on buffers that fit the smallest board.

#![no_std]
#![no_main]

use core::array;
use core::hint::black_box;

use bitrev::Error;
use bitrev_conformance::{Int, Outcome, compare, oracle};
use bitrev_firmware::suite::{accepted, all_hold, for_each, same};
use bitrev_firmware::{on_types, suite};

/// An element that holds its first index in each of its parts.
trait Element: Copy + PartialEq {
    fn new(index: usize) -> Self;
    fn index(self) -> usize;
}

impl<T: Int + From<u8>, const N: usize> Element for [T; N] {
    fn new(index: usize) -> Self {
        array::from_fn(|part| T::from((index + part) as u8))
    }
    /// `usize::MAX` if the parts were torn apart.
    fn index(self) -> usize {
        let index = self[0].to_bits() as usize;
        if self == Self::new(index) { index } else { usize::MAX }
    }
}

/// Applies `job` to `len` elements from `start`, and checks that index `i` then holds element `origin(i)`.
#[inline(never)]
fn reorders<E: Element>(len: usize, job: &dyn Fn(&mut [E]), origin: &dyn Fn(usize) -> usize) -> Outcome {
    // The elements on either side must stay as they are.
    let mut buffer = [E::new(0); 259];
    let mut cases = 0;
    for start in [1, 2] {
        buffer.iter_mut().enumerate().for_each(|(index, element)| *element = E::new(index));
        job(black_box(&mut buffer[start..start + len]));
        let mut expected = (0..buffer.len()).map(|index| match index.checked_sub(start) {
            Some(inside) if inside < len => (start + origin(inside)) % 256,
            _ => index % 256,
        });
        cases += same(&mut expected, &mut buffer.iter().map(|element| element.index()))?;
    }
    Ok(cases)
}

fn permutations<E: Element>() -> Outcome {
    let mut cases = reorders::<E>(0, &|data| accepted(bitrev::permute(data)), &|index| index)?;
    for len in (0..=8).map(|bits| 1 << bits) {
        let mirror = |index| oracle::permuted_index(index, len);
        cases += reorders::<E>(len, &|data| accepted(bitrev::permute(data)), &mirror)?;
        for count in [1, 2, 3, 5].into_iter().filter(|count| count * len <= 256) {
            let rows = |data: &mut [E]| accepted(bitrev::permute_rows(data, count));
            cases += reorders(count * len, &rows, &|index| mirror(index / count) * count + index % count)?;
            let chunks = |data: &mut [E]| accepted(bitrev::permute_chunks(data, len));
            cases += reorders(count * len, &chunks, &|index| index / len * len + mirror(index % len))?;
        }
        if len <= 64 {
            let into = |data: &mut [E]| {
                let mut source = [E::new(0); 64];
                source[..len].copy_from_slice(data);
                accepted(bitrev::permute_into(&source[..len], data));
            };
            cases += reorders(len, &into, &mirror)?;
        }
    }
    Ok(cases + array_permutation::<E, 2>()? + array_permutation::<E, 8>()? + array_permutation::<E, 256>()?)
}

fn array_permutation<E: Element, const N: usize>() -> Outcome {
    let job = |data: &mut [E]| bitrev::permute_array::<E, N>(defmt::unwrap!(data.first_chunk_mut()));
    reorders(N, &job, &|index| oracle::permuted_index(index, N))
}

/// Permutes `E` at every length that fits and every alignment, to reach each routine of the in-place path.
fn in_place<E>() -> Outcome {
    fn permute<E>(bytes: &mut [u8]) {
        // SAFETY: the tested types take any bytes.
        let (before, elements, _) = unsafe { bytes.align_to_mut::<E>() };
        defmt::assert!(before.is_empty());
        accepted(bitrev::permute(elements));
    }
    permutes_bytes(permute::<E>, size_of::<E>(), align_of::<E>())
}

#[inline(never)]
fn permutes_bytes(permute: fn(&mut [u8]), size: usize, align: usize) -> Outcome {
    const BYTES: usize = if cfg!(target_pointer_width = "16") { 512 } else { 8192 };
    #[repr(align(8))]
    struct Buffer([u8; BYTES + 16]);

    let (mut buffer, mut cases) = (Buffer([0; BYTES + 16]), 0);
    // Differs between the bytes of an element, and between indices that differ in one bit.
    let byte = |index: usize, part: usize| (index + 3 * (index >> 8) + 37 * part) as u8;
    for start in (8..12).step_by(align) {
        for len in (0..usize::BITS).map(|bits| 1 << bits).take_while(|len| len * size <= BYTES) {
            let (buffer, data) = (&mut buffer.0[..start + len * size + 4], start..start + len * size);
            buffer.fill(0xa5);
            for (index, element) in buffer[data.clone()].chunks_mut(size).enumerate() {
                element.iter_mut().enumerate().for_each(|(part, to)| *to = byte(index, part));
            }
            permute(&mut buffer[data.clone()]);
            for (index, element) in buffer[data.clone()].chunks(size).enumerate() {
                let origin = oracle::permuted_index(index, len);
                let right = element.iter().enumerate().all(|(part, &found)| found == byte(origin, part));
                defmt::assert!(right, "element {} of {}, of {} bytes from byte {}", index, len, size, start);
            }
            cases +=
                all_hold(&[buffer[..start].iter().chain(&buffer[data.end..]).all(|&byte| byte == 0xa5)])?;
        }
    }
    Ok(cases)
}

fn swap_pairs(len: usize) -> Outcome {
    let pairs = (0..len).map(|i| [i, oracle::permuted_index(i, len)]).filter(|[i, j]| i < j);
    let actual = accepted(bitrev::swap_pairs(black_box(len)));
    compare(len, Some(pairs.clone().count()), Some(actual.len()))?;
    same(&mut pairs.flatten(), &mut actual.flat_map(|(i, j)| [i, j]))
}

suite! {
    #[defmt_test::tests]
    fn permute_family() {
        on_types!(E in [[u8; 1], [u8; 3], [i16; 2], [u32; 2]] => permutations::<E>())
    }
    fn in_place_by_size_and_alignment() {
        on_types!(E in [u8, u16, [u8; 2], u32, [u16; 2], [u8; 4], [u32; 2], [u16; 4], [u16; 3], [u32; 3]] => in_place::<E>())
    }
    fn padding_and_pointers() {
        let targets: [u8; 64] = array::from_fn(|index| index as u8);
        let mut data = black_box(targets.each_ref().map(|target| (target, *target)));
        bitrev::permute_array(&mut data);
        let mut expected = (0..64).flat_map(|index| [oracle::permuted_index(index, 64); 2]);
        same(&mut expected, &mut data.iter().flat_map(|&(target, index)| [(*target).into(), index.into()]))
    }
    fn pairs_to_swap() {
        // 2^15 is the longest length that a 16-bit `usize` holds.
        for_each(&[0, 1, 2, 4, 8, 128, 1 << 15], swap_pairs)
    }
    fn bad_shapes() {
        let mut data = black_box([1_u8, 2, 3, 4, 5, 6]);
        defmt::println!("{}", bitrev::permute(&mut data));
        defmt::println!("{}", accepted(bitrev::swap_pairs(8)));
        all_hold(&[
            matches!(bitrev::permute(&mut data), Err(Error::NotPowerOfTwo { len: 6, .. })),
            matches!(bitrev::swap_pairs(usize::MAX), Err(Error::NotPowerOfTwo { len: usize::MAX, .. })),
            matches!(bitrev::permute_rows(&mut data, 0), Err(Error::RowWidth { len: 6, width: 0, .. })),
            matches!(bitrev::permute_chunks(&mut data, 4), Err(Error::ChunkLen { chunk_len: 4, .. })),
            matches!(bitrev::permute_into(&[0; 4], &mut data), Err(Error::LengthMismatch { source_len: 4, .. })),
            data == [1, 2, 3, 4, 5, 6],
        ])
    }
}
