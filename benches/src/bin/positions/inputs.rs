//! The bitmaps that are measured.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;

/// The length of a synthetic bitmap.
pub const BITS: usize = 1 << 24;

/// A bitmap and its positions.
pub struct Sample {
    pub words: Vec<u64>,
    pub len: usize,
    pub positions: Vec<u32>,
}

impl Sample {
    fn new(positions: Vec<u32>, len: usize) -> Self {
        // Not `vec![0; n]`: unwritten pages would all be one page, which stays in the cache.
        let mut words: Vec<u64> = (0..len.div_ceil(64)).map(|_| std::hint::black_box(0)).collect();
        for &position in &positions {
            words[position as usize / 64] |= 1 << (position % 64);
        }
        Self { words, len, positions }
    }

    /// Separate bitmaps of `len` bits each, which together are this one but for a shorter rest.
    pub fn cut(&self, len: usize) -> Vec<Self> {
        let before = |bit: usize| self.positions.partition_point(|&position| (position as usize) < bit);
        let piece = |start: usize| {
            let positions = &self.positions[before(start)..before(start + len)];
            Self::new(positions.iter().map(|position| position - start as u32).collect(), len)
        };
        (0..self.len / len).map(|index| piece(index * len)).collect()
    }

    /// The words as bytes, which is how Arrow takes them on a little-endian processor.
    pub fn bytes(&self) -> &[u8] {
        // SAFETY: integers have no padding.
        unsafe { std::slice::from_raw_parts(self.words.as_ptr().cast(), size_of_val(&self.words[..])) }
    }
}

/// How the share of set bits varies along a synthetic bitmap.
#[derive(Clone, Copy)]
pub enum Density {
    /// This percentage throughout.
    Uniform(f64),
    /// From 0.1% to 90%, by a constant factor per bit.
    Ramp,
    /// Stretches of this many bits, each with one of the uniform densities.
    Patches(usize),
    /// One bit in every this many.
    Every(usize),
}

const PERCENTAGES: [f64; 9] = [0.1, 0.3, 1.0, 3.0, 10.0, 25.0, 50.0, 75.0, 90.0];

impl Density {
    pub fn all() -> impl Iterator<Item = Self> {
        PERCENTAGES.map(Self::Uniform).into_iter().chain([
            Self::Ramp,
            Self::Patches(1 << 16),
            Self::Patches(1 << 10),
            Self::Every(64),
        ])
    }

    pub fn name(self) -> String {
        match self {
            Self::Uniform(percentage) => format!("{percentage}%"),
            Self::Ramp => "ramp".to_owned(),
            Self::Patches(bits) => format!("patches of {bits}"),
            Self::Every(bits) => format!("1 in {bits}"),
        }
    }

    /// A seeded bitmap of 2^24 bits.
    pub fn sample(self) -> Sample {
        let mut random = Rng::with_seed(1);
        let stretch = if let Self::Patches(bits) = self { bits } else { 1 << 10 };
        let mut positions = Vec::new();
        for start in (0..BITS).step_by(stretch) {
            let percentage = match self {
                Self::Uniform(percentage) => percentage,
                Self::Ramp => 0.1 * 900_f64.powf(start as f64 / BITS as f64),
                Self::Patches(_) => PERCENTAGES[random.usize(..PERCENTAGES.len())],
                Self::Every(bits) => return Sample::new((0..BITS as u32).step_by(bits).collect(), BITS),
            };
            let threshold = (percentage / 100.0 * f64::from(u32::MAX)) as u32;
            positions.extend((start as u32..(start + stretch) as u32).filter(|_| random.u32(..) < threshold));
        }
        Sample::new(positions, BITS)
    }
}

/// The bitmaps in a folder whose files each list ascending positions, separated by commas. Each ends at its last one.
pub fn read_folder(folder: &Path) -> Result<Vec<Sample>> {
    let entries = fs::read_dir(folder).with_context(|| format!("cannot list {}", folder.display()))?;
    let mut files = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    ensure!(!files.is_empty(), "{} is empty", folder.display());
    files.sort();
    files
        .iter()
        .map(|file| read_file(file).with_context(|| format!("cannot read {}", file.display())))
        .collect()
}

fn read_file(file: &Path) -> Result<Sample> {
    let text = fs::read_to_string(file)?;
    let fields = text.split(',').map(str::trim).filter(|field| !field.is_empty());
    let parse = |field: &str| field.parse().with_context(|| format!("{field:.20} is not a 32-bit position"));
    let positions = fields.map(parse).collect::<Result<Vec<u32>>>()?;
    ensure!(positions.is_sorted_by(|a, b| a < b), "the positions do not ascend");
    let len = positions.last().map_or(0, |&last| last as usize + 1);
    Ok(Sample::new(positions, len))
}
