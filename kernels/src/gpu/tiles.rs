//! The bit-reversal permutation as a launch.
//!
//! An index is (row, middle, column), and moves to (column, middle, row), each reversed. The elements that share a
//! middle form a square *tile*, whose rows are contiguous. A block reads a tile and its mirror row by row into shared
//! memory, and writes each row by row where the other was, so all accesses to global memory coalesce.
//!
//! In shared memory, a tile's rows lie in reversed order, and are padded to an odd number of accesses. Column `c` of a
//! result row then comes from line `c`, so neighbouring lanes meet different banks in both directions.

use core::fmt;
use core::marker::PhantomData;

use super::pair::Pair;
use super::swizzle;
use crate::{Error, brev, soft};

/// What every GPU gives a block.
const MAX_SHARED_BYTES: u64 = 48 << 10;
/// A grid has fewer than 2^31 blocks, each with two tiles.
const MAX_MIDDLE_BITS: u32 = 31;
/// So many can have all the registers that a thread may, so no kernel fails to launch for want of them.
const MAX_THREADS: u32 = 256;
/// A thread of a full block then takes 16 steps, which is as far as they are unrolled.
const MAX_SIDE_BITS: u32 = 6;
/// What a thread moves of each tile. With less in flight, it would wait for memory.
const THREAD_BYTES: usize = 64;

/// The permutation of `2^bits` elements of `T`, as the work of a grid, to fuse with your own arithmetic.
///
/// Launch [`blocks`](Self::blocks) blocks of [`THREADS`](Self::THREADS) threads, each block with room for
/// [`SHARED_LEN`](Self::SHARED_LEN) elements in shared memory. Every thread calls [`load`](Self::load), waits at a
/// barrier, and calls [`store`](Self::store). A block stores exactly the indices that it loads, so the source may be
/// the destination.
///
/// A `T` of 4, 8, 16 or 32 bytes gets a copy's memory traffic if it is aligned to its size, or to 16 bytes. Any other
/// is right too, up to 24 KiB. A larger one does not compile.
///
/// ```
/// use bitrev::gpu::Tiles;
///
/// // Pads to 2^16 elements, doubles and permutes. On a GPU, the loops are the launch.
/// let (source, mut destination) = ([1, 2, 3], vec![7_u32; 1 << 16]);
/// let tiles = Tiles::<u32>::new(16)?;
/// for block in 0..tiles.blocks() {
///     let mut shared = [0; Tiles::<u32>::SHARED_LEN];
///     for thread in 0..Tiles::<u32>::THREADS {
///         tiles.load(block, thread, |index, slot| shared[slot] = source.get(index).map_or(0, |x| 2 * x));
///     }
///     // The barrier goes here.
///     for thread in 0..Tiles::<u32>::THREADS {
///         tiles.store(block, thread, |index, slot| destination[index] = shared[slot]);
///     }
/// }
/// assert_eq!([0, 0x8000, 0x4000, 0xc000].map(|index| destination[index]), [2, 4, 6, 0]);
/// # Ok::<(), bitrev::Error>(())
/// ```
///
/// ```compile_fail,E0080
/// let _ = bitrev::gpu::Tiles::<[u8; 25_000]>::new(1);
/// ```
pub struct Tiles<T> {
    bits: u32,
    element: PhantomData<fn() -> T>,
}

impl<T> Tiles<T> {
    /// The threads of each block, at most 256.
    pub const THREADS: u32 = {
        let steps = (THREAD_BYTES / Self::BYTES) as u32;
        let threads = Self::TILE_LEN >> if steps > 16 { 4 } else { (steps | 1).ilog2() };
        if threads < MAX_THREADS { threads } else { MAX_THREADS }
    };

    /// The elements of shared memory that each block needs. They take at most 48 KiB.
    pub const SHARED_LEN: usize = 2 * Self::STAGED_LEN as usize;

    const BYTES: usize = if size_of::<T>() == 0 { 1 } else { size_of::<T>() };
    /// The largest tile of which two fit.
    const SIDE_BITS: u32 = {
        let mut bits = MAX_SIDE_BITS;
        while 2 * (Self::pitch(bits) << bits) as u64 * Self::BYTES as u64 > MAX_SHARED_BYTES {
            assert!(bits > 0, "Tiles: two elements do not fit the 48 KiB of a block's shared memory");
            bits -= 1;
        }
        bits
    };
    const TILE_LEN: u32 = 1 << (2 * Self::SIDE_BITS);
    const PITCH: u32 = Self::pitch(Self::SIDE_BITS);
    const STAGED_LEN: u32 = Self::PITCH << Self::SIDE_BITS;
    /// Up to here, one block holds all elements.
    const ONE_BLOCK_BITS: u32 = 2 * Self::SIDE_BITS + 1;
    /// The order of blocks that is fastest for `bitrev-cuda`'s kernels on an H200.
    const NEAR_BITS: u32 = if Self::BYTES == 4 { 2 } else { 4 };

    /// The slots from one line of a staged tile to the next. The padding is an element, or a word of narrow ones.
    const fn pitch(side_bits: u32) -> u32 {
        if side_bits == 0 {
            1
        } else {
            (1 << side_bits) + (1 << 2_u32.saturating_sub(Self::BYTES.trailing_zeros()))
        }
    }

