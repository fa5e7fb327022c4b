//! Lists a segment's set bits in shared memory, piece by piece.
//!
//! Each lane takes some adjacent words. A prefix sum of the lanes' counts tells it where its bits go, and it takes
//! them one by one. A loop lasts as long as its busiest lane, so there are two ways:
//!
//! | Bitmap | A lane takes | It loops |
//! |---|---|---|
//! | dense | two vectors, in registers | once for each word, over its bits |
//! | sparse | eight, from shared memory | once, over all their bits. A mask tells which words have any |
//!
//! With 1% set, the first way takes about 17 turns for each KiB, and the second 4.

use bitrev::popc;
use bitrev_abi::WARP_THREADS;
use bitrev_abi::bitmap::{
    ROUND_VECTORS, SPARSE_ROUNDS, STAGED_POSITIONS, STAGING_BYTES, Segments, VECTOR_BITS,
};
use bitrev_device::{
    Half, SWIZZLE, Unit, Vector, from_last_lane, lane, list_ones, list_ones_of_words, push_occupancy,
    shared_memory, swizzled, sync_warp, thread, unroll, warp_prefix_sum,
};

use super::segment::{Edge, Segment, ones_in};
use super::tree::Leaf;

const SPARSE_VECTORS: u32 = SPARSE_ROUNDS * ROUND_VECTORS;
const SPARSE_RUN: usize = (SPARSE_VECTORS / WARP_THREADS) as usize;
/// A sparse piece's vectors are copied to the end of the warp's shared memory.
const COPY_START: u32 = STAGING_BYTES - copied(SPARSE_VECTORS);
/// What is left before them limits the set bits of a lane.
const MAX_SPARSE_ONES: u32 = COPY_START / Half::BYTES / WARP_THREADS;

/// Where a vector lies in the copy. A gap after each lane's run puts the runs in different banks.
#[inline(always)]
const fn copied(vector: u32) -> u32 {
    (vector + vector / SPARSE_RUN as u32) * Vector::BYTES
}

/// The address of an entry of the list, which starts the warp's shared memory.
#[inline(always)]
fn entry(rank: u32) -> u32 {
    shared_memory() + thread() / WARP_THREADS * STAGING_BYTES + rank * Half::BYTES
}

/// The list that a warp has made.
pub struct Piece {
    /// The position in the view of the bit that has the number 0.
    pub origin: u64,
    /// How many set bits there are.
    pub len: u32,
    swizzle: u32,
}

impl Piece {
    /// The number of a set bit. `rank` is below `len`, and the warp has been synchronised since it made the list.
    #[inline(always)]
    pub unsafe fn bit(&self, rank: u32) -> u32 {
        // SAFETY: the caller's promise.
        unsafe { Half::load_shared(swizzled(entry(rank), self.swizzle)).0 }
    }
}

pub struct Decoder<'a> {
    segments: &'a Segments,
    segment: Segment,
    /// The segment's vectors that are done.
    at: u32,
    head_is_due: bool,
    is_sparse: bool,
    /// Unless it is sparse, this lane's vectors of the round from `at` on. They are loaded a piece ahead.
    next: [Vector; 2],
}

impl<'a> Decoder<'a> {
    /// `segments` is a valid view.
    #[inline(always)]
    pub unsafe fn new(segments: &'a Segments, index: u32, leaf: Leaf) -> Self {
        let (segment, head) =
            (Segment::new(segments, index, leaf.vectors(segments), lane()), Edge::head(segments));
        let (head_is_due, is_sparse) = (index == 0 && head.from < head.to, leaf.is_sparse());
        let next = match is_sparse {
            true => [Vector::default(); 2],
            // SAFETY: the caller's promise.
            false => unsafe { [segment.load(0, 0), segment.load(0, WARP_THREADS)] },
        };
        Self { segments, segment, at: 0, head_is_due, is_sparse, next }
    }

    /// The segment has set bits left, and no lane is still reading the last piece. The whole warp must make this call.
    #[inline(always)]
    pub unsafe fn next_piece(&mut self) -> Piece {
        let head = Edge::head(self.segments);
        let vector = self.segment.start + u64::from(self.at.min(self.segment.len));
        let origin = vector * u64::from(VECTOR_BITS) + u64::from(head.to - head.from);
        // SAFETY: the caller's promise. All conditions are the same for the whole warp.
        unsafe {
            if self.head_is_due || self.at >= self.segment.len {
                let (edge, origin) = match core::mem::take(&mut self.head_is_due) {
                    true => (head, u64::from(head.from).wrapping_neg()),
                    false => (Edge::tail(self.segments), origin),
                };
                return Piece { origin, len: list_edge(edge), swizzle: SWIZZLE };
            }
            if self.is_sparse {
                if let Some(len) = self.list_sparse() {
                    return Piece { origin, len, swizzle: 0 };
                }
                // Its set bits come in clusters.
                self.is_sparse = false;
                sync_warp();
            }
            Piece { origin, len: self.list_dense(), swizzle: SWIZZLE }
        }
    }

