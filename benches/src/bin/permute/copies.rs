//! The permutation as a share of `memcpy`'s speed, and the `_into` forms beside a copy that is then permuted in place.

use bitrev_benches::{Contender, Race, summary};

use crate::Args;
use crate::element::{Element, Memory, Slices};

/// The base-2 logarithms of the sizes in bytes: 16 KiB to 256 MiB.
const SIZES: [u32; 8] = [14, 16, 18, 20, 22, 24, 26, 28];

/// One line of the table.
pub struct Shares {
    in_place: f64,
    into: f64,
    /// How many times as fast `into` is as a copy followed by the form in place.
    fusion: f64,
}

/// Each size is rounded down to a power of two of rows.
pub fn run<T: Element>(args: &Args) -> Vec<Shares> {
    println!("width       bytes  in place      into  into, over a copy and then in place");
    let shapes = args.widths_or([1]).into_iter().flat_map(|width| SIZES.map(|size| (width as usize, size)));
    let line = |(width, size): (usize, u32)| {
        let len = width << ((1 << size) / (width * size_of::<T>())).ilog2();
        let shares = race::<T>(args, len, width);
        let Shares { in_place, into, fusion } = shares;
        println!("{width:5}{:12}{in_place:10.2}{into:10.2}{fusion:9.2}x", len * size_of::<T>());
        shares
    };
    shapes.map(line).collect()
}

fn race<T: Element>(args: &Args, len: usize, width: usize) -> Shares {
    let (mut data, mut spare) = (Memory::<T>::new(len, args.offset), Memory::new(len, args.offset));
    let mut slices = Slices { data: data.elements(), spare: spare.elements() };
    let mut in_place = |Slices { spare, .. }: &mut Slices<T>| {
        if width == 1 { bitrev::permute(spare) } else { bitrev::permute_rows(spare, width) }.unwrap()
    };
    let mut into = |Slices { data, spare }: &mut Slices<T>| {
        if width == 1 {
            bitrev::permute_into(data, spare)
        } else {
            bitrev::permute_rows_into(data, spare, width)
        }
        .unwrap()
    };
    into(&mut slices);
    in_place(&mut slices);
    assert!(slices.data == slices.spare, "the two forms disagree");

    let mut in_two_steps = move |slices: &mut Slices<T>| {
        slices.memcpy();
        in_place(slices);
    };
    let mut contenders: [Contender<_>; 4] =
        [&mut Slices::memcpy, &mut in_place, &mut into, &mut in_two_steps];
    let race = Race::run(args.rounds.into(), &mut slices, &mut contenders);
    Shares { in_place: race.speedup(1, 0), into: race.speedup(2, 0), fusion: race.speedup(2, 3) }
}

pub fn summarise(lines: &[Shares]) {
    let shares: Vec<f64> = lines.iter().flat_map(|line| [line.in_place, line.into]).collect();
    println!("\nshare of memcpy's speed: {}", summary(&shares));
    println!("into, over two steps: {}", summary(&lines.iter().map(|line| line.fusion).collect::<Vec<_>>()));
}
