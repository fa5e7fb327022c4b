//! `bitrev bench`: each bulk operation beside a plain copy that moves as many bytes.

mod cpu;
mod device;

use std::io::{self, Write};

use anyhow::Result;
use bitrev_conformance::for_each_int;

use crate::device::Device;
use crate::operation::{Each, Element, Operation, Permute};

const PERMUTATIONS: [Permute; 5] = [
    Permute::Whole,
    Permute::Into,
    Permute::Chunks { len: 16 },
    Permute::Chunks { len: 4096 },
    Permute::Rows { width: 64 },
];
const DENSITIES: [u32; 3] = [1, 10, 50];

/// A processor under measurement. Each method gives the figures of one row.
trait Rig {
    fn map<T: Element>(&self, operation: impl Operation<T>, data: &[T]) -> Result<String>;
    /// The permutation with one swap per element.
    fn naive_permute<T: Element>(&self, data: &[T]) -> Result<String>;
    fn count_ones(&self, words: &[u64]) -> Result<String>;
    fn positions(&self, words: &[u64], ones: usize) -> Result<String>;
}

pub fn run(mib: Option<usize>) -> Result<()> {
    let device = Device::open(bitrev_cuda::PTX)?;
    let timed = "median ms   copy ms   speed of copy";
    table(&cpu::Cpu, "CPU, one thread", mib.unwrap_or(64), timed)?;
    if device.is_emulator {
        let counted = "  sectors      copy  sectors / copy  bank conflicts";
        table(&device, "emulator, which counts 32-byte sectors and measures no time", 1, counted)
    } else {
        table(&device, &device.name, mib.unwrap_or(1024), timed)
    }
}

fn table(rig: &impl Rig, title: &str, mib: usize, columns: &str) -> Result<()> {
    let mut out = io::stdout().lock();
    writeln!(out, "{title}: {mib} MiB\n{:<26}{:<22}{columns}", "operation", "data")?;
    let mut row =
        |operation: &str, data: String, figures: String| writeln!(out, "{operation:<26}{data:<22}{figures}");
    let elements = |bytes: usize| format!("{bytes}-byte elements");

    let mut random = fastrand::Rng::with_seed(1);
    let data: Vec<u128> = (0..mib << 16).map(|_| random.u128(..)).collect();
    for operation in Each::ALL {
        for_each_int!(T in [u8, u16, u32, u64] => {
            let figures = rig.map::<T>(operation, bytemuck::cast_slice(&data))?;
            row(Operation::<T>::name(operation), elements(size_of::<T>()), figures)?;
        });
    }
    for_each_int!(T in [u32, u64, u128, [u128; 2]] => {
        let data = bytemuck::cast_slice::<_, T>(&data);
        for operation in PERMUTATIONS {
            let name = match (Operation::<T>::name(operation), operation) {
                (name, Permute::Rows { width: size } | Permute::Chunks { len: size }) => {
                    format!("{name} of {size}")
                }
                (name, _) => name.to_owned(),
            };
            row(&name, elements(size_of::<T>()), rig.map(operation, data)?)?;
        }
        row("naive swaps, for contrast", elements(size_of::<T>()), rig.naive_permute(data)?)?;
    });
    row("count_ones", "50% set".to_owned(), rig.count_ones(bytemuck::cast_slice(&data))?)?;

    // At 50% the `u32` positions of this many bits fill the buffer size.
    let log_bits = mib.ilog2() + 19;
    for percent in DENSITIES {
        let mut word = || (0..64).fold(0, |word, _| (word << 1) | u64::from(random.u32(..100) < percent));
        let words: Vec<u64> = (0..1 << (log_bits - 6)).map(|_| word()).collect();
        let ones = words.iter().map(|word| word.count_ones() as usize).sum();
        row(
            "positions_into, u32",
            format!("2^{log_bits} bits, {percent}% set"),
            rig.positions(&words, ones)?,
        )?;
    }
    Ok(writeln!(out)?)
}

/// The figures for some work and a copy, each of which gives its own seconds. They alternate after a warm-up.
fn race(
    rounds: usize,
    mut work: impl FnMut() -> Result<f64>,
    mut copy: impl FnMut() -> Result<f64>,
) -> Result<String> {
    let mut round = |_| Ok((work()?, copy()?));
    round(0)?;
    let (work, copy): (Vec<_>, Vec<_>) = (0..rounds).map(round).collect::<Result<_>>()?;
    let [work, copy] = [work, copy].map(|mut seconds| {
        seconds.sort_by(f64::total_cmp);
        seconds[rounds / 2] * 1e3
    });
    Ok(format!("{work:>9.3}{copy:>10.3}{:>15.0}%", 100.0 * copy / work))
}
