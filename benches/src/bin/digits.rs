//! `permute_digits` beside `permute`, and beside a table of swaps such as CMSIS-DSP's.

use std::hint::black_box;

use bitrev_benches::{Race, geometric_mean};

const ROUNDS: usize = 15;

/// The radices of an FFT of `2^bits` points, whose first stage takes the bits that are left over.
fn radices(bits: u32, digit_bits: u32) -> Vec<usize> {
    let first = Some(1 << (bits % digit_bits)).filter(|&radix| radix > 1);
    first.into_iter().chain((0..bits / digit_bits).map(|_| 1 << digit_bits)).collect()
}

/// The fewest swaps that reverse the digits.
fn swaps(radices: &[usize]) -> Vec<[u32; 2]> {
    let mut goals: Vec<u32> = (0..radices.iter().product::<usize>() as u32).collect();
    let undoing: Vec<_> = radices.iter().rev().copied().collect();
    bitrev::permute_digits(&mut goals, &undoing).expect("the radices fit");
    let mut swaps = Vec::new();
    for index in 0..goals.len() {
        while goals[index] as usize != index {
            let goal = goals[index];
            swaps.push([index as u32, goal]);
            goals.swap(index, goal as usize);
        }
    }
    swaps
}

fn swap_all<T>(data: &mut [T], swaps: &[[u32; 2]]) {
    swaps.iter().for_each(|&[a, b]| data.swap(a as usize, b as usize));
}

fn print_row<const WORDS: usize>(digit_bits: u32, lengths: &[u32]) {
    print!("{:>5}{:>6}", 4 * WORDS, 1 << digit_bits);
    let mut times = Vec::new();
    for &bits in lengths {
        let radices = radices(bits, digit_bits);
        let swaps = swaps(&radices);
        // At 16 bytes past a cache line, where a large allocation starts.
        let mut words = vec![0_u32; (WORDS << bits) + 20];
        let start = words.as_ptr().align_offset(64) + 4;
        let mut data = words[start..][..WORDS << bits].as_chunks_mut::<WORDS>().0;
        data.iter_mut().zip(0..).for_each(|(element, index)| element[0] = index);
        let mut by_table = data.to_vec();
        swap_all(&mut by_table, &swaps);
        bitrev::permute_digits(data, &radices).expect("the radices fit");
        assert!(data == by_table, "the table is wrong");
        let race = Race::run(
            ROUNDS,
            &mut data,
            &mut [
                &mut |data| bitrev::permute_digits(data, black_box(&radices)).expect("the radices fit"),
                &mut |data| bitrev::permute(data).expect("the length is a power of two"),
                &mut |data| swap_all(data, &swaps),
            ],
        );
        times.push(race.speedup(1, 0));
        print!("{:>6.1} ({:4.1})", race.speedup(1, 0), race.speedup(0, 2));
    }
    println!("{:>7.2}", geometric_mean(&times));
}

fn main() {
    let lengths = [6, 8, 9, 10, 11, 12, 15, 18, 22];
    println!("the time as a multiple of permute's (and how many times as fast it is as the table)");
    println!("bytes radix{}   mean", lengths.map(|bits| format!("{:>13}", format!("2^{bits}"))).concat());
    for digit_bits in [3, 2] {
        print_row::<1>(digit_bits, &lengths);
        print_row::<2>(digit_bits, &lengths);
        print_row::<4>(digit_bits, &lengths);
    }
}
