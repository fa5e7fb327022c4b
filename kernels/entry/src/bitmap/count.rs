//! The first pass.

use bitrev::popc;
use bitrev_abi::WARP_THREADS;
use bitrev_abi::bitmap::{self as contract, Count, LEVELS};
use bitrev_device::{Unit, Vector, atomic_add, global, grid_thread, kernel, lane, unroll, warp_sum};

use super::segment::{Edge, FAN_BITS, Segment, ones_in};

const LOADS_IN_FLIGHT: usize = 4;

kernel! {
    fn bitmap_count(count: Count) {
        let (Count { segments, tree }, index) = (&count, grid_thread() as u32 / WARP_THREADS);
        if index >= segments.count {
            return;
        }
        let segment = Segment::new(segments, index);
        // SAFETY: the launcher passes a valid view and a whole tree. All conditions before the sum are the same for
        // the whole warp.
        unsafe {
            let (mut at, mut ones) = (0, 0);
            while at < segment.len {
                let mut vectors = [Vector::default(); LOADS_IN_FLIGHT];
                unroll!(slot in LOADS_IN_FLIGHT => { vectors[slot] = segment.load(at + slot as u32 * WARP_THREADS) });
                unroll!(slot in LOADS_IN_FLIGHT => { ones += ones_in(vectors[slot]) });
                at += LOADS_IN_FLIGHT as u32 * WARP_THREADS;
            }
            if index == 0 {
                ones += popc(Edge::head(segments).load().0);
            }
            if index == segments.count - 1 {
                ones += popc(Edge::tail(segments).load().0);
            }
            let ones = warp_sum(ones.into());
            if lane() != 0 {
                return;
            }
            if tree[0].is_null() {
                return atomic_add(global(tree[1]), ones);
            }
            unroll!(level in LEVELS => {
                let node = global(tree[level].add((index >> (level as u32 * FAN_BITS)) as usize));
                if level == 0 { ones.store(node) } else { atomic_add(node, ones) }
            });
        }
    }
}
