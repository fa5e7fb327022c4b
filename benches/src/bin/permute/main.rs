//! The bit-reversal permutation beside its peers, plain loops and `memcpy`.

mod chart;
mod copies;
mod element;
mod loops;
mod peers;
mod scaling;
#[cfg(feature = "stwo")]
mod stwo;

use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::{Parser, ValueEnum};

use element::Element;

#[derive(Clone, Copy, ValueEnum)]
enum Mode {
    /// `permute` beside other crates, a naive loop and memcpy
    Peers,
    /// `permute` beside stwo's
    #[cfg(feature = "stwo")]
    Stwo,
    /// In place and into another buffer, as a share of memcpy's speed, from 16 KiB to 256 MiB
    Copies,
    /// `permute_into` beside a gather loop
    Into,
    /// `permute_rows` beside a loop of row swaps
    Rows,
    /// `permute_chunks` beside a loop of `permute`
    Chunks,
    /// Each function's time relative to memcpy, from 64 MiB to 1 GiB
    Scaling,
}

/// Times the bit-reversal permutation. Each figure is a median over interleaved rounds.
#[derive(Parser)]
struct Args {
    #[arg(default_value = "peers")]
    mode: Mode,
    /// Element sizes in bytes
    #[arg(long, value_delimiter = ',', default_value = "4,8,16,32")]
    sizes: Vec<usize>,
    /// Base-2 logarithms of the number of elements or rows, such as 10-24 or 4,10,16 [default: by mode]
    #[arg(long, value_delimiter = ',', value_parser = parse_range)]
    bits: Vec<RangeInclusive<u32>>,
    /// Row widths in elements, such as 1-256 [default: by mode]
    #[arg(long, value_delimiter = ',', value_parser = parse_range)]
    widths: Vec<RangeInclusive<u32>>,
    /// Bytes from a page boundary to the data, rounded up to the element's alignment; glibc gives a large Vec 16
    #[arg(long, default_value_t = 16)]
    offset: usize,
    /// Rounds per figure
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    /// Also draw the peers' table to this SVG file
    #[arg(long)]
    chart: Option<PathBuf>,
}

impl Args {
    fn bits_or(&self, default: impl IntoIterator<Item = u32>) -> Vec<u32> {
        listed_or(&self.bits, default)
    }

    fn widths_or(&self, default: impl IntoIterator<Item = u32>) -> Vec<u32> {
        listed_or(&self.widths, default)
    }
}

fn listed_or(ranges: &[RangeInclusive<u32>], default: impl IntoIterator<Item = u32>) -> Vec<u32> {
    if ranges.is_empty() { default.into_iter().collect() } else { ranges.iter().cloned().flatten().collect() }
}

fn parse_range(text: &str) -> Result<RangeInclusive<u32>> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let range = first.parse()?..=last.parse()?;
    (!range.is_empty()).then_some(range).context("the range is empty")
}

fn main() -> Result<()> {
    let args = Args::parse();
    if args.chart.is_some() && !matches!(args.mode, Mode::Peers) {
        bail!("only the mode `peers` draws a chart");
    }
    println!("path: {:?}", bitrev::internals::Level::best());
    #[cfg(feature = "stwo")]
    if let Mode::Stwo = args.mode {
        stwo::run(&args);
        return Ok(());
    }
    let (mut tables, mut shares) = (Vec::new(), Vec::new());
    for &size in &args.sizes {
        match size {
            4 => run::<f32>(&args, &mut tables, &mut shares),
            8 => run::<f64>(&args, &mut tables, &mut shares),
            16 => run::<[u64; 2]>(&args, &mut tables, &mut shares),
            32 => run::<[u64; 4]>(&args, &mut tables, &mut shares),
            _ => bail!("cannot time elements of {size} bytes: choose from 4, 8, 16 and 32"),
        }
    }
    if !shares.is_empty() {
        copies::summarise(&shares);
    }
    if !tables.is_empty() {
        let leads: Vec<f64> = tables.iter().flat_map(|table| &table.lines).map(|line| line.lead).collect();
        println!("\nlead over the fastest peer, all sizes: {}", bitrev_benches::summary(&leads));
    }
    args.chart.map_or(Ok(()), |file| chart::draw(&file, &tables))
}

fn run<T: Element>(args: &Args, tables: &mut Vec<peers::Table>, shares: &mut Vec<copies::Shares>) {
    println!("\n{}-byte elements", size_of::<T>());
    match args.mode {
        Mode::Peers => tables.push(peers::run::<T>(args)),
        #[cfg(feature = "stwo")]
        Mode::Stwo => unreachable!("it has one size"),
        Mode::Copies => shares.extend(copies::run::<T>(args)),
        Mode::Into => loops::into::<T>(args),
        Mode::Rows => loops::rows::<T>(args),
        Mode::Chunks => loops::chunks::<T>(args),
        Mode::Scaling => scaling::run::<T>(args),
    }
}
