//! Whether the functions keep their distance from `memcpy` as the data outgrows every cache.

use bitrev_benches::{Race, SCALING_BYTES, print_scaling};

use crate::Args;
use crate::element::{Element, Memory, Slices};

type Function<T> = fn(&mut Slices<T>) -> Result<(), bitrev::Error>;

const ROW_WIDTH: usize = 64;
const CHUNK_LEN: usize = 1 << 10;

pub fn run<T: Element>(args: &Args) {
    let largest = SCALING_BYTES / size_of::<T>();
    let (mut data, mut spare) = (Memory::<T>::new(largest, args.offset), Memory::new(largest, args.offset));
    let functions: [(&str, Function<T>); 10] = [
        ("permute", |slices| bitrev::permute(slices.data)),
        ("permute_into", |slices| bitrev::permute_into(slices.data, slices.spare)),
        ("permute_rows", |slices| bitrev::permute_rows(slices.data, ROW_WIDTH)),
        ("permute_chunks", |slices| bitrev::permute_chunks(slices.data, CHUNK_LEN)),
        ("permute_rows_into", |slices| bitrev::permute_rows_into(slices.data, slices.spare, ROW_WIDTH)),
        ("permute_chunks_into", |slices| bitrev::permute_chunks_into(slices.data, slices.spare, CHUNK_LEN)),
        ("par_permute", |slices| bitrev::par_permute(slices.data)),
        ("par_permute_into", |slices| bitrev::par_permute_into(slices.data, slices.spare)),
        ("par_permute_rows", |slices| bitrev::par_permute_rows(slices.data, ROW_WIDTH)),
        ("par_permute_chunks", |slices| bitrev::par_permute_chunks(slices.data, CHUNK_LEN)),
    ];

    print_scaling(functions.map(|(name, _)| name), |index, bytes| {
        let len = bytes / size_of::<T>();
        let mut slices = Slices { data: &mut data.elements()[..len], spare: &mut spare.elements()[..len] };
        let mut call = |slices: &mut Slices<T>| functions[index].1(slices).unwrap();
        Race::run(args.rounds.into(), &mut slices, &mut [&mut Slices::memcpy, &mut call]).speedup(0, 1)
    });
}
