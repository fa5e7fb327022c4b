//! A block's shared memory, which reports races.
//!
//! Two accesses by different threads are ordered only by a barrier between them: the block's, or that of
//! their common warp. That the emulator happens to run a warp in step orders nothing.

use std::ops::Range;

use crate::{Problem, WARP};

const SPACE: &str = "shared";

/// Who made an access, and after how many barriers.
#[derive(Clone, Copy, Default)]
pub struct Stamp {
    pub thread: u16,
    /// Counts on from block to block, and starts at 1.
    pub block_barriers: u32,
    pub warp_barriers: u32,
}

impl Stamp {
    fn same_warp(self, other: Self) -> bool {
        self.thread / WARP as u16 == other.thread / WARP as u16
    }

    fn races_with(self, earlier: Self) -> bool {
        self.thread != earlier.thread
            && self.block_barriers == earlier.block_barriers
            && (!self.same_warp(earlier) || self.warp_barriers == earlier.warp_barriers)
    }
}

/// If any earlier read races with a write, one of the three kept here does.
#[derive(Clone, Copy, Default)]
struct Byte {
    value: u8,
    write: Stamp,
    read: Stamp,
    read_by_other_thread: Stamp,
    read_by_other_warp: Stamp,
}

pub struct SharedMemory<'a> {
    variables: &'a [Range<u64>],
    bytes: Vec<Byte>,
    barriers: u32,
    /// Older stamps are from other blocks.
    block_start: u32,
}

impl<'a> SharedMemory<'a> {
    pub fn new(variables: &'a [Range<u64>]) -> Self {
        let len = variables.last().map_or(0, |last| last.end as usize);
        Self { variables, bytes: vec![Byte::default(); len], barriers: 0, block_start: 0 }
    }

    pub fn start_block(&mut self) {
        self.barriers += 1;
        self.block_start = self.barriers;
    }

    pub fn pass_barrier(&mut self) {
        self.barriers += 1;
    }

    pub fn stamp(&self, thread: usize, warp_barriers: u32) -> Stamp {
        Stamp { thread: thread as u16, block_barriers: self.barriers, warp_barriers }
    }

    #[inline(always)]
    pub fn read(&mut self, by: Stamp, address: u64, values: &mut [u8]) -> Result<(), Problem> {
        let block_start = self.block_start;
        for ((byte, value), address) in
            self.span(address, values.len())?.iter_mut().zip(values).zip(address..)
        {
            if byte.write.block_barriers < block_start {
                return Err(Problem::Unwritten { space: SPACE, address });
            }
            check_race(by, &[byte.write], address)?;
            if by.thread != byte.read.thread {
                byte.read_by_other_thread = byte.read;
            }
            if !by.same_warp(byte.read) {
                byte.read_by_other_warp = byte.read;
            }
            (byte.read, *value) = (by, byte.value);
        }
        Ok(())
    }

    #[inline(always)]
    pub fn write(&mut self, by: Stamp, address: u64, values: &[u8]) -> Result<(), Problem> {
        for ((byte, &value), address) in
            self.span(address, values.len())?.iter_mut().zip(values).zip(address..)
        {
            check_race(
                by,
                &[byte.write, byte.read, byte.read_by_other_thread, byte.read_by_other_warp],
                address,
            )?;
            (byte.write, byte.value) = (by, value);
        }
        Ok(())
    }

    fn span(&mut self, address: u64, size: usize) -> Result<&mut [Byte], Problem> {
        if !self
            .variables
            .iter()
            .any(|variable| variable.start <= address && address + size as u64 <= variable.end)
        {
            return Err(Problem::OutOfBounds { space: SPACE, address, size });
        }
        Ok(&mut self.bytes[address as usize..][..size])
    }
}

fn check_race(by: Stamp, earlier: &[Stamp], address: u64) -> Result<(), Problem> {
    match earlier.iter().find(|&&earlier| by.races_with(earlier)) {
        Some(other) => Err(Problem::Race { address, other_thread: other.thread }),
        None => Ok(()),
    }
}
