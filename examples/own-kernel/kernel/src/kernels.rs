//! The entry points. Each must be launched as `src/main.rs` does, with buffers of the lengths that it names.

use bitrev::gpu::{Tiles, swizzle};
use bitrev::{brev_low, popc, popc_below};

use crate::device::{atomic_add, ballot, block, kernel, shared, shuffle, sync_threads, thread};
use crate::field::{Factor, add, subtract};
use crate::{BLOCK_BITS, THREADS};

const WARP_BITS: u32 = 5;
const LAST_LANE: u32 = 31;
const ALL_LANES: u32 = u32::MAX;

kernel! {
    /// Scales `len` coefficients by as many powers, pads them with zeros to `2^bits`, and writes them to `points` in
    /// bit-reversed order, all in one pass.
    unsafe fn spread(coefficients: *const u32, powers: *const Factor, len: usize, points: *mut u32, bits: u32) {
        let Ok(tiles) = Tiles::<u32>::new(bits) else { return };
        unsafe {
            tiles.load(block(), thread(), |index, slot| {
                let scaled = if index < len { (*powers.add(index)).times(*coefficients.add(index)) } else { 0 };
                shared::set(slot as u32, scaled);
            });
            sync_threads();
            tiles.store(block(), thread(), |index, slot| *points.add(index) = shared::get(slot as u32));
        }
    }
}

kernel! {
    /// Does `stages` stages of the transform of `2^bits` points, from stage `first` on. `twiddles` are the first half
    /// of the powers of the root of unity.
    ///
    /// Stage `s` joins the points whose indices differ in bit `s`. A block takes `2^BLOCK_BITS` points that need no
    /// others: a row for each value of those bits, and as many adjacent points in each row as then fit.
    unsafe fn butterflies(points: *mut u32, twiddles: *const Factor, bits: u32, first: u32, stages: u32) {
        let column_bits = BLOCK_BITS - stages;
        let origin = insert_zeros(block() << column_bits, first, stages);
        let index_of = |local: u32| origin | insert_zeros(local, column_bits, first - column_bits);
        let slot_of = |local: u32| swizzle::<u32>(local, BLOCK_BITS);
        let own_points = [thread(), thread() + THREADS];
        unsafe {
            for local in own_points {
                shared::set(slot_of(local), *points.add(index_of(local) as usize));
            }
            for stage in first..first + stages {
                // The lanes of a warp must differ in the five lowest bits of `low`, or else in the five highest.
                // Either way, the swizzle spreads them over all banks.
                let bit = stage - first + column_bits;
                let pair = if bit < WARP_BITS { brev_low(thread(), BLOCK_BITS - 1) } else { thread() };
                let low = insert_zeros(pair, bit, 1);
                let twiddle = *twiddles.add(((index_of(low) % (1 << stage)) << (bits - 1 - stage)) as usize);
                let (low, high) = (slot_of(low), slot_of(low | 1 << bit));
                sync_threads();
                let (even, odd) = (shared::get(low), twiddle.times(shared::get(high)));
                shared::set(low, add(even, odd));
                shared::set(high, subtract(even, odd));
            }
            sync_threads();
            for local in own_points {
                *points.add(index_of(local) as usize) = shared::get(slot_of(local));
            }
        }
    }
}

/// Moves the bits from `position` on up by `count`.
fn insert_zeros(x: u32, position: u32, count: u32) -> u32 {
    (x >> position << position << count) | (x % (1 << position))
}

kernel! {
    /// Appends the index of each point below `limit` to `found`, which has room for all, and adds their number to
    /// `count`. Each thread has a point. A warp's indices stay in order, and take one atomic addition between them.
    unsafe fn find_small(points: *const u32, limit: u32, found: *mut u32, count: *mut u32) {
        let (index, lane) = (block() * THREADS + thread(), thread() & LAST_LANE);
        unsafe {
            let is_small = *points.add(index as usize) < limit;
            let votes = ballot(ALL_LANES, is_small);
            let reserved = if lane == 0 && votes != 0 { atomic_add(count, popc(votes)) } else { 0 };
            let start = shuffle(ALL_LANES, reserved, 0, LAST_LANE);
            if is_small {
                *found.add((start + popc_below(votes, lane)) as usize) = index;
            }
        }
    }
}
