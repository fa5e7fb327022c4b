//! `permute_into`, `permute_rows` and `permute_chunks` beside the loops that one would write without them.

use std::hint::black_box;

use bitrev_benches::{Contender, Race, summary};

use crate::Args;
use crate::element::{Element, Memory, Slices};

/// The data that `permute_chunks` divides: in the second-level cache, and past the last.
const BATCH_BYTES: [usize; 2] = [256 << 10, 64 << 20];

pub fn mirror(index: usize, bits: u32) -> usize {
    index.reverse_bits().unbounded_shr(usize::BITS - bits)
}

pub fn into<T: Element>(args: &Args) {
    let all_bits = args.bits_or((2..=24).step_by(2));
    grid("bits", &all_bits, &["over a gather loop".into()], |bits, _| {
        let (mut data, mut spare) =
            (Memory::<T>::new(1 << bits, args.offset), Memory::new(1 << bits, args.offset));
        Some(speedup(
            args,
            Slices { data: data.elements(), spare: spare.elements() },
            &mut |slices| bitrev::permute_into(slices.data, slices.spare).unwrap(),
            &mut |slices| {
                let bits = slices.data.len().ilog2();
                slices
                    .spare
                    .iter_mut()
                    .enumerate()
                    .for_each(|(index, to)| *to = slices.data[mirror(index, bits)]);
            },
        ))
    });
}

pub fn rows<T: Element>(args: &Args) {
    let widths = args.widths_or((1..=9).chain([12, 16, 17, 24, 32, 33, 64, 65, 100, 128, 255, 256]));
    let all_bits = args.bits_or([2, 4, 8, 12, 16]);
    let headings: Vec<String> = all_bits.iter().map(|bits| format!("2^{bits} rows")).collect();
    grid("width", &widths, &headings, |width, column| {
        let width = width as usize;
        let mut data = Memory::<T>::new(width << all_bits[column], args.offset);
        Some(speedup(
            args,
            (data.elements(), width),
            &mut |(data, width)| bitrev::permute_rows(data, *width).unwrap(),
            &mut |(data, width)| swap_rows(data, *width),
        ))
    });
}

pub fn chunks<T: Element>(args: &Args) {
    let mut batches = BATCH_BYTES.map(|bytes| Memory::<T>::new(bytes / size_of::<T>(), args.offset));
    let headings = BATCH_BYTES.map(|bytes| format!("in {} KiB", bytes >> 10));
    grid("bits", &args.bits_or(2..=20), &headings, |bits, column| {
        let (data, chunk_len) = (batches[column].elements(), black_box(1 << bits));
        (chunk_len <= data.len()).then(|| {
            speedup(args, data, &mut |data| bitrev::permute_chunks(data, chunk_len).unwrap(), &mut |data| {
                data.chunks_exact_mut(chunk_len).for_each(|chunk| bitrev::permute(chunk).unwrap())
            })
        })
    });
}

fn swap_rows<T>(data: &mut [T], width: usize) {
    let rows = data.len() / width;
    for row in 0..rows {
        let partner = mirror(row, rows.ilog2());
        if row < partner {
            let (front, back) = data.split_at_mut(partner * width);
            front[row * width..][..width].swap_with_slice(&mut back[..width]);
        }
    }
}

fn speedup<'a, S>(args: &Args, mut state: S, own: Contender<'a, S>, plain: Contender<'a, S>) -> f64 {
    Race::run(args.rounds.into(), &mut state, &mut [own, plain]).speedup(0, 1)
}

/// Prints the speedup for each label and column that has one.
fn grid(
    label_heading: &str,
    labels: &[u32],
    headings: &[String],
    mut cell: impl FnMut(u32, usize) -> Option<f64>,
) {
    println!(
        "{label_heading:>5}{}",
        headings.iter().map(|heading| format!("{heading:>20}")).collect::<String>()
    );
    let mut speedups = Vec::new();
    for &label in labels {
        print!("{label:5}");
        for column in 0..headings.len() {
            let speedup = cell(label, column);
            print!("{:>20}", speedup.map_or("-".into(), |speedup| format!("{speedup:.2}x")));
            speedups.extend(speedup);
        }
        println!();
    }
    println!("lead over the loop: {}", summary(&speedups));
}
