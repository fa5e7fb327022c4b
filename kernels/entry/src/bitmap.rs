//! Counting a bitmap's set bits and writing their positions.
//!
//! Each warp owns a segment of the bitmap. One kernel counts the segments and sums them in groups. A second
//! finds each segment's place in the output from those sums, so no warp ever waits for another.

use bitrev::{ctz, popc};
use bitrev_abi::bitmap::{self as contract, Count, EMIT_THREADS, Emit, GROUP_BITS, ROUND_BITS, Segments};
use bitrev_abi::{VECTOR_BYTES, WARP_THREADS};
use bitrev_device::{
    self as block, Unit, Vector, grid_thread, kernel, lane, reserve_shared, sync_warp, warp_prefix_sum,
    warp_sum,
};

const VECTOR_BITS: u64 = VECTOR_BYTES as u64 * 8;
/// A round's positions are staged as `u16`, relative to the round.
const STAGING_BYTES: u32 = ROUND_BITS as u32 * 2;

/// This warp's part of the view, which is bits `first..end` from the vector-aligned address `base`.
struct Segment {
    base: *const Vector,
    first: u64,
    end: u64,
    index: u64,
    rounds: core::ops::Range<u64>,
}

impl Segment {
    /// `None` for a warp past the end of the view.
    #[inline(always)]
    fn of_warp(Segments { base, first, end, rounds_each }: Segments) -> Option<Self> {
        let index = grid_thread() / u64::from(WARP_THREADS);
        let rounds = index * rounds_each..((index + 1) * rounds_each).min(end.div_ceil(ROUND_BITS));
        (!rounds.is_empty()).then_some(Self { base: base.cast(), first, end, index, rounds })
    }

    /// This thread's 128 bits of a round; bits outside the segment or the view are zero.
    #[inline(always)]
    unsafe fn load(&self, round: u64) -> Vector {
        let start = round * ROUND_BITS + u64::from(lane()) * VECTOR_BITS;
        let address = self.base.wrapping_add((start / VECTOR_BITS) as usize);
        if round >= self.rounds.end || start >= self.end {
            return Vector::default();
        }
        if start >= self.first && start + VECTOR_BITS <= self.end {
            // SAFETY: the whole vector is in the view.
            return unsafe { Vector::load(address) };
        }
        // At the two ends of the view, bytes outside it may not be the caller's.
        let (from, to) =
            (self.first.saturating_sub(start) as u32, (self.end - start).min(VECTOR_BITS) as u32);
        let (mut low, mut high) = (0_u64, 0_u64);
        for byte in from / 8..to.div_ceil(8) {
            let keep = (0xff << from.saturating_sub(byte * 8)) & (0xff >> (byte * 8 + 8).saturating_sub(to));
            // SAFETY: the byte holds a bit of the view.
            let bits =
                u64::from(unsafe { *address.cast::<u8>().add(byte as usize) } & keep) << (byte % 8 * 8);
            (low, high) = if byte < 8 { (low | bits, high) } else { (low, high | bits) };
        }
        Vector([low as u32, (low >> 32) as u32, high as u32, (high >> 32) as u32])
    }
}

#[inline(always)]
fn ones_in(Vector([a, b, c, d]): Vector) -> u32 {
    popc(a) + popc(b) + popc(c) + popc(d)
}

kernel! {
    /// Adds each segment's count to `sums[segment >> group_bits]`, and stores it in `counts` unless that is
    /// null.
    fn bitmap_count(count: Count) {
        let Count { segments, counts, sums, group_bits } = count;
        let Some(segment) = Segment::of_warp(segments) else { return };
        let (mut round, mut ones) = (segment.rounds.start, 0);
        // SAFETY: the launcher passes a valid view and room for every segment and group. All conditions but
        // the last are the same for the whole warp.
        unsafe {
            while round < segment.rounds.end {
                let (even, odd) = (segment.load(round), segment.load(round + 1));
                ones += u64::from(ones_in(even) + ones_in(odd));
                round += 2;
            }
            let ones = warp_sum(ones);
            if lane() == 0 {
                block::atomic_add(sums.add((segment.index >> group_bits) as usize), ones);
                if !counts.is_null() {
                    *counts.add(segment.index as usize) = ones;
                }
            }
        }
    }
}

