//! The bit-reversal permutation of each chunk of `2^bits` elements.
//!
//! Every kernel reads a pair of mirrored places and then writes both, so the source may be the destination.

use bitrev::brev;
use bitrev_abi::BLOCK_THREADS;
use bitrev_abi::permute::{self as contract, Rows, tile_side_bits};
use bitrev_device::{Place, Unit, Vector, block_index, kernel, reserve_shared, sync_block, thread};

/// Shared memory has 32 banks of four bytes.
const BANK_ROW_BYTES: usize = 128;
/// Up to this many low bits of the block number go to each end of the tile number.
const LOCALITY_BITS: u32 = 4;

/// A loop that is always unrolled, so that all that depends on the step folds. LLVM would keep some rolled.
macro_rules! for_each_step {
    ($step:ident in $steps:ident => $body:block) => {
        const { assert!($steps <= 16) };
        for_each_step!($step, $steps, $body, 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
    };
    ($step:ident, $steps:ident, $body:block, $($index:literal)+) => {{$(
        let $step: usize = $index;
        if $step < $steps $body
    )+}};
}

/// Reverses the low `bits` bits of `index`, below 64, and keeps the higher ones, which number the chunk.
#[inline(always)]
fn mirror(index: u64, bits: u32) -> u64 {
    (index >> bits << bits) | (brev(index) >> 1 >> (63 - bits))
}

/// A square of elements that a block moves through shared memory. `U` is what one thread moves at a time, and
/// `UNITS` of them make an element.
///
/// A long chunk is seen as a matrix with as many rows as a tile has. An index is then (row, tile, column),
/// and its reversal is (reversed column, mirrored tile, reversed row). A short chunk lies whole inside one
/// tile, whose rows are then adjacent.
struct Tiles<U, const UNITS: u32, const STEPS: usize> {
    source: *const U,
    destination: *mut U,
    /// Index bits that number the tiles within a chunk.
    middle_bits: u32,
    /// Index bits that are reversed within a tile.
    inner_bits: u32,
}

impl<U: Unit, const UNITS: u32, const STEPS: usize> Tiles<U, UNITS, STEPS> {
    const ELEMENT_BYTES: usize = size_of::<U>() * UNITS as usize;
    const SIDE_BITS: u32 = tile_side_bits(Self::ELEMENT_BYTES);
    const ROW_UNITS: u32 = UNITS << Self::SIDE_BITS;
    const TILE_UNITS: u32 = Self::ROW_UNITS << Self::SIDE_BITS;
    const BANK_BITS: u32 = bitrev::soft::ctz_usize(BANK_ROW_BYTES / Self::ELEMENT_BYTES);

    #[inline(always)]
    unsafe fn run(source: *const U, destination: *mut U, len: u64, bits: u32, shared: u32) {
        let inner_bits = bits.min(2 * Self::SIDE_BITS);
        let tiles = Self { source, destination, middle_bits: bits - inner_bits, inner_bits };
        let tile = tiles.tile_of_block(block_index()[0].into());
        let mirrored = mirror(tile, tiles.middle_bits);
        let (start, mirrored_start) = (tiles.start(tile), tiles.start(mirrored));

        // SAFETY: both tiles lie within the slices, up to `units`. Every branch is the same for the whole
        // block, and no other block touches these tiles.
        unsafe {
            if tile < mirrored {
                let other = shared + Self::TILE_UNITS * size_of::<U>() as u32;
                let (first, second) = (tiles.load(start, u32::MAX), tiles.load(mirrored_start, u32::MAX));
                Self::stage(first, shared);
                Self::stage(second, other);
                sync_block();
                tiles.store(shared, mirrored_start, u32::MAX);
                tiles.store(other, start, u32::MAX);
            } else if tile == mirrored {
                // Only a tile of short chunks can reach past the end.
                let units = (len * u64::from(UNITS) - start).min(Self::TILE_UNITS.into()) as u32;
                Self::stage(tiles.load(start, units), shared);
                sync_block();
                tiles.store(shared, start, units);
            }
        }
    }

    /// Blocks that run at the same time get neighbouring tiles whose mirrors are neighbours too, so that both
    /// sides stay within few DRAM pages.
    #[inline(always)]
    fn tile_of_block(&self, block: u64) -> u64 {
        let near = LOCALITY_BITS.min(self.middle_bits / 2);
        let (chunk, within) =
            (block >> self.middle_bits << self.middle_bits, block & ((1 << self.middle_bits) - 1));
        let field = |at: u32| (within >> at) & ((1 << near) - 1);
        chunk | (field(near) << (self.middle_bits - near)) | (within >> (2 * near) << near) | field(0)
    }

    /// The tile's first unit.
    #[inline(always)]
    fn start(&self, tile: u64) -> u64 {
        let chunk = tile >> self.middle_bits << self.middle_bits;
        chunk * u64::from(Self::TILE_UNITS) + (tile - chunk) * u64::from(Self::ROW_UNITS)
    }

    /// Where this thread's unit of the given step lies in global memory.
    #[inline(always)]
    fn global_index(&self, start: u64, step: usize) -> usize {
        const { assert!(BLOCK_THREADS.is_multiple_of(Self::ROW_UNITS)) };
        let row_stride = u64::from(Self::ROW_UNITS) << self.middle_bits;
        let own = u64::from(thread() / Self::ROW_UNITS) * row_stride + u64::from(thread() % Self::ROW_UNITS);
        (start + own + step as u64 * u64::from(BLOCK_THREADS / Self::ROW_UNITS) * row_stride) as usize
    }

    /// The byte offset in shared memory of a tile's unit.
    ///
    /// The bank is the XOR of all groups of `BANK_BITS` index bits. The threads of one access differ in that
    /// many adjacent index bits, reversed or not, so they never share a bank. The map is linear over XOR,
    /// which lets callers apply it to the thread and the step separately.
    #[inline(always)]
    fn slot(unit: u32) -> u32 {
        let element = unit / UNITS;
        let mut folded = 0;
        for group in 1..(2 * Self::SIDE_BITS).div_ceil(Self::BANK_BITS) {
            folded ^= element >> (group * Self::BANK_BITS);
        }
        ((element ^ (folded % (1 << Self::BANK_BITS))) * UNITS + unit % UNITS) * size_of::<U>() as u32
    }

    /// The slot of the unit that moves to `unit`.
    #[inline(always)]
    fn mirrored_slot(&self, unit: u32) -> u32 {
        let (element, bits) = (unit / UNITS, self.inner_bits);
        // `soft` folds for the steps, which are constants.
        let reversed = bitrev::soft::brev_u32(element) >> 1 >> (31 - bits);
        Self::slot(((element >> bits << bits) | reversed) * UNITS + unit % UNITS)
    }

    #[inline(always)]
    fn within(step: usize, units: u32) -> bool {
        units == u32::MAX || step as u32 * BLOCK_THREADS + thread() < units
    }

    /// All loads are issued before any is used.
    #[inline(always)]
    unsafe fn load(&self, start: u64, units: u32) -> [U; STEPS] {
        const { assert!(STEPS as u32 * BLOCK_THREADS == Self::TILE_UNITS) };
        let mut values = [U::default(); STEPS];
        for_each_step!(step in STEPS => {
            if Self::within(step, units) {
                // SAFETY: the caller's tile is within the source.
                values[step] = unsafe { U::load(self.source.add(self.global_index(start, step))) };
            }
        });
        values
    }

    #[inline(always)]
    unsafe fn stage(values: [U; STEPS], shared: u32) {
        for_each_step!(step in STEPS => {
            let slot = Self::slot(step as u32 * BLOCK_THREADS) ^ Self::slot(thread());
            // SAFETY: slots are distinct and within the caller's tile of shared memory.
            unsafe { values[step].store_shared(shared + slot) };
        });
    }

    #[inline(always)]
    unsafe fn store(&self, shared: u32, start: u64, units: u32) {
        for_each_step!(step in STEPS => {
            if Self::within(step, units) {
                let slot = self.mirrored_slot(step as u32 * BLOCK_THREADS) ^ self.mirrored_slot(thread());
                // SAFETY: the whole tile was staged, and the caller's tile is within the destination.
                unsafe {
                    U::load_shared(shared + slot).store(self.destination.add(self.global_index(start, step)));
                }
            }
        });
    }
}

macro_rules! tiled_kernels {
    ($($name:ident: $units:literal x $unit:ty),+) => {$(
        kernel! {
            /// Launched with one block per tile.
            fn $name(tiles: contract::Tiles<{ $units * size_of::<$unit>() }>) {
                let contract::Tiles { source, destination, len, bits } = tiles;
                let (source, destination) = (source.cast(), destination.cast());
                const TILE_UNITS: usize = $units << (2 * tile_side_bits($units * size_of::<$unit>()));
                const STEPS: usize = TILE_UNITS / BLOCK_THREADS as usize;
                let shared = reserve_shared::<{ 2 * TILE_UNITS * size_of::<$unit>() }>();
                // SAFETY: the launcher passes aligned slices of `len` elements in whole chunks.
                unsafe { Tiles::<$unit, $units, STEPS>::run(source, destination, len, bits, shared) }
            }
        }
    )+};
}

tiled_kernels!(permute_tiles_4: 1 x u32, permute_tiles_8: 1 x u64, permute_tiles_16: 1 x Vector,
    permute_tiles_32: 2 x Vector);

/// Moves `rows` rows of `width` units whole, each by `2^thread_bits` adjacent threads.
#[inline(always)]
unsafe fn move_rows<U: Copy>(
    source: *const U,
    destination: *mut U,
    rows: u64,
    bits: u32,
    width: u64,
    thread_bits: u32,
) {
    let place = Place::here();
    let mut worker = place.grid_thread() as u64;
    while worker >> thread_bits < rows {
        let row = worker >> thread_bits;
        let mirrored = mirror(row, bits);
        let mut column = worker - (row << thread_bits);
        while row <= mirrored && column < width {
            let (here, there) = ((row * width + column) as usize, (mirrored * width + column) as usize);
            // SAFETY: both are within the slices, and belong to this thread alone.
            unsafe {
                (*destination.add(there), *destination.add(here)) = (*source.add(here), *source.add(there))
            };
            column += 1 << thread_bits;
        }
        worker += place.grid_threads() as u64;
    }
}

macro_rules! row_kernels {
    ($($name:ident $unit:ty),+) => {$(
        kernel! {
            fn $name(rows: Rows<$unit>) {
                let Rows { source, destination, rows, width, bits, thread_bits } = rows;
                // SAFETY: the launcher passes aligned slices of `rows` rows in whole chunks.
                unsafe { move_rows(source, destination, rows, bits, width, thread_bits) }
            }
        }
    )+};
}

row_kernels!(permute_rows_1 u8, permute_rows_2 u16, permute_rows_4 u32, permute_rows_8 u64,
    permute_rows_16 u128);
