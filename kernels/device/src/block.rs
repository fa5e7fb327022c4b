//! How threads find their place and work together: indices, barriers and shuffles.

use bitrev_abi::WARP_THREADS;

use crate::compiler::{self, block_index, block_size, grid_size, ptx, thread_index};

const WHOLE_WARP: u32 = u32::MAX;
const LAST_LANE: u32 = WARP_THREADS - 1;

/// This thread's number in a one-dimensional block.
#[inline(always)]
pub fn thread() -> u32 {
    thread_index()[0]
}

/// This thread's number in its warp.
#[inline(always)]
pub fn lane() -> u32 {
    thread() % WARP_THREADS
}

/// This thread's number in a one-dimensional grid.
#[inline(always)]
pub fn grid_thread() -> u64 {
    u64::from(block_index()[0]) * u64::from(block_size()[0]) + u64::from(thread())
}

/// A thread's place in a launch of any shape.
pub struct Place {
    /// Its number in its block.
    pub thread: usize,
    /// The size of a block.
    pub threads_per_block: usize,
    /// Its block's number.
    pub block: usize,
    /// The size of the grid.
    pub blocks: usize,
}

impl Place {
    /// This thread's.
    #[inline(always)]
    pub fn here() -> Self {
        let ([x, y, z], [width, height, depth]) = (thread_index(), block_size());
        let ([block_x, block_y, block_z], [columns, rows, layers]) = (block_index(), grid_size());
        // The y and z extents of a grid are below 2^16 each.
        Self {
            thread: ((z * height + y) * width + x) as usize,
            threads_per_block: (width * height * depth) as usize,
            block: (block_z * rows + block_y) as usize * columns as usize + block_x as usize,
            blocks: (layers * rows) as usize * columns as usize,
        }
    }

    /// Its number in the grid.
    #[inline(always)]
    pub fn grid_thread(&self) -> usize {
        self.block * self.threads_per_block + self.thread
    }

    /// The threads of the whole grid.
    #[inline(always)]
    pub fn grid_threads(&self) -> usize {
        self.blocks * self.threads_per_block
    }
}

/// Waits for the block, and orders its shared-memory accesses. Every thread of the block must make this call.
#[inline(always)]
pub unsafe fn sync_block() {
    // SAFETY: the caller's promise.
    unsafe { compiler::barrier() }
}

/// Like [`sync_block`], for a whole warp.
#[inline(always)]
pub unsafe fn sync_warp() {
    // SAFETY: the caller's promise.
    unsafe { compiler::warp_barrier(WHOLE_WARP) }
}

/// The last lane's `value`. The whole warp must make this call.
#[inline(always)]
pub unsafe fn from_last_lane(value: u32) -> u32 {
    // SAFETY: the caller's promise.
    unsafe { compiler::shuffle_index(WHOLE_WARP, value, LAST_LANE, LAST_LANE) }
}

/// A number on its way to a sum over lanes, which stays below 2^54. A shuffle moves 32 bits, so it is kept as two parts
/// that have room for their carries.
#[derive(Clone, Copy)]
pub struct WideSum([u32; 2]);

impl WideSum {
    const PART_BITS: u32 = u32::BITS - WARP_THREADS.ilog2();

    /// One lane's share. Its five highest bits are dropped.
    #[inline(always)]
    pub fn of(value: u64) -> Self {
        Self([value as u32 % (1 << Self::PART_BITS), (value >> Self::PART_BITS) as u32])
    }

    /// Sums over the lanes whose numbers differ only in bits `FROM..TO`. The whole warp must make this call.
    #[inline(always)]
    pub unsafe fn across<const FROM: u32, const TO: u32>(self) -> Self {
        let Self([mut low, mut high]) = self;
        crate::unroll!(step in TO - FROM => {
            // SAFETY: the caller's promise.
            let across = |part| unsafe { compiler::shuffle_across(WHOLE_WARP, part, 1 << (FROM + step as u32), LAST_LANE) };
            (low, high) = (low + across(low), high + across(high));
        });
        Self([low, high])
    }

    /// The sum so far.
    #[inline(always)]
    pub fn value(self) -> u64 {
        u64::from(self.0[0]) + (u64::from(self.0[1]) << Self::PART_BITS)
    }
}

/// The sum of `value` over this lane and those below. The whole warp must make this call.
#[inline(always)]
pub unsafe fn warp_prefix_sum(mut value: u32) -> u32 {
    crate::unroll!(step in 5 => {
        // SAFETY: the caller's promise.
        let below = unsafe { compiler::shuffle_up(WHOLE_WARP, value, 1 << step, 0) };
        value += if lane() >= 1 << step { below } else { 0 };
    });
    value
}

/// Adds to the `u64` at a global address, which other threads add to as well.
#[inline(always)]
pub unsafe fn atomic_add(address: u64, value: u64) {
    // SAFETY: the caller promises that the address is valid.
    unsafe { ptx!("red.global.add.u64 [{}], {};", in(reg64) address, in(reg64) value, options(nostack)) }
}
