//! `Bitmap::filter_into` beside a branch-free loop, arrow-select's filter and, with the feature `polars`, polars-compute's.
//!
//! The last two allocate their results, since they have no other form. The loop and `bitrev` write to one buffer.

use std::hint::black_box;

use arrow_array::cast::AsArray;
use arrow_array::types::{Decimal128Type, Int8Type, Int16Type, Int32Type, Int64Type};
use arrow_array::{ArrowPrimitiveType, BooleanArray, PrimitiveArray};
use arrow_buffer::{ArrowNativeType, BooleanBuffer};
use bitrev::Bitmap;
use bitrev_benches::{Contender, Race, summary};
use clap::Parser;
use fastrand::Rng;

const ROUNDS: usize = 5;
const LENGTHS: [usize; 4] = [1 << 10, 1 << 13, 1 << 16, 1 << 22];
/// A short column is filtered by many different masks, so that no branch predictor learns them.
const MASK_BITS: usize = 1 << 22;
/// Each with the percentage of rows that it keeps, and the mean length of a stretch that is kept or dropped as a whole.
const MASKS: [(f64, usize); 9] =
    [(0.1, 1), (1.0, 1), (10.0, 1), (50.0, 1), (90.0, 1), (99.0, 1), (99.9, 1), (50.0, 32), (50.0, 1000)];

/// Times the filter. Each cell is bitrev's lead over the fastest peer, whose initial follows it.
#[derive(Parser)]
struct Args {
    /// Element sizes in bytes
    #[arg(long, value_delimiter = ',', default_value = "1,2,4,8,16", value_parser = ["1", "2", "4", "8", "16"])]
    sizes: Vec<String>,
}

fn mask(percent: f64, stretch: usize) -> BooleanBuffer {
    let (mut random, mut is_kept) = (Rng::with_seed(1), false);
    BooleanBuffer::collect_bool(MASK_BITS, |_| {
        if random.usize(..stretch) == 0 {
            is_kept = random.f64() * 100.0 < percent;
        }
        is_kept
    })
}

/// `output` is longer than `values`.
fn branch_free<T: Copy>(mask: &[u8], values: &[T], output: &mut [T]) -> usize {
    assert!(output.len() > values.len());
    let mut count = 0;
    for (word, values) in mask.as_chunks().0.iter().zip(values.as_chunks::<64>().0) {
        let word = u64::from_le_bytes(*word);
        for (bit, &value) in values.iter().enumerate() {
            // SAFETY: the count is at most the number of values before this one.
            unsafe { *output.get_unchecked_mut(count) = value };
            count += (word >> bit & 1) as usize;
        }
    }
    count
}

#[cfg(feature = "polars")]
mod polars {
    use polars_arrow::array::{Array, PrimitiveArray};
    use polars_arrow::bitmap::Bitmap;
    pub use polars_arrow::types::NativeType;
    use polars_compute::filter::filter_with_bitmap;

    /// Checks the result for the first mask, and gives the work for all.
    pub fn contender<T: NativeType>(masks: &[&[u8]], values: &[T], expected: &[T]) -> impl Fn() + use<T> {
        let masks: Vec<_> = masks.iter().map(|mask| Bitmap::from_u8_slice(mask, values.len())).collect();
        let column = PrimitiveArray::from_slice(values);
        let expected: &dyn Array = &PrimitiveArray::from_slice(expected);
        assert!(*filter_with_bitmap(&column, &masks[0]) == *expected, "polars is wrong");
        move || masks.iter().for_each(|mask| drop(std::hint::black_box(filter_with_bitmap(&column, mask))))
    }
}

#[cfg(not(feature = "polars"))]
use Copy as NativeType;
#[cfg(feature = "polars")]
use polars::NativeType;

/// The lead over the fastest peer, and that peer's initial.
fn race<A: ArrowPrimitiveType<Native: NativeType>>(all: &BooleanBuffer, len: usize) -> (f64, char) {
    let column = PrimitiveArray::<A>::from_iter_values((0..len).map(A::Native::usize_as));
    let values: &[A::Native] = column.values();
    let masks: Vec<&[u8]> = all.values().chunks_exact(len / 8).collect();
    let for_arrow: Vec<BooleanArray> =
        (0..masks.len()).map(|index| all.slice(index * len, len).into()).collect();
    let ours =
        |mask, output: &mut [_]| Bitmap::<u8>::from_words(mask).unwrap().filter_into(values, output).unwrap();
    let arrow = |mask| arrow_select::filter::filter(&column, mask).unwrap();

    let [mut output, mut expected] = [(); 2].map(|()| vec![A::Native::usize_as(0); len + 1]);
    let count = branch_free(masks[0], values, &mut expected);
    expected.truncate(count);
    assert!(ours(masks[0], &mut output) == count && output[..count] == expected, "bitrev is wrong");
    assert!(arrow(&for_arrow[0]).as_primitive::<A>().values()[..] == expected, "arrow is wrong");

    #[cfg(feature = "polars")]
    let polars = polars::contender(&masks, values, &expected);
    let contenders: &mut [Contender<Vec<_>>] = &mut [
        &mut |output| masks.iter().for_each(|mask| _ = black_box(ours(mask, output))),
        &mut |output| masks.iter().for_each(|mask| _ = black_box(branch_free(mask, values, output))),
        &mut |_| for_arrow.iter().for_each(|mask| drop(black_box(arrow(mask)))),
        #[cfg(feature = "polars")]
        &mut |_| polars(),
    ];
    let race = Race::run(ROUNDS, &mut output, contenders);
    let leads =
        (1..contenders.len()).zip("lap".chars()).map(|(peer, initial)| (race.speedup(0, peer), initial));
    leads.min_by(|a, b| a.0.total_cmp(&b.0)).expect("there are peers")
}

fn main() {
    let args = Args::parse();
    println!("path: {:?}", bitrev::internals::Level::best());
    let polars = if cfg!(feature = "polars") { ", (p)olars-compute" } else { "" };
    println!("times as fast as the fastest of: a branch-free (l)oop, (a)rrow-select{polars}");
    let (masks, mut all) = (MASKS.map(|(percent, stretch)| mask(percent, stretch)), Vec::new());
    for size in &args.sizes {
        let race = match &size[..] {
            "1" => race::<Int8Type>,
            "2" => race::<Int16Type>,
            "4" => race::<Int32Type>,
            "8" => race::<Int64Type>,
            _ => race::<Decimal128Type>,
        };
        let headings = MASKS.map(
            |(percent, stretch)| if stretch == 1 { format!("{percent}%") } else { format!("by {stretch}") },
        );
        println!("\n{size:>2} bytes{}", headings.map(|heading| format!("{heading:>9}")).concat());
        let first = all.len();
        for len in LENGTHS {
            let row = masks.each_ref().map(|mask| race(mask, len));
            println!("{len:8}{}", row.map(|(lead, peer)| format!("{lead:7.2} {peer}")).concat());
            all.extend(row.map(|(lead, _)| lead));
        }
        println!("{}", summary(&all[first..]));
    }
    println!("\nall sizes: {}", summary(&all));
}
