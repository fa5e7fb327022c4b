//! Each library's way to do each job. Each is a function of its own, so that none shapes another's code.

use std::mem::MaybeUninit;

use arrow_buffer::bit_chunk_iterator::UnalignedBitChunk;
use arrow_buffer::bit_iterator::{BitIndexIterator, BitIndexU32Iterator, BitSliceIterator};
use bitrev::internals::Level;
use bitrev::internals::bitmap;
use bitrev::{Bitmap, MsbFirst, Position, Word};
use fixedbitset::FixedBitSet;
use roaring::RoaringBitmap;

use crate::inputs::Sample;
use crate::wrapper::{AroundArrowOnes, AroundArrowRuns, AroundOnes, AroundRuns, AroundZeros};

/// One bitmap in every library's own form.
pub struct Forms {
    pub sample: Sample,
    inverted: Vec<u8>,
    msb_first: Vec<u8>,
    run_count: usize,
    fixed: FixedBitSet,
    roaring: RoaringBitmap,
    path: Option<Level>,
}

/// Writes results to the start of the slice, and gives their number.
pub type Job = fn(&Forms, &mut [u32]) -> usize;

/// A title, our job, the one to compare it with, and what both make of a bitmap's positions.
pub type Comparison = (&'static str, Job, Job, fn(&[u32]) -> Vec<u32>);

impl Forms {
    pub fn new(sample: Sample, path: Option<Level>) -> Self {
        let fixed =
            FixedBitSet::with_capacity_and_blocks(sample.len, sample.words.iter().map(|&word| word as usize));
        let mut roaring: RoaringBitmap = sample.positions.iter().collect();
        roaring.optimize();
        let inverted = sample.bytes().iter().map(|byte| !byte).collect();
        let msb_first = sample.bytes().iter().map(|byte| byte.reverse_bits()).collect();
        let run_count = sample.positions.chunk_by(|a, b| a + 1 == *b).count();
        Self { sample, inverted, msb_first, run_count, fixed, roaring, path }
    }

    #[inline]
    pub fn bitmap(&self) -> Bitmap<'_> {
        Bitmap::new(self.sample.bytes(), 0, self.sample.len).unwrap()
    }

    #[inline]
    pub fn inverted(&self) -> Bitmap<'_> {
        Bitmap::new(&self.inverted, 0, self.sample.len).unwrap()
    }

    #[inline]
    pub fn msb_first(&self) -> Bitmap<'_, u8, MsbFirst> {
        Bitmap::new(&self.msb_first, 0, self.sample.len).unwrap().msb_first()
    }
}

#[inline(always)]
pub fn store(positions: impl Iterator<Item = u32>, output: &mut [u32]) -> usize {
    let mut count = 0;
    for position in positions {
        output[count] = position;
        count += 1;
    }
    count
}

#[inline(always)]
fn store_runs(runs: impl Iterator<Item = (usize, usize)>, output: &mut [u32]) -> usize {
    let (pairs, mut count) = (output.as_chunks_mut().0, 0);
    for (start, end) in runs {
        pairs[count] = [start as u32, end as u32];
        count += 1;
    }
    2 * count
}

#[inline(always)]
fn store_each(positions: impl Iterator<Item = usize>, output: &mut [u32]) -> usize {
    let mut count = 0;
    positions.for_each(|position| {
        output[count] = position as u32;
        count += 1;
    });
    count
}

pub fn positions_into(forms: &Forms, output: &mut [u32]) -> usize {
    positions_on(forms.path, forms.bitmap(), output)
}

#[inline(always)]
pub fn positions_on<P: Position>(
    path: Option<Level>,
    bitmap: Bitmap<'_, impl Word>,
    output: &mut [P],
) -> usize {
    let Some(path) = path else { return bitmap.positions_into(output).unwrap() };
    // SAFETY: the layout is the same, and only positions are written.
    let output = unsafe { &mut *(std::ptr::from_mut(output) as *mut [MaybeUninit<P>]) };
    bitmap::positions_into(|| path, bitmap, output).unwrap().len()
}

