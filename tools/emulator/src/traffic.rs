//! Counts what a kernel asks of the processor and the memory system.

use std::ops::AddAssign;

use crate::instruction::Space;
use crate::{Lanes, WARP, lanes_of};

const SECTOR_BYTES: u64 = 32;
const BANKS: usize = 32;
const BANK_BYTES: usize = 4;

/// Memory traffic, counted per warp instruction: a sector that two instructions touch counts twice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Traffic {
    /// PTX instructions of any kind that warps executed, with their guard true or not.
    pub instructions: u64,
    /// The bytes that threads moved to or from global memory.
    pub bytes: u64,
    /// Loads from global memory.
    pub loads: u64,
    /// Stores to global memory, and atomic updates.
    pub stores: u64,
    /// The 32-byte sectors that the loads touch.
    pub load_sectors: u64,
    /// The 32-byte sectors that the stores touch.
    pub store_sectors: u64,
    /// Loads from and stores to shared memory.
    pub shared_accesses: u64,
    /// Extra passes that those take. 8-byte accesses are judged per half-warp, 16-byte ones per quarter-warp.
    pub bank_conflicts: u64,
    /// The most passes that any one took.
    pub worst_conflict: u64,
}

impl Traffic {
    /// All sectors touched.
    pub fn sectors(&self) -> u64 {
        self.load_sectors + self.store_sectors
    }

    /// The bytes of the average warp-level access to global memory.
    pub fn bytes_per_access(&self) -> f64 {
        self.bytes as f64 / (self.loads + self.stores) as f64
    }

    /// Counts one instruction whose accesses are aligned to their `size`.
    pub(crate) fn record(&mut self, space: Space, is_store: bool, addresses: &Lanes, mask: u32, size: usize) {
        if space == Space::Shared {
            let together = WARP / size.div_ceil(BANK_BYTES);
            self.shared_accesses += 1;
            for first in (0..WARP).step_by(together) {
                let group = mask & (u32::MAX >> (WARP - together) << first);
                // Aligned accesses of one size overlap in all their banks or in none, so first words tell.
                let mut words_per_bank = [0_u64; BANKS];
                for_each_distinct(addresses, group, BANK_BYTES as u64, |word| {
                    words_per_bank[word as usize % BANKS] += 1
                });
                let passes = words_per_bank.into_iter().max().unwrap_or(0);
                self.bank_conflicts += passes.saturating_sub(1);
                self.worst_conflict = self.worst_conflict.max(passes);
            }
            return;
        }
        let (instructions, sectors) = if is_store {
            (&mut self.stores, &mut self.store_sectors)
        } else {
            (&mut self.loads, &mut self.load_sectors)
        };
        *instructions += 1;
        self.bytes += u64::from(mask.count_ones()) * size as u64;
        for_each_distinct(addresses, mask, SECTOR_BYTES, |_| *sectors += 1);
    }
}

/// Visits each distinct value of `address / unit` among the lanes in `mask`.
fn for_each_distinct(addresses: &Lanes, mask: u32, unit: u64, mut visit: impl FnMut(u64)) {
    let (mut seen, mut count) = ([0; WARP], 0);
    for value in lanes_of(mask).map(|lane| addresses[lane] / unit) {
        if !seen[..count].contains(&value) {
            seen[count] = value;
            count += 1;
            visit(value);
        }
    }
}

impl AddAssign for Traffic {
    fn add_assign(&mut self, other: Self) {
        self.instructions += other.instructions;
        self.bytes += other.bytes;
        self.worst_conflict = self.worst_conflict.max(other.worst_conflict);
        self.loads += other.loads;
        self.stores += other.stores;
        self.load_sectors += other.load_sectors;
        self.store_sectors += other.store_sectors;
        self.shared_accesses += other.shared_accesses;
        self.bank_conflicts += other.bank_conflicts;
    }
}
