//! The second pass.

use bitrev::{ctz, popc};
use bitrev_abi::WARP_THREADS;
use bitrev_abi::bitmap::{self as contract, Emit, LEVELS, ROUND_VECTORS, STAGED_POSITIONS, VECTOR_BITS};
use bitrev_device::{
    Unit, from_last_lane, global, grid_thread, kernel, lane, unroll, warp_prefix_sum, warp_sum,
};

use super::segment::{Edge, FAN_BITS, Segment, ones_in};
use super::staging::{Position, Staging};

/// The set bits in all segments before `index`. The whole warp must make this call.
#[inline(always)]
unsafe fn ones_before(index: u32, tree: &[*mut u64; LEVELS]) -> u64 {
    let mut siblings = [0; LEVELS];
    // SAFETY: `bitmap_count` wrote every earlier node.
    unsafe {
        unroll!(level in LEVELS => {
            let node = index >> (level as u32 * FAN_BITS);
            if lane() < node % WARP_THREADS {
                siblings[level] = u64::load(global(tree[level].add((node - 1 - lane()) as usize)));
            }
        });
        warp_sum(siblings[0] + siblings[1] + siblings[2])
    }
}

/// Where a warp's next position goes.
struct Output {
    start: u64,
    capacity: u64,
    written: u64,
}

impl Output {
    /// Takes the place for `ones` positions, and gives its address and how many fit.
    #[inline(always)]
    fn advance<P: Position>(&mut self, ones: u32) -> (u64, u32) {
        let address = self.start.wrapping_add(self.written * u64::from(P::BYTES));
        let fitting = self.capacity.saturating_sub(self.written).min(ones.into()) as u32;
        self.written += u64::from(ones);
        (address, fitting)
    }

    /// The edge's bit 0 has position `origin`. The whole warp must make this call.
    #[inline(always)]
    unsafe fn write_edge<P: Position>(&mut self, edge: Edge, origin: u64) {
        // SAFETY: the caller's promise, and writes stop at the capacity.
        unsafe {
            let (mut bits, first_bit) = edge.load();
            let through_lane = warp_prefix_sum(popc(bits));
            let (address, fitting) = self.advance::<P>(from_last_lane(through_lane));
            let mut rank = through_lane - popc(bits);
            while bits != 0 && rank < fitting {
                P::new(origin, first_bit + ctz(bits)).store(address + u64::from(rank * P::BYTES));
                bits &= bits - 1;
                rank += 1;
            }
        }
    }
}

#[inline(always)]
unsafe fn emit<P: Position>(Emit { segments, tree, output, capacity, total }: &Emit<P>) {
    // Backwards, because the end of the bitmap is what the first pass left in the cache.
    let Some(index) = (segments.count - 1).checked_sub(grid_thread() as u32 / WARP_THREADS) else { return };
    let (segment, staging, head) = (Segment::new(segments, index), Staging::of_warp(), Edge::head(segments));
    let position_of = |vector: u64| vector * u64::from(VECTOR_BITS) + u64::from(head.to - head.from);
    // SAFETY: the launcher passes the view and the tree that `bitmap_count` had. Writes stop at the capacity. All
    // conditions but the last are the same for the whole warp.
    unsafe {
        let mut next = (segment.load(0), segment.load(WARP_THREADS));
        let mut output =
            Output { start: global(*output), capacity: *capacity, written: ones_before(index, tree) };
        if index == 0 && head.from < head.to {
            output.write_edge::<P>(head, u64::from(head.from).wrapping_neg());
        }
        let mut at = 0;
        while at < segment.len {
            // The counts of both halves of the round share one prefix sum.
            let (mut bits, later_bits) = next;
            let own = ones_in(bits) | (ones_in(later_bits) << 16);
            let through_lane = warp_prefix_sum(own);
            let (mut ranks, mut counts) = (through_lane - own, from_last_lane(through_lane));
            let origin = position_of(segment.start + u64::from(at));
            // Not sooner: the loads share a scoreboard, so the first use of this round would wait for these too.
            at += ROUND_VECTORS;
            next = (segment.load(at), segment.load(at + WARP_THREADS));

            let (mut first_bit, mut staged) = (lane() * VECTOR_BITS, 0);
            while counts != 0 {
                staging.fill(bits, first_bit, staged + (ranks & 0xffff));
                staged += counts & 0xffff;
                (bits, ranks, counts) = (later_bits, ranks >> 16, counts >> 16);
                first_bit += WARP_THREADS * VECTOR_BITS;
                if counts == 0 || staged + counts > STAGED_POSITIONS {
                    let (address, fitting) = output.advance::<P>(staged);
                    staging.drain::<P>(address, fitting, origin);
                    staged = 0;
                }
            }
        }
        if index == segments.count - 1 {
            if segments.tail_bits != 0 {
                output.write_edge::<P>(Edge::tail(segments), position_of(segments.vectors));
            }
            if lane() == 0 {
                output.written.store(global(*total));
            }
        }
    }
}

kernel! {
    fn bitmap_positions_u32(arguments: Emit<u32>) {
        // SAFETY: the launcher's promise.
        unsafe { emit(&arguments) }
    }
}

kernel! {
    fn bitmap_positions_u64(arguments: Emit<u64>) {
        // SAFETY: the launcher's promise.
        unsafe { emit(&arguments) }
    }
}
