//! Times the CPU.

use std::hint::black_box;
use std::time::Instant;

use anyhow::Result;
use bitrev::Bitmap;

use super::{Rig, race};
use crate::operation::{Element, Operation};

const ROUNDS: usize = 5;

pub struct Cpu;

/// `moved` is the bytes that `work` reads plus those that it writes.
fn beside_copy(moved: usize, mut work: impl FnMut() -> Result<()>) -> Result<String> {
    fn seconds(work: impl FnOnce() -> Result<()>) -> Result<f64> {
        let start = Instant::now();
        work().map(|()| start.elapsed().as_secs_f64())
    }
    // Not zeros, whose untouched pages would all be the same one.
    let (from, mut to) = (vec![1_u8; moved / 2], vec![2; moved / 2]);
    let mut copy = || {
        black_box(&mut to).copy_from_slice(black_box(&from));
        Ok(())
    };
    race(ROUNDS, || seconds(&mut work), || seconds(&mut copy))
}

impl Rig for Cpu {
    fn map<T: Element>(&self, operation: impl Operation<T>, data: &[T]) -> Result<String> {
        let mut destination = data.to_vec();
        beside_copy(2 * size_of_val(data), || operation.on_cpu(black_box(data), black_box(&mut destination)))
    }

    fn naive_permute<T: Element>(&self, data: &[T]) -> Result<String> {
        let (mut destination, shift) = (data.to_vec(), usize::BITS - data.len().ilog2());
        beside_copy(2 * size_of_val(data), || {
            let destination = black_box(&mut destination);
            let pairs = (0..data.len()).map(|index| (index, index.reverse_bits() >> shift));
            pairs.filter(|(low, high)| low < high).for_each(|(low, high)| destination.swap(low, high));
            Ok(())
        })
    }

    fn count_ones(&self, words: &[u64]) -> Result<String> {
        let bitmap = Bitmap::new(words, 0, words.len() * 64)?;
        beside_copy(size_of_val(words), || {
            black_box(black_box(bitmap).count_ones());
            Ok(())
        })
    }

    fn positions(&self, words: &[u64], ones: usize) -> Result<String> {
        let (bitmap, mut positions) = (Bitmap::new(words, 0, words.len() * 64)?, vec![0_u32; ones]);
        beside_copy(size_of_val(words) + size_of_val(&*positions), || {
            Ok(black_box(bitmap).positions_into(black_box(&mut positions)).map(drop)?)
        })
    }
}
