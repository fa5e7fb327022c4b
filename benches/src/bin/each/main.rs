//! `brev_each`, `ctz_each` and their `_into` forms beside plain loops and `memcpy`.

mod plain;

use std::hint::black_box;

use anyhow::Result;
use bitrev::Word;
use bitrev::internals::Level;
use bitrev::internals::each::{self, Brev, Ctz, Op};
use bitrev_benches::{Race, SCALING_BYTES, geometric_mean, path_named, print_scaling, summary};
use clap::{Parser, ValueEnum};
use plain::{Forms, Loops};

const L1_BYTES: usize = 8 << 10;
const MEMORY_BYTES: usize = 64 << 20;
const PAGE_BYTES: usize = 4096;

#[expect(improper_ctypes, reason = "the same compiler builds both sides from the same source")]
// SAFETY: the build script links in this static, with this type.
unsafe extern "C" {
    safe static TUNED_LOOPS: Loops;
}

#[derive(Clone, Copy, ValueEnum)]
enum Mode {
    /// In L1, beside a plain loop built with default flags and one built for this processor
    Cache,
    /// The `_into` forms at 64 MiB, beside `memcpy`
    Memory,
    /// Time relative to `memcpy`, from 64 MiB to 1 GiB
    Scaling,
    /// `brev_range`'s time relative to `brev_each`
    Range,
}

#[derive(Parser)]
#[command(about = "bitrev's element-wise functions beside plain loops and memcpy")]
struct Args {
    mode: Mode,
    /// Take this path (avx512, avx512vl, avx2, ssse3, neon, generic) instead of calling the public functions
    #[arg(long, value_parser = path_named)]
    path: Option<Level>,
    /// Only the cases whose names contain this, such as "ctz" or "u32"
    #[arg(long, default_value = "")]
    filter: String,
}

/// A source and a destination, as bytes that suit any element type.
struct Buffers {
    memory: Vec<u8>,
    start: usize,
    bytes: usize,
}

impl Buffers {
    /// Both start `skew` bytes past a page boundary, and have been written.
    fn new(bytes: usize, skew: usize) -> Self {
        let mut memory = vec![0; 2 * bytes + 2 * PAGE_BYTES];
        fastrand::Rng::with_seed(1).fill(&mut memory);
        Self { start: memory.as_ptr().align_offset(PAGE_BYTES) + skew, memory, bytes }
    }

    fn as_slices<T: Word>(&mut self) -> (&[T], &mut [T]) {
        // SAFETY: any bytes are valid integers.
        let (_, elements, _) = unsafe { self.memory[self.start..][..2 * self.bytes].align_to_mut::<T>() };
        let (source, destination) = elements.split_at_mut(self.bytes / size_of::<T>());
        (source, destination)
    }

    fn copy(&mut self) {
        let (source, destination) = self.as_slices::<u8>();
        destination.copy_from_slice(source);
    }
}

type Work = Box<dyn Fn(&mut Buffers)>;

/// One form of one operation on one type.
struct Case {
    name: String,
    in_place: bool,
    own: Work,
    plain: Work,
    tuned: Work,
}

impl Case {
    /// Panics unless the contenders agree.
    fn verify(&self) {
        let [own, plain, tuned] = [&self.own, &self.plain, &self.tuned].map(|work| {
            let mut buffers = Buffers::new(L1_BYTES, 0);
            work(&mut buffers);
            buffers.as_slices::<u8>().1.to_vec()
        });
        assert!(own == plain && own == tuned, "{}: the results differ", self.name);
    }

    /// A race with `memcpy` as contender 1.
    fn beside_memcpy(&self, rounds: usize, buffers: &mut Buffers) -> Race {
        Race::run(rounds, buffers, &mut [&mut &*self.own, &mut Buffers::copy])
    }
}

fn cases_of<O: Op, T: Word + 'static>(path: Option<Level>, plain: &Forms<T>, tuned: &Forms<T>) -> [Case; 2] {
    fn in_place<T: Word>(function: impl Fn(&mut [T]) + 'static) -> Work {
        Box::new(move |buffers| function(buffers.as_slices().1))
    }
    fn into<T: Word>(function: impl Fn(&[T], &mut [T]) + 'static) -> Work {
        Box::new(move |buffers| {
            let (source, destination) = buffers.as_slices();
            function(source, destination);
        })
    }
    let (own_in_place, own_into) = match path {
        Some(path) => (
            in_place(move |data| each::in_place::<O, T>(path, data)),
            into(move |from, to| each::into::<O, T>(path, from, to).unwrap()),
        ),
        None => {
            // Called through pointers, as the plain loops are.
            let own: Forms<T> = black_box(if O::REVERSES {
                Forms { in_place: bitrev::brev_each, into: |from, to| _ = bitrev::brev_each_into(from, to) }
            } else {
                Forms { in_place: bitrev::ctz_each, into: |from, to| _ = bitrev::ctz_each_into(from, to) }
            });
            (in_place(own.in_place), into(own.into))
        }
    };
    let name =
        |form| format!("{}_{form} {}", if O::REVERSES { "brev" } else { "ctz" }, std::any::type_name::<T>());
    [
        Case {
            name: name("each"),
            in_place: true,
            own: own_in_place,
            plain: in_place(plain.in_place),
            tuned: in_place(tuned.in_place),
        },
        Case {
            name: name("each_into"),
            in_place: false,
            own: own_into,
            plain: into(plain.into),
            tuned: into(tuned.into),
        },
    ]
}

