//! `positions_into` beside CRoaring's three decoders and a ctz loop, on bitmaps of every length.

use bitrev::Bitmap;
use bitrev::internals::Level;
use bitrev_benches::{Contender, Race, summary};
use croaring_sys as _;

use crate::inputs::{Density, Sample};
use crate::{ROUNDS, contenders};

const LENGTHS: [usize; 8] = [64, 512, 2048, 8192, 1 << 16, 1 << 18, 1 << 20, 1 << 24];
/// Short bitmaps are timed as many different ones, so that no branch predictor learns them.
const MIN_BITS: usize = 1 << 22;

type Decoder = fn(Option<Level>, &[u64], &mut [u32]) -> usize;

unsafe extern "C" {
    fn bitset_extract_setbits(words: *const u64, len: usize, output: *mut u32, base: u32) -> usize;
    #[cfg(target_arch = "x86_64")]
    fn bitset_extract_setbits_avx2(
        words: *const u64,
        len: usize,
        output: *mut u32,
        room: usize,
        base: u32,
    ) -> usize;
    #[cfg(target_arch = "x86_64")]
    fn bitset_extract_setbits_avx512(
        words: *const u64,
        len: usize,
        output: *mut u32,
        room: usize,
        base: u32,
    ) -> usize;
}

/// Ours, the loop, and those of CRoaring that need no more than our path does. The output has room for every bit.
fn decoders(path: Option<Level>) -> Vec<Decoder> {
    let mut decoders: Vec<Decoder> = vec![
        match path {
            Some(_) => |path, words, output| {
                contenders::positions_on(path, Bitmap::from_words(words).unwrap(), output)
            },
            None => |_, words, output| Bitmap::from_words(words).unwrap().positions_into(output).unwrap(),
        },
        |_, words, output| contenders::ctz_loop_over(words, output),
        // SAFETY: the output has room.
        |_, words, output| unsafe {
            bitset_extract_setbits(words.as_ptr(), words.len(), output.as_mut_ptr(), 0)
        },
    ];
    #[cfg(target_arch = "x86_64")]
    {
        let level = path.unwrap_or_else(Level::best);
        if matches!(level, Level::Avx2(_) | Level::Avx512Vl(_) | Level::Avx512(_)) {
            // SAFETY: the level proves the instructions.
            decoders.push(|_, words, output| unsafe {
                bitset_extract_setbits_avx2(words.as_ptr(), words.len(), output.as_mut_ptr(), output.len(), 0)
            });
        }
        if matches!(level, Level::Avx512(_)) {
            // SAFETY: as above.
            decoders.push(|_, words, output| unsafe {
                bitset_extract_setbits_avx512(
                    words.as_ptr(),
                    words.len(),
                    output.as_mut_ptr(),
                    output.len(),
                    0,
                )
            });
        }
    }
    decoders
}

/// Our speed over that of the fastest other decoder, on `sample` cut into bitmaps of `len` bits.
fn speedup(path: Option<Level>, decoders: &[Decoder], sample: &Sample, len: usize) -> f64 {
    let bitmaps = || sample.words[..len.max(MIN_BITS) / 64].chunks_exact(len / 64);
    let (mut output, mut expected) = (vec![0; len + 256], vec![0; len]);
    for words in bitmaps() {
        let count = contenders::ctz_loop_over(words, &mut expected);
        for (index, decoder) in decoders.iter().enumerate() {
            output[..count].fill(u32::MAX);
            assert!(
                decoder(path, words, &mut output) == count && output[..count] == expected[..count],
                "{index} is wrong"
            );
        }
    }
    let mut passes: Vec<_> = decoders
        .iter()
        .map(|decoder| {
            move |output: &mut Vec<u32>| bitmaps().for_each(|words| _ = decoder(path, words, output))
        })
        .collect();
    let mut contenders: Vec<_> = passes.iter_mut().map(|pass| pass as Contender<_>).collect();
    let race = Race::run(ROUNDS, &mut output, &mut contenders);
    (1..decoders.len()).map(|peer| race.speedup(0, peer)).fold(f64::INFINITY, f64::min)
}

pub fn run(path: Option<Level>) {
    let decoders = decoders(path);
    let random = [0.2, 2.0, 15.0, 60.0].map(Density::Uniform);
    let regular = [256, 128, 64, 32, 8].map(Density::Every);
    for (title, densities, decoders) in [
        ("the fastest of CRoaring's decoders and a ctz loop", &random[..], &decoders[..]),
        ("a ctz loop, whose branches these patterns let the processor predict", &regular, &decoders[..2]),
    ] {
        println!("times as fast as {title}\n{:12}{}", "bits", LENGTHS.map(|len| format!("{len:9}")).concat());
        let mut all = Vec::new();
        for density in densities {
            let sample = density.sample();
            let row = LENGTHS.map(|len| speedup(path, decoders, &sample, len));
            println!("{:12}{}", density.name(), row.map(|ratio| format!("{ratio:9.2}")).concat());
            all.extend(row);
        }
        println!("{}", summary(&all));
    }
}
