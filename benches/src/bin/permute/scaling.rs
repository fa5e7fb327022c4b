//! Whether the functions keep their distance from `memcpy` as the data outgrows every cache.

use bitrev_benches::{Contender, Race, SCALING_MIB, print_scaling};

use crate::Args;
use crate::element::{Element, Memory, Slices};

type Function<T> = fn(&mut Slices<T>) -> Result<(), bitrev::Error>;

const ROW_WIDTH: usize = 64;
const CHUNK_LEN: usize = 1 << 10;

pub fn run<T: Element>(args: &Args) {
    let len_of = |mebibytes: usize| (mebibytes << 20) / size_of::<T>();
    let [.., largest] = SCALING_MIB.map(len_of);
    let (mut data, mut spare) = (Memory::<T>::new(largest, args.offset), Memory::new(largest, args.offset));
    let functions: [(&str, Function<T>); 8] = [
        ("permute", |slices| bitrev::permute(slices.data)),
        ("permute_into", |slices| bitrev::permute_into(slices.data, slices.spare)),
        ("permute_rows", |slices| bitrev::permute_rows(slices.data, ROW_WIDTH)),
        ("permute_chunks", |slices| bitrev::permute_chunks(slices.data, CHUNK_LEN)),
        ("par_permute", |slices| bitrev::par_permute(slices.data)),
        ("par_permute_into", |slices| bitrev::par_permute_into(slices.data, slices.spare)),
        ("par_permute_rows", |slices| bitrev::par_permute_rows(slices.data, ROW_WIDTH)),
        ("par_permute_chunks", |slices| bitrev::par_permute_chunks(slices.data, CHUNK_LEN)),
    ];

    let races = SCALING_MIB.map(len_of).map(|len| {
        let mut calls =
            functions.map(|(_, function)| move |slices: &mut Slices<T>| function(slices).unwrap());
        let mut memcpy = Slices::memcpy;
        let mut contenders: Vec<Contender<Slices<T>>> = vec![&mut memcpy];
        contenders.extend(calls.iter_mut().map(|call| call as Contender<_>));
        let mut slices = Slices { data: &mut data.elements()[..len], spare: &mut spare.elements()[..len] };
        Race::run(args.rounds.into(), &mut slices, &mut contenders)
    });

    let times =
        races.each_ref().map(|race| (1..=functions.len()).map(|index| race.speedup(0, index)).collect());
    print_scaling(functions.map(|(name, _)| name), &times);
    let rates = races.iter().zip(SCALING_MIB).map(|(race, size)| size as f64 / 1024.0 / race.seconds(0));
    println!("{:20}{}", "memcpy, GiB/s", rates.map(|rate| format!("{rate:10.1}")).collect::<String>());
}
