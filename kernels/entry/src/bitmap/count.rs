//! The first pass.

use bitrev::popc;
use bitrev::soft::ctz_u32;
use bitrev_abi::bitmap::{self as contract, COUNTING_THREADS, Count, LEVELS, ROUND_VECTORS};
use bitrev_device::{Unit, Vector, WideSum, atomic_add, global, grid_thread, kernel, lane, unroll};

use super::segment::{Edge, Segment, ones_in};
use super::tree::{FAN_BITS, Leaf};

const LOADS_IN_FLIGHT: usize = (ROUND_VECTORS / COUNTING_THREADS) as usize;
const GROUP_BITS: u32 = ctz_u32(COUNTING_THREADS);

kernel! {
    fn bitmap_count(count: Count) {
        let (Count { segments, tree }, index) = (&count, grid_thread() as u32 / COUNTING_THREADS);
        if index - lane() / COUNTING_THREADS >= segments.count {
            return;
        }
        let place = lane() % COUNTING_THREADS;
        let (segment, mut at, mut ones) = (Segment::new(segments, index, segments.vectors_each, place), 0, 0);
        // SAFETY: the launcher passes a valid view and a whole tree. The whole warp has left, or reaches the sums.
        unsafe {
            while at < segment.len {
                let mut vectors = [Vector::default(); LOADS_IN_FLIGHT];
                let offset = |slot: usize| slot as u32 * COUNTING_THREADS;
                unroll!(slot in LOADS_IN_FLIGHT => { vectors[slot] = segment.load(at, offset(slot)) });
                unroll!(slot in LOADS_IN_FLIGHT => { ones += ones_in(vectors[slot]) });
                at += ROUND_VECTORS;
            }
            let ones_of = |edge: Edge| popc(edge.byte(place)) + popc(edge.byte(place + COUNTING_THREADS));
            if index == 0 {
                ones += ones_of(Edge::head(segments));
            }
            if index == segments.count - 1 {
                ones += ones_of(Edge::tail(segments));
            }

            let of_segment = WideSum::of(ones.into()).across::<0, GROUP_BITS>();
            let of_warp = of_segment.across::<GROUP_BITS, FAN_BITS>().value();
            if tree[0].is_null() {
                if lane() == 0 {
                    atomic_add(global(tree[1]), of_warp);
                }
                return;
            }
            if place == 0 && index < segments.count {
                Leaf::new(segments, index, of_segment.value(), of_warp).0.store(global(tree[0].add(index as usize)));
            }
            if lane() == 0 {
                unroll!(above in LEVELS - 1 => {
                    let level = above + 1;
                    atomic_add(global(tree[level].add((index >> (level as u32 * FAN_BITS)) as usize)), of_warp);
                });
            }
        }
    }
}
