//! The bit-reversal permutation. `bitrev_abi::permute` describes the method.

use bitrev::brev;
use bitrev_abi::permute::{self as contract, Fill, Grid, Step, Tiles};
use bitrev_device::{
    Byte, Half, Unit, Vector, block_index, global, kernel, shared_memory, sync_block, thread, unroll,
};

/// A block's two tiles.
struct Pair {
    first: Tile,
    second: Tile,
    trade_places: bool,
}

#[derive(Clone, Copy)]
struct Tile {
    /// In the destination.
    address: u64,
    /// How much of it exists.
    bytes: u32,
}

impl Pair {
    #[inline(always)]
    fn of_block(grid: &Grid, destination: u64) -> Self {
        let block = block_index()[0];
        let a = grid.a.of(block);
        let distance = grid.distance[0].of(block) | grid.distance[1].of(block);
        let b = (a + distance + 1) & grid.half_mask;
        let trade_places = distance * grid.half_mask + (a + distance) < grid.trading;

        let common = destination
            + u64::from(block >> grid.group.bits()) * grid.group_bytes
            + u64::from(block & grid.slab_mask) * grid.slab_bytes;
        let (centre, number) = (grid.centre.of(block), 2 * (block & grid.fill.mask));
        let (under_a, under_b) = if trade_places { (b, a) } else { (a, b) };
        Self {
            first: Tile::new(grid, common, grid.top.of(brev(a)) | centre | under_a, number),
            second: Tile::new(grid, common, grid.top.of(brev(b)) | centre | under_b, number + 1),
            trade_places,
        }
    }
}

impl Tile {
    #[inline(always)]
    fn new(grid: &Grid, common: u64, middle: u32, number: u32) -> Self {
        let Fill { from, bytes: [whole, short, shorter], .. } = grid.fill;
        let partial = if number < from[1] { short } else { shorter };
        let bytes = if number < from[0] { whole } else { partial };
        Self { address: common + u64::from(middle) * grid.middle_bytes, bytes }
    }
}

/// What one thread does in one tile.
struct Share {
    /// Its first unit, in the destination.
    address: u64,
    /// The same, counted through the tile.
    at: u32,
    /// The tile's bytes from there on.
    left: i32,
}

/// A unit that is put together from parts of `PART` bytes in shared memory.
trait Gather<const PART: u32>: Unit {
    /// `address` gives the address of the part at each byte of the unit.
    #[inline(always)]
    unsafe fn gather(address: impl Fn(u32) -> u32) -> Self {
        // SAFETY: the caller's promise.
        unsafe { Self::load_shared(address(0)) }
    }
}

impl Gather<1> for Byte {}
impl Gather<2> for Half {}
impl Gather<4> for u32 {}
impl Gather<8> for u64 {}
impl Gather<16> for Vector {}

impl Gather<1> for u32 {
    #[inline(always)]
    unsafe fn gather(address: impl Fn(u32) -> u32) -> Self {
        // SAFETY: the caller's promise.
        let part = |byte: u32| unsafe { Byte::load_shared(address(byte)).0 };
        // One multiply-add each.
        part(0) + (part(1) + (part(2) + part(3) * 0x100) * 0x100) * 0x100
    }
}

impl Gather<2> for u32 {
    #[inline(always)]
    unsafe fn gather(address: impl Fn(u32) -> u32) -> Self {
        // SAFETY: the caller's promise.
        unsafe { Half::load_shared(address(0)).0 + Half::load_shared(address(2)).0 * 0x1_0000 }
    }
}

impl Share {
    #[inline(always)]
    fn of<const UNIT: u32, const PART: u32, const STEPS: usize>(
        tiles: &Tiles<UNIT, PART, STEPS>,
        tile: Tile,
    ) -> Self {
        let runs = &tiles.runs;
        let (run, column) = runs.bytes.divide(thread() * UNIT);
        let run_address = tile.address + u64::from(run) * runs.stride;
        let run_at = thread() * UNIT - column;
        let lead = (run_address as u32).wrapping_sub(run_at) & runs.align_mask;
        let column = if column < lead { column + runs.bytes.value - lead } else { column - lead };
        let at = run_at + column;
        Self { address: run_address + u64::from(column), at, left: tile.bytes as i32 - at as i32 }
    }
}

#[inline(always)]
unsafe fn permute<U: Gather<PART>, const UNIT: u32, const PART: u32, const STEPS: usize>(
    tiles: Tiles<UNIT, PART, STEPS>,
) {
    const { assert!(U::BYTES == UNIT) };
    let Tiles { staging, steps, .. } = &tiles;
    let pair = Pair::of_block(&tiles.grid, global(tiles.destination));
    let (first, second) = (Share::of(&tiles, pair.first), Share::of(&tiles, pair.second));
    let to_source = global(tiles.source).wrapping_sub(global(tiles.destination));
    let step_at = |step: usize| (step as u32 * tiles.runs.step_bytes) as i32;

    macro_rules! offsets {
        ($step:ident) => {
            if $step == 0 { Step { global: 0, staged: 0, gathered: 0 } } else { steps[$step] }
        };
    }
    macro_rules! load {
        ($share:ident) => {{
            let (mut units, start) = ([U::default(); STEPS], $share.address.wrapping_add(to_source));
            unroll!(step in STEPS => { units[step] = U::load_if(start + offsets!(step).global, step_at(step), $share.left) });
            units
        }};
    }
    macro_rules! stage {
        ($share:ident, $units:ident, $shared:ident) => {
            let start = $shared + staging.staged($share.at);
            unroll!(step in STEPS => { $units[step].store_shared(start + offsets!(step).staged) });
        };
    }
    macro_rules! store {
        ($share:ident, $shared:ident) => {
            let (mut starts, start) = ([0; 4], $share.address);
            unroll!(part in UNIT / PART => { starts[part] = $shared + staging.gathered($share.at + part as u32 * PART) });
            unroll!(step in STEPS => {
                let unit = U::gather(|byte| starts[(byte / PART) as usize] + offsets!(step).gathered);
                unit.store_if(start + offsets!(step).global, step_at(step), $share.left);
            });
        };
    }

    let (low, high) = (shared_memory(), shared_memory() + staging.bytes);
    // SAFETY: the plan keeps what exists of a tile within the slices, and all of it within its half of shared
    // memory. No other block touches these tiles, and this one has read them before it writes.
    unsafe {
        let (first_units, second_units) = (load!(first), load!(second));
        stage!(first, first_units, low);
        stage!(second, second_units, high);
        sync_block();
        let (for_first, for_second) = if pair.trade_places { (high, low) } else { (low, high) };
        store!(first, for_first);
        store!(second, for_second);
    }
}

macro_rules! permute_kernels {
    ($($name:ident($unit:ty, $arguments:ty);)+) => {$(
        kernel! {
            fn $name(tiles: $arguments) {
                // SAFETY: the launcher passes a plan for aligned slices, which are the same or disjoint.
                unsafe { permute::<$unit, _, _, _>(tiles) }
            }
        }
    )+};
}

permute_kernels! {
    permute_1(Byte, Tiles<1, 1, 16>);
    permute_2(Half, Tiles<2, 2, 16>);
    permute_4_from_1(u32, Tiles<4, 1, 16>);
    permute_4_from_2(u32, Tiles<4, 2, 16>);
    permute_4_in_16(u32, Tiles<4, 4, 16>);
    permute_4_in_8(u32, Tiles<4, 4, 8>);
    permute_4_in_4(u32, Tiles<4, 4, 4>);
    permute_8(u64, Tiles<8, 8, 8>);
    permute_16(Vector, Tiles<16, 16, 4>);
}
