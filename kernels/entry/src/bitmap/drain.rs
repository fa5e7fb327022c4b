//! Writes the elements for the set bits of a piece.

use core::ops::Range;

use bitrev_abi::WARP_THREADS;
use bitrev_device::{Unit, lane, unroll};

use super::decode::Piece;
use super::sink::Sink;

const MAX_IN_FLIGHT: usize = 16;

/// The unit that a lane is at: which set bit it belongs to, and where it lies in that bit's element.
#[derive(Clone, Copy)]
struct Cursor {
    rank: u32,
    offset: u32,
}

impl Cursor {
    /// A warp's worth of units further on.
    #[inline(always)]
    fn next(self, sink: &impl Sink) -> Self {
        let (elements, bytes) = sink.split(WARP_THREADS);
        let (rank, offset) = (self.rank.wrapping_add(elements), self.offset + bytes);
        match offset.checked_sub(sink.element_bytes()) {
            Some(offset) => Self { rank: rank.wrapping_add(1), offset },
            None => Self { rank, offset },
        }
    }

    /// As far back. Before the first element, the rank wraps round.
    #[inline(always)]
    fn previous(self, sink: &impl Sink) -> Self {
        let (elements, bytes) = sink.split(WARP_THREADS);
        let rank = self.rank.wrapping_sub(elements);
        match self.offset.checked_sub(bytes) {
            Some(offset) => Self { rank, offset },
            None => Self { rank: rank.wrapping_sub(1), offset: self.offset + sink.element_bytes() - bytes },
        }
    }
}

/// Writes the elements of those of the piece's set bits that have these ranks. Rank 0 belongs at the address `output`.
#[inline(always)]
pub unsafe fn drain<S: Sink>(sink: &S, piece: &Piece, ranks: Range<u32>, output: u64) {
    const { assert!(S::IN_FLIGHT <= MAX_IN_FLIGHT) };
    if ranks.is_empty() {
        return;
    }
    let unit_bytes = u64::from(S::Unit::BYTES);
    let output = output + u64::from(ranks.start) * u64::from(sink.element_bytes());
    // Some lanes start before the output, and sit the first write out. All later ones then take whole sectors.
    let lead = (output / unit_bytes) as u32 % WARP_THREADS;
    let mut address = output - u64::from(lead) * unit_bytes + u64::from(lane()) * unit_bytes;
    let (rank, offset) = sink.split(lane() + WARP_THREADS - lead);
    let (mut cursor, len) = (Cursor { rank, offset }.previous(sink), ranks.end - ranks.start);
    // The guarded accesses compare signed numbers. Shifted like this, a rank that has wrapped round is past the end.
    let shifted = |rank: u32| rank.wrapping_add(1 << 31) as i32;
    while (cursor.rank as i32) < len as i32 {
        let (mut units, end) = ([(0, S::Unit::default()); MAX_IN_FLIGHT], shifted(len));
        // SAFETY: the ranks are listed, and the caller's output holds their elements.
        unsafe {
            unroll!(slot in S::IN_FLIGHT => {
                let at = shifted(cursor.rank);
                let bit = piece.bit(ranks.start + cursor.rank.min(len - 1));
                units[slot] = (at, sink.unit_if(piece.origin, bit, cursor.offset, at, end));
                cursor = cursor.next(sink);
            });
            unroll!(slot in S::IN_FLIGHT => {
                let (at, unit) = units[slot];
                unit.store_if(address + slot as u64 * u64::from(WARP_THREADS) * unit_bytes, at, end);
            });
        }
        address += S::IN_FLIGHT as u64 * u64::from(WARP_THREADS) * unit_bytes;
    }
}
