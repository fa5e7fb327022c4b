//! `permute` beside other crates, a naive loop and `memcpy`.

use bitrev_benches::{Contender, Race, summary};
use fearless_simd::Level;

use crate::Args;
use crate::element::{Element, Memory, Slices};
use crate::loops::mirror;

/// In the order of [`Line::nanoseconds`]. The peers come last.
pub const NAMES: [&str; 6] = ["bitrev", "memcpy", "naive loop", "plonky2_util", "p3-util", "phastft"];
const MEMCPY: usize = 1;
const FIRST_PEER: usize = 3;

/// The results for one element size.
pub struct Table {
    pub element_bytes: usize,
    pub lines: Vec<Line>,
}

/// The results for one length.
pub struct Line {
    pub bits: u32,
    /// Per element, for each contender that takes the type.
    pub nanoseconds: Vec<f64>,
    /// How many times as fast as the fastest peer.
    pub lead: f64,
}

pub fn run<T: Element>(args: &Args) -> Table {
    println!("bits{}    lead  (ns per element)", NAMES.map(|name| format!("{name:>13}")).concat());
    let mut lines = Vec::new();
    for bits in args.bits_or(10..=24) {
        let line = race::<T>(args, bits);
        let cell =
            |index| line.nanoseconds.get(index).map_or(format!("{:>13}", "-"), |time| format!("{time:13.3}"));
        println!("{bits:4}{}{:7.2}x", (0..NAMES.len()).map(cell).collect::<String>(), line.lead);
        lines.push(line);
    }
    println!(
        "lead over the fastest peer: {}",
        summary(&lines.iter().map(|line| line.lead).collect::<Vec<_>>())
    );
    Table { element_bytes: size_of::<T>(), lines }
}

fn race<T: Element>(args: &Args, bits: u32) -> Line {
    let len = 1 << bits;
    let (mut data, mut spare) = (Memory::<T>::new(len, args.offset), Memory::new(len, args.offset));
    let mut slices = Slices { data: data.elements(), spare: spare.elements() };
    let level = Level::new();
    let mut phastft = T::PHASTFT.map(|_| |slices: &mut Slices<T>| T::PHASTFT.unwrap()(level, slices.data));
    let always: [Contender<Slices<T>>; 5] = [
        &mut |slices| bitrev::permute(slices.data).unwrap(),
        &mut Slices::memcpy,
        &mut |slices| naive(slices.data),
        &mut |slices| plonky2_util::reverse_index_bits_in_place(slices.data),
        &mut |slices| p3_util::reverse_slice_index_bits(slices.data),
    ];
    let mut contenders = Vec::from(always);
    contenders.extend(phastft.as_mut().map(|phastft| phastft as Contender<_>));

    // A contender that agrees with bitrev undoes its work.
    for index in MEMCPY + 1..contenders.len() {
        contenders[0](&mut slices);
        contenders[index](&mut slices);
        assert!(slices.data == slices.spare, "{} disagrees with bitrev", NAMES[index]);
    }

    let race = Race::run(args.rounds.into(), &mut slices, &mut contenders);
    Line {
        bits,
        nanoseconds: (0..contenders.len()).map(|index| race.seconds(index) * 1e9 / len as f64).collect(),
        lead: (FIRST_PEER..contenders.len()).map(|peer| race.speedup(0, peer)).fold(f64::INFINITY, f64::min),
    }
}

fn naive<T>(data: &mut [T]) {
    let bits = data.len().ilog2();
    for index in 0..data.len() {
        let partner = mirror(index, bits);
        if index < partner {
            data.swap(index, partner);
        }
    }
}
