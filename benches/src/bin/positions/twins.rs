//! Each variant of a job beside the plain one, on words that give both the same positions to find.

use std::hint::black_box;

use bitrev::{BitOrder, Bitmap};

use crate::contenders::{Comparison, Forms, ones, store};

/// `nth` is asked for every this many positions.
const STRIDE: usize = 1000;

pub const TWINS: [Comparison; 11] = [
    ("fill", batches, |forms, output| forms.bitmap().positions_into(output).unwrap(), <[u32]>::to_vec),
    ("zeros fill", |forms, output| forms.inverted().zeros().fill(0, output).unwrap(), fill, <[u32]>::to_vec),
    ("msb fill", |forms, output| forms.msb_first().positions_into(output).unwrap(), fill, <[u32]>::to_vec),
    (
        "zeros",
        |forms, output| store(forms.inverted().zeros().map(|at| at as u32), output),
        ones,
        <[u32]>::to_vec,
    ),
    (
        "msb ones",
        |forms, output| store(forms.msb_first().ones().map(|at| at as u32), output),
        ones,
        <[u32]>::to_vec,
    ),
    (
        "rev",
        |forms, output| store_backwards(forms, forms.bitmap().ones().rev(), output),
        ones,
        <[u32]>::to_vec,
    ),
    ("next_zero", next_zero, |forms, output| next_one(forms.bitmap(), output), <[u32]>::to_vec),
    ("prev_one", prev_one, |forms, output| next_one(forms.bitmap(), output), <[u32]>::to_vec),
    (
        "msb next",
        |forms, output| next_one(forms.msb_first(), output),
        |forms, output| next_one(forms.bitmap(), output),
        <[u32]>::to_vec,
    ),
    ("nth", nth, nth_by_popcount, |positions| {
        positions.iter().copied().skip(STRIDE - 1).step_by(STRIDE).collect()
    }),
    ("count", count, count_by_popcount, |positions| vec![positions.len() as u32]),
];

fn fill(forms: &Forms, output: &mut [u32]) -> usize {
    forms.bitmap().ones().fill(0, output).unwrap()
}

fn batches(forms: &Forms, output: &mut [u32]) -> usize {
    let mut ones = forms.bitmap().ones();
    let counts = output.chunks_mut(1024).map(|batch| ones.fill(0, batch).unwrap());
    counts.take_while(|&count| count != 0).sum()
}

#[inline(always)]
fn store_backwards(forms: &Forms, positions: impl Iterator<Item = usize>, output: &mut [u32]) -> usize {
    let mut left = forms.sample.positions.len();
    for position in positions {
        left -= 1;
        output[left] = position as u32;
    }
    forms.sample.positions.len() - left
}

#[inline(always)]
fn search_forwards(next: impl Fn(usize) -> Option<usize>, output: &mut [u32]) -> usize {
    store(std::iter::successors(next(0), |at| next(at + 1)).map(|at| at as u32), output)
}

fn next_one(bitmap: Bitmap<'_, u8, impl BitOrder>, output: &mut [u32]) -> usize {
    search_forwards(|from| bitmap.next_one(from), output)
}

fn next_zero(forms: &Forms, output: &mut [u32]) -> usize {
    let bitmap = forms.inverted();
    search_forwards(|from| bitmap.next_zero(from), output)
}

fn prev_one(forms: &Forms, output: &mut [u32]) -> usize {
    let bitmap = forms.bitmap();
    let positions =
        std::iter::successors(bitmap.prev_one(usize::MAX), |at| bitmap.prev_one(at.checked_sub(1)?));
    store_backwards(forms, positions, output)
}

fn nth(forms: &Forms, output: &mut [u32]) -> usize {
    let (mut ones, skipped) = (forms.bitmap().ones(), black_box(STRIDE - 1));
    store(std::iter::from_fn(|| ones.nth(skipped)).map(|at| at as u32), output)
}

fn nth_by_popcount(forms: &Forms, output: &mut [u32]) -> usize {
    let (stride, mut count) = (black_box(STRIDE as u32), 0);
    let mut skipped = stride - 1;
    for (index, &word) in forms.sample.words.iter().enumerate() {
        if skipped < word.count_ones() {
            let rest = (0..skipped).fold(word, |rest, _| rest & (rest - 1));
            output[count] = 64 * index as u32 + rest.trailing_zeros();
            (count, skipped) = (count + 1, skipped + stride);
        }
        skipped -= word.count_ones();
    }
    count
}

fn count(forms: &Forms, output: &mut [u32]) -> usize {
    output[0] = forms.bitmap().ones().count() as u32;
    1
}

fn count_by_popcount(forms: &Forms, output: &mut [u32]) -> usize {
    output[0] = forms.sample.words.iter().map(|word| u64::from(word.count_ones())).sum::<u64>() as u32;
    1
}
