//! `permute` beside stwo's SIMD bit reversal, which takes 4-byte elements that start on a cache line.

use bitrev_benches::{Contender, Race, summary};
use stwo::core::fields::m31::M31;
use stwo::prover::backend::simd::bit_reverse::bit_reverse_m31;
use stwo::prover::backend::simd::column::BaseColumn;

use crate::Args;

pub fn run(args: &Args) {
    let lead = |bits: u32| {
        let mut column: BaseColumn = (0..1 << bits).map(M31::from_u32_unchecked).collect();
        let mut contenders: [Contender<BaseColumn>; 2] =
            [&mut |column| bitrev::permute(column.as_mut_slice()).unwrap(), &mut |column| {
                bit_reverse_m31(&mut column.data)
            }];
        contenders.iter_mut().for_each(|contender| contender(&mut column));
        assert!(
            column.as_slice().iter().zip(0..).all(|(value, index)| value.0 == index),
            "stwo disagrees with bitrev"
        );
        let lead = Race::run(args.rounds.into(), &mut column, &mut contenders).speedup(0, 1);
        println!("2^{bits}: {lead:.2}x");
        lead
    };
    // It takes nothing shorter.
    println!("lead over stwo: {}", summary(&args.bits_or(14..=24).into_iter().map(lead).collect::<Vec<_>>()));
}
