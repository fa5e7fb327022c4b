//! Each library's way to do each job. Each is a function of its own, so that none shapes another's code.

use arrow_buffer::bit_chunk_iterator::UnalignedBitChunk;
use arrow_buffer::bit_iterator::{BitIndexIterator, BitIndexU32Iterator, BitSliceIterator};
use bitrev::Bitmap;
use bitrev::internals::Level;
use bitrev::internals::bitmap;
use fixedbitset::FixedBitSet;
use roaring::RoaringBitmap;

use crate::inputs::Sample;

/// One bitmap in every library's own form.
pub struct Forms {
    pub sample: Sample,
    fixed: FixedBitSet,
    roaring: RoaringBitmap,
    path: Option<Level>,
}

/// Writes results to the start of the slice, and gives their number.
pub type Job = fn(&Forms, &mut [u32]) -> usize;

impl Forms {
    pub fn new(sample: Sample, path: Option<Level>) -> Self {
        let fixed =
            FixedBitSet::with_capacity_and_blocks(sample.len, sample.words.iter().map(|&word| word as usize));
        let mut roaring: RoaringBitmap = sample.positions.iter().collect();
        roaring.optimize();
        Self { sample, fixed, roaring, path }
    }

    fn bitmap(&self) -> Bitmap<'_> {
        Bitmap::new(self.sample.bytes(), 0, self.sample.len).unwrap()
    }
}

#[inline(always)]
fn store(positions: impl Iterator<Item = u32>, output: &mut [u32]) -> usize {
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

pub fn positions_into(forms: &Forms, output: &mut [u32]) -> usize {
    match forms.path {
        Some(path) => bitmap::positions_into(path, forms.bitmap(), output).unwrap(),
        None => forms.bitmap().positions_into(output).unwrap(),
    }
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
        .map_or_else(|| forms.bitmap().count_ones(), |path| bitmap::count_ones(path, forms.bitmap()))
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
    let mut count = 0;
    for (index, mut word) in forms.sample.words.iter().copied().enumerate() {
        while word != 0 {
            output[count] = 64 * index as u32 + word.trailing_zeros();
            count += 1;
            word &= word - 1;
        }
    }
    count
}