/// The set bits in all segments before `index`. The whole warp must make this call.
#[inline(always)]
unsafe fn ones_before(index: u64, counts: *const u64, sums: *const u64) -> u64 {
    let share = |values: *const u64, start: u64, end: u64| {
        let (mut at, mut sum) = (start + u64::from(lane()), 0);
        while at < end {
            // SAFETY: `bitmap_count` wrote all earlier segments and groups.
            sum += unsafe { *values.add(at as usize) };
            at += u64::from(WARP_THREADS);
        }
        sum
    };
    let group = index >> GROUP_BITS;
    // SAFETY: the caller's promise.
    unsafe { warp_sum(share(sums, 0, group) + share(counts, group << GROUP_BITS, index)) }
}

/// A warp's shared memory, which turns each thread's run of positions into coalesced writes.
#[derive(Clone, Copy)]
struct Staging(u32);

impl Staging {
    /// Without the XOR, all threads of a full round would write to one bank.
    #[inline(always)]
    fn address(self, rank: u32) -> u32 {
        let address = self.0 + rank * 2;
        address ^ ((address >> 6) & 0x7c)
    }

    /// Stages a round and gives its count. The whole warp must make this call.
    #[inline(always)]
    unsafe fn fill(self, bits: Vector) -> u32 {
        let ones = ones_in(bits);
        // SAFETY: the prefix sum gives each thread ranks of its own, all below `ROUND_BITS`.
        unsafe {
            let through_lane = warp_prefix_sum(ones);
            let (mut rank, mut word_start) = (through_lane - ones, lane() * VECTOR_BITS as u32);
            for mut word in bits.0 {
                while word != 0 {
                    ((word_start + ctz(word)) as u16).store_shared(self.address(rank));
                    word &= word - 1;
                    rank += 1;
                }
                word_start += u32::BITS;
            }
            block::from_lane(through_lane, WARP_THREADS - 1)
        }
    }

    /// Writes the first `len` staged positions. The whole warp must make this call.
    #[inline(always)]
    unsafe fn drain<P>(self, output: *mut P, len: u32, position: impl Fn(u16) -> P) {
        // A short first write puts all later ones on whole sectors.
        let lead = (output as usize / size_of::<P>()) as u32 % WARP_THREADS;
        let mut rank = lane().wrapping_sub(lead);
        // SAFETY: the ranks are staged, and the caller's output holds `len` positions.
        unsafe {
            let write =
                |rank: u32| *output.add(rank as usize) = position(u16::load_shared(self.address(rank)));
            sync_warp();
            if rank < len {
                write(rank);
            }
            rank = rank.wrapping_add(WARP_THREADS);
            while rank < len {
                write(rank);
                rank += WARP_THREADS;
            }
            sync_warp();
        }
    }
}

macro_rules! emit_kernels {
    ($($name:ident $position:ty),+) => {$(
        kernel! {
            /// Runs after `bitmap_count`. Writes the first `capacity` positions, and the count of all to
            /// `total`.
            fn $name(emit: Emit<$position>) {
                let Emit { segments, counts, sums, output, capacity, total } = emit;
                let Segments { first, end, .. } = segments;
                let shared = reserve_shared::<{ (EMIT_THREADS / WARP_THREADS * STAGING_BYTES) as usize }>();
                let staging = Staging(shared + block::thread() / WARP_THREADS * STAGING_BYTES);
                let Some(segment) = Segment::of_warp(segments) else { return };
                // SAFETY: the launcher passes the view and scratch that `bitmap_count` had. Writes stop at
                // `capacity`. All conditions but the last are the same for the whole warp.
                unsafe {
                    let mut bits = segment.load(segment.rounds.start);
                    let mut written = ones_before(segment.index, counts, sums);
                    for round in segment.rounds.clone() {
                        // Loaded now, so that it arrives while this round is written.
                        let next = segment.load(round + 1);
                        let ones = u64::from(staging.fill(bits));
                        let origin = (round * ROUND_BITS).wrapping_sub(first) as $position;
                        let fitting = ones.min(capacity.saturating_sub(written)) as u32;
                        let position = |bit: u16| origin.wrapping_add(bit.into());
                        staging.drain(output.wrapping_add(written as usize), fitting, position);
                        written += ones;
                        bits = next;
                    }
                    if lane() == 0 && segment.rounds.end * ROUND_BITS >= end {
                        *total = written;
                    }
                }
            }
        }
    )+};
}

emit_kernels!(bitmap_positions_u32 u32, bitmap_positions_u64 u64);
