//! Every bulk function, on buffers that fit the smallest board.

#![no_std]
#![no_main]

use core::array;
use core::hint::black_box;

use bitrev::{Bitmap, Error, Position};
use bitrev_conformance::inputs::Random;
use bitrev_conformance::{Int, Outcome, compare, oracle};
use bitrev_firmware::{on_types, suite};

/// Compares two sequences, lengths included. A mismatch gives the index as its input.
#[inline(never)]
fn same(expected: &mut dyn Iterator<Item = usize>, actual: &mut dyn Iterator<Item = usize>) -> Outcome {
    for index in 0.. {
        match (expected.next(), actual.next()) {
            (None, None) => break,
            (expected, actual) => compare(index, expected, actual)?,
        }
    }
    Ok(1)
}

fn accepted<T>(result: Result<T, Error>) -> T {
    defmt::unwrap!(result)
}

fn each<T: Int>() -> Outcome {
    const LEN: usize = 19;
    let mut random = Random::new(1);
    let source: [T; LEN] =
        array::from_fn(|index| random.with_trailing_zeros(index as u32 * 7 % (T::BITS + 1)));
    type Job<T> = (fn(&mut [T]), fn(&[T], &mut [T]) -> Result<(), Error>, fn(T) -> T);
    let jobs: [Job<T>; 2] = [
        (bitrev::brev_each, bitrev::brev_each_into, oracle::brev),
        (bitrev::ctz_each, bitrev::ctz_each_into, oracle::ctz_lane),
    ];
    let mut cases = 0;
    for (in_place, into, expected) in black_box(jobs) {
        for start in 0..4 {
            for end in start..=LEN {
                let (mut changed, mut written) = (source, source);
                in_place(&mut changed[start..end]);
                accepted(into(&source[start..end], &mut written[start..end]));
                for (index, &input) in source.iter().enumerate() {
                    let expected = if (start..end).contains(&index) { expected(input) } else { input };
                    compare(input, Some(expected), Some(changed[index]))?;
                    compare(input, Some(expected), Some(written[index]))?;
                }
                cases += 2;
            }
        }
    }
    Ok(cases)
}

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
    // One guard on each side, and two starts, since the alignment picks the width of the accesses.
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

fn swap_pairs(len: usize) -> Outcome {
    let pairs = (0..len).map(|i| [i, oracle::permuted_index(i, len)]).filter(|[i, j]| i < j);
    let actual = accepted(bitrev::swap_pairs(black_box(len)));
    compare(len, Some(pairs.clone().count()), Some(actual.len()))?;
    same(&mut pairs.flatten(), &mut actual.flat_map(|(i, j)| [i, j]))
}

const BITMAP_BITS: usize = 384;

fn bitmaps<W: Int, P: Position + Int>() -> Outcome {
    let mut random = Random::new(2);
    let mut buffer = [W::default(); BITMAP_BITS / 8];
    let words = &mut buffer[..BITMAP_BITS / W::BITS as usize];
    let mut cases = 0;
    for density in 0..4 {
        words.fill_with(|| match density {
            0 => W::default(),
            1 => W::from_bits(1 << (u32::from(random.int::<u8>()) % W::BITS)),
            2 => random.int(),
            _ => W::from_bits(u128::MAX),
        });
        for (offset, len) in [(0, 0), (0, 384), (384, 0), (1, 7), (7, 10), (16, 16), (31, 66), (129, 255)] {
            cases += bitmap::<W, P>(black_box(words), black_box(offset), black_box(len))?;
        }
    }
    Ok(cases)
}

