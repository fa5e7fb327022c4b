//! `popc_below` and `nth_one` beside the forms that are usually written by hand.

use std::hint::black_box;

use bitrev_benches::Race;

/// More than a branch predictor learns. A Zen 3 learns the loop's branches for 2,048.
const QUERIES: usize = 1 << 16;
const ROUNDS: usize = 31;

static SELECT_IN_BYTE: [u8; 8 * 256] = {
    let (mut table, mut index) = ([0; 8 * 256], 0);
    while index < table.len() {
        table[index] = bitrev::soft::nth_one_u8(index as u8, index as u32 / 256) as u8;
        index += 1;
    }
    table
};

/// The work of one contender, which is compiled into its loop.
macro_rules! contender {
    ($queries:ident, $answers:ident, |$x:pat_param, $n:pat_param| $answer:expr) => {
        &mut |(): &mut ()| {
            let mut sum = 0_u32;
            for &($x, $n) in black_box(&$queries) {
                // Also keeps the compiler from answering several at once.
                sum = black_box(sum.wrapping_add($answer));
            }
            assert_eq!(sum, $answers, "a contender is wrong");
        }
    };
}

macro_rules! race_words {
    ($($word:ty),+) => {$(
        for (density, ands) in [("1/2", 1), ("1/8", 3)] {
            const BITS: u32 = <$word>::BITS;
            let mut random = fastrand::Rng::with_seed(1);
            let words: Vec<_> = (0..QUERIES)
                .map(|_| (0..ands).fold(<$word>::MAX, |word, _| word & random.u128(..) as $word) | 1 << (BITS - 1))
                .collect();
            let subject = format!("{:<5}{density:>5}", stringify!($word));

            let queries: Vec<_> = words.iter().map(|&x| (x, random.u32(..BITS))).collect();
            let answers: u32 = queries.iter().map(|&(x, position)| (x << (BITS - 1 - position) << 1).count_ones()).sum();
            let race = Race::run(ROUNDS, &mut (), &mut [
                contender!(queries, answers, |x, position| bitrev::popc_below(x, position)),
                contender!(queries, answers, |x, position| {
                    (if position < BITS { x & !(<$word>::MAX << position) } else { x }).count_ones()
                }),
            ]);
            print_row("popc_below", &subject, &race, &["mask"]);

            let queries: Vec<_> = words.iter().map(|&x| (x, random.u32(..x.count_ones()))).collect();
            let answers: u32 = queries.iter().map(|&(x, n)| bitrev::soft::nth_one_u128(x.into(), n)).sum();
            let race = Race::run(ROUNDS, &mut (), &mut [
                contender!(queries, answers, |x, n| bitrev::nth_one(x, n)),
                contender!(queries, answers, |x, n| (0..n).fold(x, |x, _| x & x.wrapping_sub(1)).trailing_zeros()),
                contender!(queries, answers, |mut x, mut n| {
                    let mut position = 0;
                    for bits in (0..BITS.ilog2()).rev().map(|step| 1 << step) {
                        if let Some(rest) = n.checked_sub((x & !(<$word>::MAX << bits)).count_ones()) {
                            (x, n, position) = (x >> bits, rest, position + bits);
                        }
                    }
                    position
                }),
                contender!(queries, answers, |x, n| in_halves(x.into(), n, BITS, broadword)),
                #[cfg(all(target_arch = "x86_64", target_feature = "bmi2"))]
                contender!(queries, answers, |x, n| in_halves(x.into(), n, BITS, |x, n| {
                    // SAFETY: the whole build may use BMI2.
                    unsafe { std::arch::x86_64::_pdep_u64(1 << n, x) }.trailing_zeros()
                })),
            ]);
            let peers = ["loop", "bisection", "broadword", "pdep"];
            print_row("nth_one", &subject, &race, &peers[..3 + usize::from(cfg!(target_feature = "bmi2"))]);
        }
    )+};
}

/// Vigna's method. Like the other peers but the loop, it takes for granted that the bit exists.
#[inline(always)]
fn broadword(x: u64, n: u32) -> u32 {
    const EACH_BYTE: u64 = u64::MAX / 255;
    let pairs = x - ((x >> 1) & (0x55 * EACH_BYTE));
    let nibbles = (pairs & (0x33 * EACH_BYTE)) + ((pairs >> 2) & (0x33 * EACH_BYTE));
    let sums = ((nibbles + (nibbles >> 4)) & (0x0f * EACH_BYTE)).wrapping_mul(EACH_BYTE);
    let passed = (((u64::from(n) * EACH_BYTE) | (0x80 * EACH_BYTE)) - sums) & (0x80 * EACH_BYTE);
    let start = ((passed >> 7).wrapping_mul(EACH_BYTE) >> 53) as u32 & 56;
    let rest = n - u32::from(((sums << 8) >> start) as u8);
    start + u32::from(SELECT_IN_BYTE[(rest as usize % 8) << 8 | usize::from((x >> start) as u8)])
}

#[inline(always)]
fn in_halves(x: u128, n: u32, bits: u32, select: impl Fn(u64, u32) -> u32) -> u32 {
    let (half, n, start) = match n.checked_sub((x as u64).count_ones()) {
        Some(rest) if bits > 64 => ((x >> 64) as u64, rest, 64),
        _ => (x as u64, n, 0),
    };
    start + select(half, n)
}

fn print_row(operation: &str, subject: &str, race: &Race, peers: &[&str]) {
    let cells = (1..).zip(peers).map(|(index, peer)| format!("  {:5.2} {peer}", race.speedup(0, index)));
    let nanoseconds = race.seconds(0) * 1e9 / QUERIES as f64;
    println!("{operation:<12}{subject}{nanoseconds:6.2} ns{}", cells.collect::<String>());
}

fn main() {
    println!("type, share of bits set, bitrev's time, and how many times as fast it is as each peer");
    race_words!(u8, u16, u32, u64, u128);
}
