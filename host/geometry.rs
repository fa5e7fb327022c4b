//! How work is cut up among GPU threads. The launchers and the kernels both compile this file.

/// Threads that execute together.
pub const WARP_THREADS: u32 = 32;
/// Threads per block, except in the kernel that writes positions.
pub const BLOCK_THREADS: u32 = 256;
/// The widest access that one thread can make.
pub const VECTOR_BYTES: usize = 16;

/// Vectors that an element-wise thread loads before it stores any, to keep the memory system busy.
pub const EACH_VECTORS_PER_THREAD: usize = 4;

/// A permutation tile is a square with `2^tile_side_bits` elements a side. Its rows are at least 256 bytes
/// long, and a tile and its mirror together fit 32 KiB of shared memory.
pub const fn tile_side_bits(element_bytes: usize) -> u32 {
    match element_bytes {
        4 => 6,
        8 | 16 => 5,
        _ => 4,
    }
}

/// Bits that a warp scans in one round: a vector per thread.
pub const ROUND_BITS: u64 = WARP_THREADS as u64 * VECTOR_BYTES as u64 * 8;
/// Threads per block in the kernel that writes positions. Each warp needs 8 KiB of shared memory.
pub const EMIT_THREADS: u32 = 128;
/// A warp's share of a bitmap is a segment. `2^GROUP_BITS` segments also have their count summed as a group.
pub const GROUP_BITS: u32 = 8;
