//! The code for each size of element.

use core::mem::MaybeUninit;

use super::block::{Block, Exact, Long, Overlapped, Quad};
use super::blocks::{self, Walks};
use super::job::Job;
use super::plan::Caching;
use super::tile::Tile;
use super::{cached, native, portable};

/// All that is compiled for one block. Of each two functions, the first copies and the second swaps.
pub(super) struct Mover {
    /// A band has two to this power of rows.
    pub band_bits: u32,
    /// A block has two to this power of rows.
    pub block_bits: u32,
    /// Whether it takes tiles that wrap round.
    pub aligns: bool,
    /// Whether a block has as many rows as a cache set holds, and each is half a line.
    pub fills_half_lines: bool,
    pub walk: [unsafe fn(&Walks, &Tile, &Tile); 2],
    pub cached: [unsafe fn(&Job, Caching); 2],
}

impl Mover {
    const fn new<B: Block>() -> Self {
        let block_bits = B::BAND_BITS + B::BANDS.ilog2();
        Self {
            band_bits: B::BAND_BITS,
            block_bits,
            aligns: blocks::aligns::<B>(),
            fills_half_lines: B::MIN_SIZE == 4 && block_bits == 3,
            walk: [blocks::walk::<B, false>, blocks::walk::<B, true>],
            cached: [cached::run::<B, false>, cached::run::<B, true>],
        }
    }
}

/// The code for some sizes of element.
pub struct Class {
    /// The best for the target, which may need a vector unit.
    native: Mover,
    /// Blocks of two by two, for a processor that lacks that unit, and for data that is shorter than a native block.
    plain: Mover,
}

impl Class {
    #[inline(always)]
    pub(super) fn mover(&self, is_native: bool) -> &Mover {
        if is_native { &self.native } else { &self.plain }
    }
}

/// Each line has the least and the greatest size, the block that is `One` such element, and the native block.
macro_rules! classes {
    ($($least:literal..=$greatest:expr => $one:ty, $block:ty;)+) => {
        /// The class for `size` bytes, which are one `T` or several.
        ///
        /// Each is a `static`, so a user's crate compiles none of its code, and links only those that `T` can reach.
        #[inline]
        #[allow(unused_imports, dead_code, reason = "each line uses only some of the names")]
        pub const fn class<T>(size: usize) -> &'static Class {
            $(if const { holds_multiple($least, $greatest, size_of::<T>()) } && size.saturating_sub($greatest) == 0 {
                static CLASS: Class = {
                    const PLAIN: Mover = { use portable::{Cell16, Cell32}; Mover::new::<Quad<$one>>() };
                    const NATIVE: Mover = { use native::*; type One = $one; Mover::new::<$block>() };
                    Class { native: if native::IS_BUILT { NATIVE } else { PLAIN }, plain: PLAIN }
                };
                return &CLASS;
            })+
            unreachable!()
        }
    };
}

const fn holds_multiple(least: usize, greatest: usize, of: usize) -> bool {
    of == 0 || greatest / of * of >= least
}

classes! {
    1..=1 => Exact<MaybeUninit<u8>>, Block1;
    2..=2 => Exact<MaybeUninit<u16>>, Block2;
    3..=3 => Overlapped<MaybeUninit<u16>>, Quad<Quad<One>>;
    4..=4 => Exact<MaybeUninit<u32>>, Block4;
    5..=7 => Overlapped<MaybeUninit<u32>>, Quad<Quad<One>>;
    8..=8 => Exact<MaybeUninit<u64>>, Block8;
    9..=11 => Overlapped<MaybeUninit<u64>>, Quad<One>;
    12..=12 => Exact<MaybeUninit<[u32; 3]>>, Quad<Quad<One>>;
    13..=15 => Overlapped<MaybeUninit<u64>>, Quad<One>;
    16..=16 => Exact<Cell16>, Block16;
    17..=31 => Overlapped<Cell16>, Quad<One>;
    32..=32 => Exact<Cell32>, Quad<One>;
    33..=64 => Overlapped<Cell32>, Quad<One>;
    65..=usize::MAX => Long<Cell32>, Quad<One>;
}
