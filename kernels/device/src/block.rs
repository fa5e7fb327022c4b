//! How threads find their place and work together: indices, barriers, shuffles and shared memory.

use bitrev_abi::WARP_THREADS;

use crate::compiler::{block_index, block_size, grid_size, ptx, thread_index};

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

/// Ends the launch with an error.
#[inline(always)]
pub fn trap() -> ! {
    // SAFETY: the instruction never returns.
    unsafe { ptx!("trap;", options(noreturn, nostack)) }
}

/// Waits for the block, and orders its shared-memory accesses. Every thread of the block must make this call.
#[inline(always)]
pub unsafe fn sync_block() {
    // SAFETY: the caller's promise.
    unsafe { ptx!("bar.sync 0;", options(nostack)) }
}

/// Like [`sync_block`], for a whole warp.
#[inline(always)]
pub unsafe fn sync_warp() {
    // SAFETY: the caller's promise.
    unsafe { ptx!("bar.warp.sync -1;", options(nostack)) }
}

macro_rules! shuffle {
    ($(#[$doc:meta])* $name:ident = $template:literal) => {
        $(#[$doc])*
        #[inline(always)]
        pub unsafe fn $name(value: u32, lanes: u32) -> u32 {
            let result: u32;
            // SAFETY: the caller promises that the whole warp makes this call.
            unsafe { ptx!($template, out(reg32) result, in(reg32) value, in(reg32) lanes, options(nostack)) };
            result
        }
    };
}

shuffle! {
    /// `value` of the given lane.
    from_lane = "shfl.sync.idx.b32 {}, {}, {}, 31, -1;"
}
shuffle! {
    /// `value` of the lane that many below; the lowest lanes keep their own.
    from_below = "shfl.sync.up.b32 {}, {}, {}, 0, -1;"
}
shuffle! {
    /// `value` of the lane whose number differs in the given bits.
    from_across = "shfl.sync.bfly.b32 {}, {}, {}, 31, -1;"
}

/// The sum of `value` over the warp, in every lane. The whole warp must make this call.
#[inline(always)]
pub unsafe fn warp_sum(mut value: u64) -> u64 {
    for step in 0..5 {
        // SAFETY: the caller's promise.
        let across = |half: u64| u64::from(unsafe { from_across(half as u32, 1 << step) });
        value += across(value) | (across(value >> 32) << 32);
    }
    value
}

/// The sum of `value` over this lane and those below. The whole warp must make this call.
#[inline(always)]
pub unsafe fn warp_prefix_sum(mut value: u32) -> u32 {
    for step in 0..5 {
        // SAFETY: the caller's promise.
        let below = unsafe { from_below(value, 1 << step) };
        value += if lane() >= 1 << step { below } else { 0 };
    }
    value
}

/// Adds to a `u64` in global memory that other threads add to as well.
#[inline(always)]
pub unsafe fn atomic_add(total: *mut u64, value: u64) {
    // SAFETY: the caller promises that `total` is valid.
    unsafe { ptx!("red.add.u64 [{}], {};", in(reg64) total, in(reg64) value, options(nostack)) }
}

/// Reserves shared memory for the block and gives its address. Call it once, first thing in a kernel: each
/// copy of the call reserves its own.
#[inline(always)]
pub fn reserve_shared<const BYTES: usize>() -> u32 {
    let address: u32;
    // SAFETY: declares a variable and reads its address.
    unsafe {
        ptx!(
            "{{ .shared .align 128 .b8 staging[{bytes}]; mov.u32 {address}, staging; }}",
            bytes = const BYTES,
            address = out(reg32) address,
            options(nostack)
        );
    }
    address
}
