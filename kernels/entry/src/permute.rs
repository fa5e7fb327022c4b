//! The bit-reversal permutation. `bitrev_abi::permute` describes the method.

use bitrev::brev;
use bitrev_abi::permute::{self as contract, Fill, Grid, Padded, Runs, Source, Step, Tiles};
use bitrev_device::{
    Byte, Half, Unit, Vector, block_index, global, kernel, shared_memory, strided, sync_block, thread, unroll,
};

/// A block's two tiles.
struct Pair {
    first: Tile,
    second: Tile,
    trade_places: bool,
}

#[derive(Clone, Copy)]
struct Tile {
    /// It starts at `common + middle * middle_bytes`. Both tiles of a block share the first term.
    common: u64,
    middle: u32,
    middle_bytes: u64,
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

        let common = destination + group(grid) * grid.group_bytes + slab_start(grid);
        let (centre, number) = (grid.centre.of(block), 2 * (block & grid.fill.mask));
        let (under_a, under_b) = if trade_places { (b, a) } else { (a, b) };
        Self {
            first: Tile::new(grid, common, grid.top.of(brev(a)) | centre | under_a, number),
            second: Tile::new(grid, common, grid.top.of(brev(b)) | centre | under_b, number + 1),
            trade_places,
        }
    }
}

#[inline(always)]
fn group(grid: &Grid) -> u64 {
    (block_index()[0] >> grid.group.bits()).into()
}

#[inline(always)]
fn slab_start(grid: &Grid) -> u64 {
    u64::from(block_index()[0] & grid.slab_mask) * grid.slab_bytes
}

impl Tile {
    #[inline(always)]
    fn new(grid: &Grid, common: u64, middle: u32, number: u32) -> Self {
        let Fill { from, bytes: [whole, short, shorter], .. } = grid.fill;
        let partial = if number < from[1] { short } else { shorter };
        let bytes = if number < from[0] { whole } else { partial };
        Self { common, middle, middle_bytes: grid.middle_bytes, bytes }
    }

    /// The same tile in the source that starts at `address`.
    #[inline(always)]
    fn in_source<const STEPS: usize>(self, grid: &Grid, source: &Source<STEPS>, address: u64) -> Self {
        let start = slab_start(grid) + u64::from(self.middle) * source.middle_bytes;
        let bytes = self.bytes.min(source.cut.bytes(start));
        let common = address + group(grid) * source.group_bytes + slab_start(grid);
        Self { common, middle_bytes: source.middle_bytes, bytes, ..self }
    }
}

/// What one thread does in one tile.
#[derive(Clone, Copy)]
struct Share {
    /// Its first unit.
    address: u64,
    /// The same, counted through the tile.
    at: u32,
    /// The same, counted through its run.
    column: u32,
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
    fn of<const UNIT: u32>(runs: &Runs, tile: Tile) -> Self {
        let (run, column) = runs.bytes.divide(thread() * UNIT);
        let run_address = strided(tile.common + u64::from(run) * runs.stride, tile.middle, tile.middle_bytes);
        let run_at = thread() * UNIT - column;
        let lead = (run_address as u32).wrapping_sub(run_at) & runs.align_mask;
        let column = if column < lead { column + runs.bytes.value - lead } else { column - lead };
        let at = run_at + column;
        Self { address: run_address + u64::from(column), at, column, left: tile.bytes as i32 - at as i32 }
    }
}

#[inline(always)]
unsafe fn permute<U: Gather<PART>, const UNIT: u32, const PART: u32, const STEPS: usize>(
    tiles: &Tiles<UNIT, PART, STEPS>,
    source: Option<&Source<STEPS>>,
) {
    const { assert!(U::BYTES == UNIT) };
    let Tiles { grid, runs, staging, steps, .. } = tiles;
    let pair = Pair::of_block(grid, global(tiles.destination));
    let (first, second) = (Share::of::<UNIT>(runs, pair.first), Share::of::<UNIT>(runs, pair.second));
    let to_source = global(tiles.source).wrapping_sub(global(tiles.destination));
    let step_at = |step: usize| (step as u32 * runs.step_bytes) as i32;

    macro_rules! offsets {
        ($step:ident) => {
            if $step == 0 { Step { global: 0, staged: 0, gathered: 0 } } else { steps[$step] }
        };
    }
    macro_rules! load {
        ($tile:expr, $share:ident) => {{
            let mut units = [U::default(); STEPS];
            if let Some(source) = source {
                let tile = $tile.in_source(grid, source, global(tiles.source));
                let share = Share::of::<UNIT>(&Runs { stride: source.run_stride, ..*runs }, tile);
                unroll!(step in STEPS => {
                    let address = share.address + if step == 0 { 0 } else { source.steps[step].global };
                    let (column, columns) = (share.column as i32, source.steps[step].run_bytes);
                    units[step] = U::load_or_zero_in(address, step_at(step), share.left, column, columns);
                });
                (share, units)
            } else {
                let start = $share.address.wrapping_add(to_source);
                unroll!(step in STEPS => { units[step] = U::load_if(start + offsets!(step).global, step_at(step), $share.left) });
                ($share, units)
            }
        }};
    }
    macro_rules! stage {
        ($loaded:ident, $shared:ident) => {
            let (share, units) = $loaded;
            let start = $shared + staging.staged(share.at);
            unroll!(step in STEPS => { units[step].store_shared(start + offsets!(step).staged) });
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
        let (first_loaded, second_loaded) = (load!(pair.first, first), load!(pair.second, second));
        if source.is_some() && UNIT == Vector::BYTES {
            // Only for speed. To save registers, `ptxas` would wait for the first two loads before it issues the others.
            sync_block();
        }
        stage!(first_loaded, low);
        stage!(second_loaded, high);
        sync_block();
        let (for_first, for_second) = if pair.trade_places { (high, low) } else { (low, high) };
        store!(first, for_first);
        store!(second, for_second);
    }
}

macro_rules! permute_kernels {
    ($($plain:ident $padded:ident: $unit:ty, $($parameter:literal),+;)+) => {$(
        kernel! {
            fn $plain(tiles: Tiles<$($parameter),+>) {
                // SAFETY: the launcher passes a plan for aligned slices, which are the same or disjoint.
                unsafe { permute::<$unit, _, _, _>(&tiles, None) }
            }
        }

        kernel! {
            fn $padded(padded: Padded<$($parameter),+>) {
                // SAFETY: the launcher passes a plan for aligned slices, which are disjoint.
                unsafe { permute::<$unit, _, _, _>(&padded.tiles, Some(&padded.source)) }
            }
        }
    )+};
}

permute_kernels! {
    permute_1 permute_padded_1: Byte, 1, 1, 16;
    permute_2 permute_padded_2: Half, 2, 2, 16;
    permute_4_from_1 permute_padded_4_from_1: u32, 4, 1, 16;
    permute_4_from_2 permute_padded_4_from_2: u32, 4, 2, 16;
    permute_4_in_16 permute_padded_4_in_16: u32, 4, 4, 16;
    permute_4_in_8 permute_padded_4_in_8: u32, 4, 4, 8;
    permute_4_in_4 permute_padded_4_in_4: u32, 4, 4, 4;
    permute_8 permute_padded_8: u64, 8, 8, 8;
    permute_16 permute_padded_16: Vector, 16, 16, 4;
}
