//! The tree of counts, which the first pass writes and the second reads.

use bitrev_abi::WARP_THREADS;
use bitrev_abi::bitmap::{COUNTING_THREADS, LEVELS, ROUND_VECTORS, SPARSE_ROUNDS, Segments, VECTOR_BITS};
use bitrev_device::{Unit, WideSum, global, lane, unroll};

/// A node has this many bits of children: one for each lane.
pub const FAN_BITS: u32 = bitrev::soft::ctz_u32(WARP_THREADS);
/// A segment is sparse if no more than one bit in so many is set. Few lanes then have more than they can stage.
const SPARSE_BITS_PER_ONE: u32 = 32;

/// A segment's set bits, and whether it is sparse.
///
/// A short view has segments of one round, so that many warps share the work if it is dense. If it is sparse, their
/// fixed costs would outweigh that work. So the segments that one warp counts are then merged: the first takes all
/// their set bits, and the others none.
#[derive(Clone, Copy)]
pub struct Leaf(pub u64);

const _: () = assert!(WARP_THREADS / COUNTING_THREADS == SPARSE_ROUNDS);

impl Leaf {
    /// A [`WideSum`] drops this bit.
    const SPARSE: u64 = 1 << 63;

    #[inline(always)]
    pub fn new(segments: &Segments, index: u32, of_segment: u64, of_warp: u64) -> Self {
        let are_short = segments.vectors_each == ROUND_VECTORS;
        let (ones, most) = (
            if are_short { of_warp } else { of_segment },
            sparse_vectors(segments) * (VECTOR_BITS / SPARSE_BITS_PER_ONE),
        );
        match ones <= most.into() {
            false => Self(of_segment),
            true if are_short && !index.is_multiple_of(SPARSE_ROUNDS) => Self(0),
            true => Self(ones | Self::SPARSE),
        }
    }

    #[inline(always)]
    pub fn ones(self) -> u64 {
        self.0 & !Self::SPARSE
    }

    #[inline(always)]
    pub fn is_sparse(self) -> bool {
        self.0 & Self::SPARSE != 0
    }

    /// The vectors that hold its set bits, unless the view ends sooner.
    #[inline(always)]
    pub fn vectors(self, segments: &Segments) -> u32 {
        if self.is_sparse() { sparse_vectors(segments) } else { segments.vectors_each }
    }
}

#[inline(always)]
fn sparse_vectors(segments: &Segments) -> u32 {
    segments.vectors_each.max(SPARSE_ROUNDS * ROUND_VECTORS)
}

/// The set bits in all segments before `index`. The whole warp must make this call.
#[inline(always)]
pub unsafe fn ones_before(index: u32, tree: &[*mut u64; LEVELS]) -> u64 {
    let mut siblings = [0; LEVELS];
    // SAFETY: `bitmap_count` wrote every node.
    unsafe {
        unroll!(level in LEVELS => {
            let node = index >> (level as u32 * FAN_BITS);
            // The other lanes read the node itself, which saves a branch.
            let sibling = (node - node % WARP_THREADS + lane()).min(node);
            let ones = u64::load(global(tree[level].add(sibling as usize)));
            siblings[level] = if sibling < node { ones } else { 0 };
        });
        WideSum::of(siblings[0] + siblings[1] + siblings[2]).across::<0, FAN_BITS>().value()
    }
}