fn bitmap<W: Int, P: Position + Int>(words: &[W], offset: usize, len: usize) -> Outcome {
    let mut buffer = [0; BITMAP_BITS];
    let count =
        buffer.iter_mut().zip(oracle::positions(words, offset, len)).map(|(to, one)| *to = one).count();
    let ones = || buffer[..count].iter().copied();
    let view = accepted(Bitmap::new(words, offset, len));

    compare(len, Some(count), Some(view.count_ones()))?;
    for from in (0..len).step_by(13).chain([len, usize::MAX]) {
        compare(from, ones().find(|&one| one >= from), view.next_one(from))?;
    }
    let mut output = [P::default(); BITMAP_BITS];
    let written = accepted(view.positions_into(&mut output[..count]));
    let edges = |index: usize| {
        let starts = index == 0 || buffer[index - 1] + 1 != buffer[index];
        let ends = index + 1 == count || buffer[index] + 1 != buffer[index + 1];
        starts.then_some(buffer[index]).into_iter().chain(ends.then_some(buffer[index] + 1))
    };
    Ok(same(&mut ones(), &mut view.ones())?
        + same(&mut ones(), &mut output[..written].iter().map(|position| position.to_bits() as usize))?
        + same(&mut (0..count).flat_map(edges), &mut view.runs().flat_map(|run| [run.start, run.end]))?)
}

/// Each kind of bad argument, with the sums that overflow a `usize`.
fn refusals() -> Outcome {
    let mut data = black_box([1_u8, 2, 3, 4, 5, 6]);
    let short = accepted(Bitmap::new(&[0xff_u8], 1, 5)).positions_into(&mut [0_u16; 4]);
    let refused = [
        matches!(bitrev::permute(&mut data), Err(Error::NotPowerOfTwo { len: 6, .. })),
        matches!(bitrev::swap_pairs(usize::MAX), Err(Error::NotPowerOfTwo { len: usize::MAX, .. })),
        matches!(bitrev::permute_rows(&mut data, 0), Err(Error::RowWidth { len: 6, width: 0, .. })),
        matches!(bitrev::permute_chunks(&mut data, 4), Err(Error::ChunkLen { len: 6, chunk_len: 4, .. })),
        matches!(bitrev::permute_into(&[0; 4], &mut data), Err(Error::LengthMismatch { source_len: 4, .. })),
        matches!(bitrev::ctz_each_into(&[0], &mut data), Err(Error::LengthMismatch { source_len: 1, .. })),
        matches!(Bitmap::new(&data, usize::MAX, 2), Err(Error::ViewOutOfBounds { available: 48, .. })),
        matches!(short, Err(Error::OutputTooShort { needed: 5, capacity: 4, .. })),
        data == [1, 2, 3, 4, 5, 6],
    ];
    refused
        .iter()
        .enumerate()
        .map(|(index, &held)| compare(index, Some(1), Some(held.into())).map(|()| 1))
        .sum()
}

/// `cargo xtask firmware` looks for each type's name in the decoded output.
fn format_public_types() -> Outcome {
    let view = accepted(Bitmap::new(&[0b0110_u8], 0, 4));
    defmt::println!("{}", bitrev::permute(&mut [0_u8; 3]));
    defmt::println!("{}", accepted(bitrev::swap_pairs(8)));
    defmt::println!("{}", view);
    defmt::println!("{}", view.ones());
    defmt::println!("{}", view.runs());
    Ok(5)
}

suite! {
    fn each_element() {
        on_types!(T in [u8, i16, u32, i64, u128] => each::<T>())
    }
    fn permute_family() {
        on_types!(E in [[u8; 1], [u8; 3], [i16; 2], [u32; 2]] => permutations::<E>())
    }
    fn pairs_to_swap() {
        // 2^15 is the longest length that a 16-bit `usize` holds.
        [0, 1, 2, 4, 8, 128, 1 << 15].into_iter().map(swap_pairs).sum()
    }
    fn bitmap_views() {
        suite::all(&[bitmaps::<u8, u16>, bitmaps::<u16, usize>, bitmaps::<i32, u32>, bitmaps::<u128, u64>])
    }
    fn bad_arguments() {
        refusals()
    }
    fn formatting() {
        format_public_types()
    }
}