pub fn for_each(forms: &Forms, output: &mut [u32]) -> usize {
    store_each(forms.bitmap().ones(), output)
}

pub fn arrow_for_each(Forms { sample, .. }: &Forms, output: &mut [u32]) -> usize {
    store_each(BitIndexIterator::new(sample.bytes(), 0, sample.len), output)
}

pub fn wrapped_ones(forms: &Forms, output: &mut [u32]) -> usize {
    store(AroundOnes(forms.bitmap().ones(), forms.sample.positions.len()).map(|at| at as u32), output)
}

pub fn wrapped_zeros(forms: &Forms, output: &mut [u32]) -> usize {
    store(AroundZeros(forms.inverted().zeros(), forms.sample.positions.len()).map(|at| at as u32), output)
}

pub fn wrapped_arrow_ones(Forms { sample, .. }: &Forms, output: &mut [u32]) -> usize {
    let ones = BitIndexIterator::new(sample.bytes(), 0, sample.len);
    store(AroundArrowOnes(ones, sample.positions.len()).map(|at| at as u32), output)
}

pub fn wrapped_runs(forms: &Forms, output: &mut [u32]) -> usize {
    store_runs(AroundRuns(forms.bitmap().runs(), forms.run_count).map(|run| (run.start, run.end)), output)
}

pub fn wrapped_arrow_runs(Forms { sample, run_count, .. }: &Forms, output: &mut [u32]) -> usize {
    store_runs(AroundArrowRuns(BitSliceIterator::new(sample.bytes(), 0, sample.len), *run_count), output)
}

pub fn ones(forms: &Forms, output: &mut [u32]) -> usize {
    store(forms.bitmap().ones().map(|position| position as u32), output)
}

pub fn runs(forms: &Forms, output: &mut [u32]) -> usize {
    store_runs(forms.bitmap().runs().map(|run| (run.start, run.end)), output)
}

pub fn count_ones(forms: &Forms, output: &mut [u32]) -> usize {
    output[0] = forms
        .path
        .map_or_else(|| forms.bitmap().count_ones(), |path| bitmap::count_ones(|| path, forms.bitmap()))
        as u32;
    1
}

pub fn arrow_ones(Forms { sample, .. }: &Forms, output: &mut [u32]) -> usize {
    store(BitIndexIterator::new(sample.bytes(), 0, sample.len).map(|position| position as u32), output)
}

pub fn arrow_ones_u32(Forms { sample, .. }: &Forms, output: &mut [u32]) -> usize {
    store(BitIndexU32Iterator::new(sample.bytes(), 0, sample.len), output)
}

pub fn arrow_runs(Forms { sample, .. }: &Forms, output: &mut [u32]) -> usize {
    store_runs(BitSliceIterator::new(sample.bytes(), 0, sample.len), output)
}

pub fn arrow_count_ones(Forms { sample, .. }: &Forms, output: &mut [u32]) -> usize {
    output[0] = UnalignedBitChunk::new(sample.bytes(), 0, sample.len).count_ones() as u32;
    1
}

pub fn fixedbitset(forms: &Forms, output: &mut [u32]) -> usize {
    store(forms.fixed.ones().map(|position| position as u32), output)
}

pub fn roaring(forms: &Forms, output: &mut [u32]) -> usize {
    forms.roaring.iter().next_many(output).len()
}

pub fn ctz_loop(forms: &Forms, output: &mut [u32]) -> usize {
    ctz_loop_over(&forms.sample.words, output)
}

#[inline(always)]
pub fn ctz_loop_over(words: &[u64], output: &mut [u32]) -> usize {
    let mut count = 0;
    for (index, mut word) in words.iter().copied().enumerate() {
        while word != 0 {
            output[count] = 64 * index as u32 + word.trailing_zeros();
            count += 1;
            word &= word - 1;
        }
    }
    count
}
