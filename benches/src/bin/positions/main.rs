//! `Bitmap` beside arrow-buffer, fixedbitset, roaring, CRoaring and a plain ctz loop.

mod contenders;
mod inputs;
mod lengths;
mod scaling;
mod twins;
mod wrapper;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use bitrev::internals::Level;
use bitrev_benches::{Contender, Race, geometric_mean, path_named, summary};
use clap::{Parser, ValueEnum};
use contenders::{Comparison, Forms, Job};
use inputs::{BITS, Density};

const ROUNDS: usize = 15;

#[derive(Clone, Copy, ValueEnum)]
enum Mode {
    /// `positions_into` beside every peer
    Bulk,
    /// `positions_into` beside CRoaring and a ctz loop, from 64 bits to 2^24
    Lengths,
    /// The iterators and `count_ones` beside Arrow's
    Arrow,
    /// Zeros, the other bit order, scans backwards and batches, each beside the plain job
    Twins,
    /// Time relative to `memcpy`, from 64 MiB to 1 GiB
    Scaling,
}

#[derive(Parser)]
#[command(about = "bitrev's Bitmap beside its peers")]
struct Args {
    mode: Mode,
    /// Measure these instead of synthetic bitmaps. Each file in a folder lists one bitmap's positions, with commas
    folders: Vec<PathBuf>,
    /// Take this path (avx512, avx512vl, avx2, ssse3, neon, generic) instead of calling the public functions
    #[arg(long, value_parser = path_named)]
    path: Option<Level>,
    /// Only the synthetic bitmaps whose names contain this, such as "50%" or "patches"
    #[arg(long, default_value = "")]
    filter: String,
    /// Cut each synthetic bitmap into separate ones of this many bits
    #[arg(long, default_value_t = BITS as u32, value_parser = clap::value_parser!(u32).range(64..=BITS as i64))]
    bits: u32,
}

/// Bitmaps that are timed together.
struct Set {
    name: String,
    bitmaps: Vec<Forms>,
}

impl Set {
    /// Times the jobs, after checking that each gives what `expected` makes of a bitmap's positions.
    fn race(&self, jobs: &[Job], expected: fn(&[u32]) -> Vec<u32>) -> Race {
        let longest = self.bitmaps.iter().map(|forms| forms.sample.positions.len()).max().unwrap_or(0);
        // A run takes two elements, and may hold one position.
        let mut output = vec![0; 2 * longest + 1];
        for forms in &self.bitmaps {
            let expected = expected(&forms.sample.positions);
            for (index, job) in jobs.iter().enumerate() {
                output[..expected.len()].fill(u32::MAX);
                let count = job(forms, &mut output);
                assert!(output[..count] == expected, "{}: contender {index} is wrong", self.name);
            }
        }
        let mut passes: Vec<_> = jobs
            .iter()
            .map(|job| {
                move |output: &mut Vec<u32>| self.bitmaps.iter().for_each(|forms| _ = job(forms, output))
            })
            .collect();
        let mut contenders: Vec<_> = passes.iter_mut().map(|pass| pass as Contender<_>).collect();
        Race::run(ROUNDS, &mut output, &mut contenders)
    }
}

/// The sets, each made only when its turn comes.
fn sets(args: &Args) -> impl Iterator<Item = Result<Set>> {
    let set = |name, samples: Vec<_>| Set {
        name,
        bitmaps: samples.into_iter().map(|sample| Forms::new(sample, args.path)).collect(),
    };
    let synthetic =
        Density::all().filter(|density| args.folders.is_empty() && density.name().contains(&args.filter));
    let real = args.folders.iter().map(move |folder| {
        let name = folder.file_name().unwrap_or(folder.as_os_str()).display().to_string();
        Ok(set(name, inputs::read_folder(folder)?))
    });
    synthetic
        .map(move |density| Ok(set(density.name(), density.sample().cut(args.bits as usize))))
        .chain(real)
}

