//! Counts each scalar operation beside its twin in `core`.

#![no_std]
#![no_main]

use bitrev_conformance::{Int, compare};
use bitrev_firmware::count::{Comparison, Probe, with_second_caller};

/// Runs on a dense and a sparse value with each count of trailing zeros, or of leading zeros for `clz`.
#[inline(never)]
fn measure<T: Int, R: Int>(operation: &'static str, probes: [Probe<T, R>; 2], from_top: bool) {
    let comparison = Comparison { operation, subject: T::NAME, len: 0, peer: "core", probes };
    comparison.announce(2 * (T::BITS as usize + 1));
    let dense = T::from_bits(0xdead_beef_cafe_babe_8123_4567_89ab_cdef);
    for mut input in [dense, T::from_bits(if from_top { 1 << (T::BITS - 1) } else { 1 })] {
        for bits in 0..=T::BITS {
            let [ours, cores] = comparison.run(input, bits);
            if let Err(mismatch) = compare(ours, Some(cores), Some(ours)) {
                defmt::panic!("wrong result at step {=u32}: {:#x}", bits, mismatch);
            }
            input = if from_top { input.drop_low_bit() } else { input.push_low_bit(false) };
        }
    }
}

macro_rules! scalars {
    ($($word:ty),+) => {
        $(scalars!(brev $word, |x, _| -> $word, bitrev::brev(x), x.reverse_bits());)+
        $(scalars!(ctz $word, |x, _| -> u32, bitrev::ctz(x), x.trailing_zeros());)+
        $(scalars!(clz $word, |x, _| -> u32, bitrev::clz(x), x.leading_zeros());)+
        $(scalars!(popc $word, |x, _| -> u32, bitrev::popc(x), x.count_ones());)+
        $(scalars!(ffs $word, |x, _| -> u32, bitrev::ffs(x), if x == 0 { 0 } else { x.trailing_zeros() + 1 });)+
        $(scalars!(
            checked_brev_low $word, |x, bits| -> $word,
            bitrev::checked_brev_low(x, bits).unwrap_or(0),
            <$word>::BITS.checked_sub(bits).map(|unused| x.reverse_bits().unbounded_shr(unused)).unwrap_or(0)
        );)+
    };
    ($op:ident $word:ty, |$x:ident, $bits:pat_param| -> $result:ty, $ours:expr, $cores:expr) => {{
        extern "C" fn ours<const CALLER: u8>($x: $word, $bits: u32) -> $result {
            $ours
        }
        extern "C" fn cores($x: $word, $bits: u32) -> $result {
            $cores
        }
        let ours = with_second_caller(ours::<0>, ours::<1>);
        measure(stringify!($op), [ours, cores], matches!(stringify!($op), "clz"));
    }};
}

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    scalars!(u8, u16, u32, u64, u128);
    bitrev_firmware::finish()
}
