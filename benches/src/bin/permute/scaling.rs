//! Whether the functions keep their distance from `memcpy` as the data outgrows every cache.

use bitrev_benches::{Contender, Race};

use crate::Args;
use crate::element::{Element, Memory, Slices};

const MEBIBYTES: [usize; 3] = [64, 256, 1024];
const ROW_WIDTH: usize = 64;
const CHUNK_LEN: usize = 1 << 10;

pub fn run<T: Element>(args: &Args) {
    let len_of = |mebibytes: usize| (mebibytes << 20) / size_of::<T>();
    let [.., largest] = MEBIBYTES.map(len_of);
    let (mut data, mut spare) = (Memory::<T>::new(largest, args.offset), Memory::new(largest, args.offset));
    let functions: [(&str, fn(&mut Slices<T>) -> Result<(), bitrev::Error>); 8] = [
        ("permute", |slices| bitrev::permute(slices.data)),
        ("permute_into", |slices| bitrev::permute_into(slices.data, slices.spare)),
        ("permute_rows", |slices| bitrev::permute_rows(slices.data, ROW_WIDTH)),
        ("permute_chunks", |slices| bitrev::permute_chunks(slices.data, CHUNK_LEN)),
        ("par_permute", |slices| bitrev::par_permute(slices.data)),
        ("par_permute_into", |slices| bitrev::par_permute_into(slices.data, slices.spare)),
        ("par_permute_rows", |slices| bitrev::par_permute_rows(slices.data, ROW_WIDTH)),
        ("par_permute_chunks", |slices| bitrev::par_permute_chunks(slices.data, CHUNK_LEN)),
    ];

    let races = MEBIBYTES.map(len_of).map(|len| {
        let mut calls =
            functions.map(|(_, function)| move |slices: &mut Slices<T>| function(slices).unwrap());
        let mut memcpy = Slices::memcpy;
        let mut contenders: Vec<Contender<Slices<T>>> = vec![&mut memcpy];
        contenders.extend(calls.iter_mut().map(|call| call as Contender<_>));
        let mut slices = Slices { data: &mut data.elements()[..len], spare: &mut spare.elements()[..len] };
        Race::run(args.rounds.into(), &mut slices, &mut contenders)
    });

    println!("time over memcpy's  {}   growth", MEBIBYTES.map(|size| format!("{size:6} MiB")).concat());
    for (index, (name, _)) in functions.iter().enumerate() {
        let ratios @ [first, .., last] = races.each_ref().map(|race| race.speedup(0, index + 1));
        println!("{name:20}{}{:8.2}x", ratios.map(|ratio| format!("{ratio:10.2}")).concat(), last / first);
    }
    let rates = races.iter().zip(MEBIBYTES).map(|(race, size)| size as f64 / 1024.0 / race.seconds(0));
    println!("{:20}{}", "memcpy, GiB/s", rates.map(|rate| format!("{rate:10.1}")).collect::<String>());
}