fn cases(args: &Args) -> Vec<Case> {
    let (plain, tuned) = (black_box(&plain::LOOPS), &TUNED_LOOPS);
    let mut cases = Vec::new();
    macro_rules! add {
        ($($word:ident)+) => {$(
            cases.extend(cases_of::<Brev, $word>(args.path, &plain.$word.brev, &tuned.$word.brev));
            cases.extend(cases_of::<Ctz, $word>(args.path, &plain.$word.ctz, &tuned.$word.ctz));
        )+};
    }
    add!(u8 u16 u32 u64);
    cases.retain(|case| case.name.contains(&args.filter));
    cases.iter().for_each(Case::verify);
    cases
}

fn cache(cases: &[Case]) {
    let mut all = [vec![], vec![]];
    // `malloc` promises 16 bytes, so a `Vec` may start at either.
    for skew in [0, 16] {
        println!(
            "{} KiB, {skew} bytes past a cache line; tuned is target-cpu={}",
            L1_BYTES >> 10,
            env!("TUNED_CPU")
        );
        println!("{:20} {:>8} {:>9} {:>9}", "", "GB/s", "vs plain", "vs tuned");
        let mut ratios = [vec![], vec![]];
        for case in cases {
            let contenders: &mut [&mut dyn FnMut(&mut Buffers)] =
                &mut [&mut &*case.own, &mut &*case.plain, &mut &*case.tuned];
            let race = Race::run(21, &mut Buffers::new(L1_BYTES, skew), contenders);
            let (speed, plain, tuned) =
                (L1_BYTES as f64 / race.seconds(0) / 1e9, race.speedup(0, 1), race.speedup(0, 2));
            println!("{:20} {speed:8.1} {plain:9.2} {tuned:9.2}", case.name);
            ratios[0].push(plain);
            ratios[1].push(tuned);
        }
        println!("vs plain: {}\nvs tuned: {}\n", summary(&ratios[0]), summary(&ratios[1]));
        all.iter_mut().zip(ratios).for_each(|(all, ratios)| all.extend(ratios));
    }
    println!(
        "both alignments: {:.2} vs plain, {:.2} vs tuned",
        geometric_mean(&all[0]),
        geometric_mean(&all[1])
    );
}

fn memory(cases: &[Case]) {
    let tunables = std::env::var("GLIBC_TUNABLES").unwrap_or_default();
    println!("{} MiB, pages already touched, GLIBC_TUNABLES={tunables}", MEMORY_BYTES >> 20);
    println!("{:20} {:>8} {:>12} {:>10}", "", "GB/s", "memcpy GB/s", "vs memcpy");
    let mut buffers = Buffers::new(MEMORY_BYTES, 16);
    let mut ratios = Vec::new();
    for case in cases.iter().filter(|case| !case.in_place) {
        let race = case.beside_memcpy(31, &mut buffers);
        let [own, memcpy] = [0, 1].map(|contender| MEMORY_BYTES as f64 / race.seconds(contender) / 1e9);
        println!("{:20} {own:8.1} {memcpy:12.1} {:10.2}", case.name, race.speedup(0, 1));
        ratios.push(race.speedup(0, 1));
    }
    println!("vs memcpy: {}", summary(&ratios));
}

fn scaling(cases: &[Case]) {
    let mut buffers = Buffers::new(SCALING_BYTES, 16);
    print_scaling(cases.iter().map(|case| &case.name), |case, bytes| {
        buffers.bytes = bytes;
        cases[case].beside_memcpy(9, &mut buffers).speedup(1, 0)
    });
}

fn range() {
    const MARGINS: [(usize, usize); 3] = [(0, 0), (3, 1), (6, 0)];
    println!(
        "time / brev_each's, by the bits left out at each end\n    bytes{}",
        MARGINS.map(|ends| format!("{:>9}", format!("{ends:?}"))).concat()
    );
    for bytes in [3, 12, 20, 100, 1000, L1_BYTES, 256 << 10, MEMORY_BYTES] {
        let times = MARGINS.map(|(before, after)| {
            let (offset, len) = black_box((before, 8 * bytes - before - after));
            let mut range =
                |buffers: &mut Buffers| bitrev::brev_range(buffers.as_slices::<u8>().1, offset, len).unwrap();
            let mut each = |buffers: &mut Buffers| bitrev::brev_each(buffers.as_slices::<u8>().1);
            format!(
                "{:9.2}",
                Race::run(15, &mut Buffers::new(bytes, 16), &mut [&mut each, &mut range]).speedup(0, 1)
            )
        });
        println!("{bytes:9}{}", times.concat());
    }
}

fn main() -> Result<()> {
    let args = Args::parse();
    let cases = cases(&args);
    anyhow::ensure!(!cases.is_empty(), "no case's name contains {:?}", args.filter);
    println!("path: {:?}", args.path.unwrap_or_else(Level::best));
    match args.mode {
        Mode::Cache => cache(&cases),
        Mode::Memory => memory(&cases),
        Mode::Scaling => scaling(&cases),
        Mode::Range => range(),
    }
    Ok(())
}