    /// Takes a round, or half of one if the whole does not fit.
    #[inline(always)]
    unsafe fn list_dense(&mut self) -> u32 {
        let [bits, later_bits] = self.next;
        // SAFETY: the caller's promise, and the prefix sum gives each lane entries of its own.
        unsafe {
            // The counts of both halves share one prefix sum.
            let through_lane = warp_prefix_sum(ones_in(bits) | (ones_in(later_bits) << 16));
            let counts = from_last_lane(through_lane);
            let (first_half, whole) = (counts & 0xffff, (counts & 0xffff) + (counts >> 16));
            // Not sooner: the loads share a scoreboard, so the first use of this round would wait for these too.
            if whole <= STAGED_POSITIONS {
                self.at += ROUND_VECTORS;
                self.next[0] = self.segment.load(self.at, 0);
            } else {
                (self.at, self.next[0]) = (self.at + WARP_THREADS, later_bits);
            }
            self.next[1] = self.segment.load(self.at, WARP_THREADS);

            list_vector(bits, lane(), through_lane & 0xffff);
            if whole > STAGED_POSITIONS {
                return first_half;
            }
            list_vector(later_bits, WARP_THREADS + lane(), first_half + (through_lane >> 16));
            whole
        }
    }

    /// Takes `SPARSE_ROUNDS` rounds, or if a lane has too many set bits, only loads `next`.
    #[inline(always)]
    unsafe fn list_sparse(&mut self) -> Option<u32> {
        let (copy, first) = (entry(0) + COPY_START, lane() * SPARSE_RUN as u32);
        let (mut vectors, offset) =
            ([Vector::default(); SPARSE_RUN], |slot: usize| slot as u32 * WARP_THREADS);
        // SAFETY: the caller's promise, and each lane writes places of its own.
        unsafe {
            // Lanes load neighbouring vectors, but each decodes a run of them. The copy lies between the two orders.
            unroll!(slot in SPARSE_RUN => { vectors[slot] = self.segment.load(self.at, offset(slot)) });
            self.next = [vectors[0], vectors[1]];
            unroll!(slot in SPARSE_RUN => { vectors[slot].store_shared(copy + copied(lane()) + copied(offset(slot))) });
            sync_warp();

            let (run, mut ones, mut occupied) = (copy + copied(first), 0, 0);
            unroll!(step in SPARSE_RUN => {
                let bits @ Vector([a, b, c, d]) = Vector::load_shared(run + (SPARSE_RUN - 1 - step) as u32 * Vector::BYTES);
                ones += ones_in(bits);
                occupied = push_occupancy(push_occupancy(push_occupancy(push_occupancy(occupied, d), c), b), a);
            });
            // The upper half counts the lanes that have too many.
            let through_lane = warp_prefix_sum(if ones > MAX_SPARSE_ONES { 1 << 16 } else { ones });
            let len = from_last_lane(through_lane);
            if len >> 16 != 0 {
                return None;
            }
            list_ones_of_words(run, occupied, first * VECTOR_BITS, entry(through_lane));
            self.at += SPARSE_VECTORS;
            Some(len)
        }
    }
}

/// Lists the set bits of the piece's vector `index`, which are the last of the piece's first `through` ones.
#[inline(always)]
unsafe fn list_vector(Vector(words): Vector, index: u32, through: u32) {
    let mut end = entry(through);
    unroll!(step in 4 => {
        // SAFETY: the caller's promise.
        end = unsafe { list_ones(words[3 - step], index * VECTOR_BITS + (3 - step as u32) * u32::BITS, end) };
    });
    let _ = end;
}

/// A lane takes a byte.
#[inline(always)]
unsafe fn list_edge(edge: Edge) -> u32 {
    // SAFETY: the caller's promise, and the prefix sum gives each lane entries of its own.
    unsafe {
        let bits = edge.byte(lane());
        let through_lane = warp_prefix_sum(popc(bits));
        list_ones(bits, lane() * u8::BITS, entry(through_lane));
        from_last_lane(through_lane)
    }
}
