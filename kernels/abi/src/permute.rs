//! The permutation kernels. Each permutes every chunk of `2^bits` items, and its source may be its destination.

use crate::{Arguments, BLOCK_THREADS, Geometry, kernels};

kernels! {
    permute_tiles_4(Tiles<4>);
    permute_tiles_8(Tiles<8>);
    permute_tiles_16(Tiles<16>);
    permute_tiles_32(Tiles<32>);
    permute_rows_1(Rows<u8>);
    permute_rows_2(Rows<u16>);
    permute_rows_4(Rows<u32>);
    permute_rows_8(Rows<u64>);
    permute_rows_16(Rows<u128>);
}

/// A tile is a square with `2^tile_side_bits` elements a side. Its rows are at least 256 bytes long, and a tile
/// and its mirror together fit 32 KiB of shared memory.
pub const fn tile_side_bits(element_bytes: usize) -> u32 {
    match element_bytes {
        4 => 6,
        8 | 16 => 5,
        _ => 4,
    }
}

/// Elements of `BYTES` bytes, aligned to that or to a vector. A block takes a tile.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Tiles<const BYTES: usize> {
    /// What is read.
    pub source: *const u8,
    /// What is written.
    pub destination: *mut u8,
    /// Elements in each.
    pub len: u64,
    /// Index bits of a chunk.
    pub bits: u32,
}

impl<const BYTES: usize> Arguments for Tiles<BYTES> {
    #[inline]
    fn geometry(&self) -> Geometry {
        Geometry { blocks: self.len.div_ceil(1 << (2 * tile_side_bits(BYTES))), threads: BLOCK_THREADS }
    }
}

/// Rows that move whole, a `U` at a time.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Rows<U> {
    /// What is read.
    pub source: *const U,
    /// What is written.
    pub destination: *mut U,
    /// Rows in each.
    pub rows: u64,
    /// Units in a row.
    pub width: u64,
    /// Index bits of a chunk.
    pub bits: u32,
    /// `2^thread_bits` threads share a row.
    pub thread_bits: u32,
}

impl<U: Copy> Arguments for Rows<U> {
    #[inline]
    fn geometry(&self) -> Geometry {
        let all = Geometry::covering(self.rows << self.thread_bits, BLOCK_THREADS);
        // The kernel strides over whatever a full grid does not cover.
        Geometry { blocks: all.blocks.min(i32::MAX as u64), ..all }
    }
}