fn bulk(args: &Args) -> Result<()> {
    use contenders::{arrow_ones, arrow_ones_u32, ctz_loop, fixedbitset, positions_into, roaring};

    println!("positions_into as u32: its time, and how many times as fast it is as each peer");
    println!("{:20}        µs    arrow  fixedbitset  ctz loop  fastest of these  roaring (compressed)", "");
    let (mut scanners, mut all) = (Vec::new(), Vec::new());
    for set in sets(args) {
        let set = set?;
        let race = set.race(
            &[positions_into, arrow_ones, arrow_ones_u32, fixedbitset, ctz_loop, roaring],
            <[u32]>::to_vec,
        );
        let [arrow_usize, arrow_u32, fixed, plain, roaring] =
            [1, 2, 3, 4, 5].map(|peer| race.speedup(0, peer));
        let (micros, arrow) = (race.seconds(0) * 1e6, arrow_usize.min(arrow_u32));
        let fastest = arrow.min(fixed).min(plain);
        println!(
            "{:20} {micros:9.1} {arrow:8.2} {fixed:12.2} {plain:9.2} {fastest:17.2} {roaring:21.2}",
            set.name
        );
        scanners.push(fastest);
        all.push(fastest.min(roaring));
    }
    println!("vs the fastest peer that scans the bitmap: {}", summary(&scanners));
    println!("vs the fastest peer, roaring included: {}", summary(&all));
    Ok(())
}

fn run_bounds(positions: &[u32]) -> Vec<u32> {
    positions
        .chunk_by(|a, b| a + 1 == *b)
        .flat_map(|run| [run[0], run[run.len() - 1].wrapping_add(1)])
        .collect()
}

const ARROW: [Comparison; 7] = [
    ("ones", contenders::ones, contenders::arrow_ones, <[u32]>::to_vec),
    ("for_each", contenders::for_each, contenders::arrow_for_each, <[u32]>::to_vec),
    ("runs", contenders::runs, contenders::arrow_runs, run_bounds),
    ("count_ones", contenders::count_ones, contenders::arrow_count_ones, |positions| {
        vec![positions.len() as u32]
    }),
    ("(ones)", contenders::wrapped_ones, contenders::wrapped_arrow_ones, <[u32]>::to_vec),
    ("(zeros)", contenders::wrapped_zeros, contenders::wrapped_arrow_ones, <[u32]>::to_vec),
    ("(runs)", contenders::wrapped_runs, contenders::wrapped_arrow_runs, run_bounds),
];

fn compare(args: &Args, peers: &str, comparisons: &[Comparison]) -> Result<()> {
    let print = |name: &str, cells: &mut dyn Iterator<Item = f64>| {
        println!("{name:20}{}", cells.map(|cell| format!("{cell:11.2}")).collect::<String>());
    };
    println!("how many times as fast as {peers}; (x) is x inside a user's iterator");
    println!("{:20}{}", "", comparisons.iter().map(|(name, ..)| format!("{name:>11}")).collect::<String>());
    let mut columns = vec![Vec::new(); comparisons.len()];
    for set in sets(args) {
        let set = set?;
        for (&(_, ours, peer, expected), column) in comparisons.iter().zip(&mut columns) {
            column.push(set.race(&[ours, peer], expected).speedup(0, 1));
        }
        print(&set.name, &mut columns.iter().map(|column| column[column.len() - 1]));
    }
    print("geometric mean", &mut columns.iter().map(|column| geometric_mean(column)));
    Ok(())
}

fn main() -> Result<()> {
    let args = Args::parse();
    ensure!(
        Density::all().any(|density| density.name().contains(&args.filter)),
        "no bitmap's name contains {:?}",
        args.filter
    );
    let path = args.path.unwrap_or_else(Level::best);
    println!("path: {path:?}");
    match args.mode {
        Mode::Bulk => bulk(&args)?,
        Mode::Lengths => lengths::run(args.path),
        Mode::Arrow => compare(&args, "Arrow's", &ARROW)?,
        Mode::Twins => compare(&args, "the plain job, or a popcount loop", &twins::TWINS)?,
        Mode::Scaling => scaling::run(path),
    }
    Ok(())
}