    /// The launch for `2^bits` elements. It is cheap enough for each thread to call.
    ///
    /// # Errors
    ///
    /// [`Error::GridTooLarge`] if it would take more blocks than a grid has, which for elements of up to 32 bytes is
    /// 16 TiB of them or more, or if a `usize` cannot hold the indices.
    #[inline]
    pub const fn new(bits: u32) -> Result<Self, Error> {
        let max_bits = const {
            let in_grid = 2 * Self::SIDE_BITS + MAX_MIDDLE_BITS;
            if in_grid < usize::BITS { in_grid } else { usize::BITS }
        };
        // Built inside the branch, it would give the kernel a stack frame under cuda-oxide.
        let refusal = Err(Error::GridTooLarge { bits, max_bits });
        if bits > max_bits { refusal } else { Ok(Self { bits, element: PhantomData }) }
    }

    /// The blocks of the grid, at least one.
    #[inline]
    #[must_use]
    pub const fn blocks(&self) -> u32 {
        1 << self.bits.saturating_sub(Self::ONE_BLOCK_BITS)
    }

    /// Calls `f(index, slot)` for each element that this thread brings into shared memory: element `index` of the
    /// source goes to `slot`. A block or a thread beyond the launch has none.
    #[inline(always)]
    pub fn load(&self, block: u32, thread: u32, f: impl FnMut(usize, usize)) {
        self.visit::<false>(block, thread, f);
    }

    /// Calls `f(index, slot)` for each element that this thread writes: element `index` of the result is in `slot`.
    /// A block or a thread beyond the launch has none.
    #[inline(always)]
    pub fn store(&self, block: u32, thread: u32, f: impl FnMut(usize, usize)) {
        self.visit::<true>(block, thread, f);
    }

    #[inline(always)]
    fn visit<const STORE: bool>(&self, block: u32, thread: u32, mut f: impl FnMut(usize, usize)) {
        // Rust-CUDA would copy `cuda_std`'s barrier into each branch that decides the test below, and split the block.
        #[cfg(target_arch = "nvptx64")]
        let (block, thread) = (crate::arch::anew(block), crate::arch::anew(thread));
        if block >= self.blocks() || thread >= Self::THREADS {
            return;
        }
        if self.bits <= Self::ONE_BLOCK_BITS {
            let mut index = thread;
            while index >> self.bits == 0 {
                let loaded = if STORE { reversed(index, self.bits) } else { index };
                f(index as usize, swizzle::<T>(loaded, self.bits) as usize);
                index += Self::THREADS;
            }
            return;
        }
        let Pair { middles: [first, second], trade_places } =
            Pair::of_block(block, self.bits - 2 * Self::SIDE_BITS, Self::NEAR_BITS);
        let staged_at = if STORE && trade_places { Self::STAGED_LEN } else { 0 };
        self.visit_tile::<STORE>(first, staged_at, thread, &mut f);
        self.visit_tile::<STORE>(second, Self::STAGED_LEN - staged_at, thread, &mut f);
    }

    /// The threads cover whole rows in each step, so a step adds the same to the index and to the slot of all.
    #[inline(always)]
    fn visit_tile<const STORE: bool>(
        &self,
        middle: u32,
        staged_at: u32,
        thread: u32,
        f: &mut impl FnMut(usize, usize),
    ) {
        let (row, column) = (thread >> Self::SIDE_BITS, thread % (1 << Self::SIDE_BITS));
        let row_shift = self.bits - Self::SIDE_BITS;
        let mut index =
            (row as usize).wrapping_shl(row_shift) | ((middle as usize) << Self::SIDE_BITS) | column as usize;
        let step_len = ((Self::THREADS >> Self::SIDE_BITS) as usize).wrapping_shl(row_shift);
        let slot = (staged_at + Self::slot(STORE, reversed(row, Self::SIDE_BITS), column)) as usize;
        unroll!(STEP in 0..16 => {
            if const { STEP as u32 * Self::THREADS < Self::TILE_LEN } {
                f(index, slot + const { Self::slot_of_step(STORE, STEP as u32) });
                index = index.wrapping_add(step_len);
            }
        });
    }

    #[inline(always)]
    const fn slot(is_store: bool, reversed_row: u32, column: u32) -> u32 {
        if is_store { column * Self::PITCH + reversed_row } else { reversed_row * Self::PITCH + column }
    }

    const fn slot_of_step(is_store: bool, step: u32) -> usize {
        let row = (step * Self::THREADS) >> Self::SIDE_BITS;
        Self::slot(is_store, soft::brev_low_u32(row, Self::SIDE_BITS), 0) as usize
    }
}

/// `brev_low` with no panic. `x` is below `2^bits`, so the shift may wrap for no bits.
#[inline(always)]
fn reversed(x: u32, bits: u32) -> u32 {
    brev(x).wrapping_shr(u32::BITS - bits)
}

impl<T> Clone for Tiles<T> {
    #[inline]
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Tiles<T> {}

impl<T> fmt::Debug for Tiles<T> {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tiles").field("bits", &self.bits).finish()
    }
}

#[cfg(feature = "defmt")]
impl<T> defmt::Format for Tiles<T> {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(f, "Tiles {{ bits: {=u32} }}", self.bits);
    }
}
