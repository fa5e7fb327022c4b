//! Deals the tiles out to the blocks, two to each.
//!
//! A tile is named by the middle bits of its indices. Write those as (reversed `a`, centre, `b`), where the centre is
//! one bit or none. The tile's mirror is then (reversed `b`, centre, `a`).
//!
//! Put the values of `a` on a circle. Each block takes one `a` and a distance of up to half-way round to `b`, so none
//! is idle. Half-way round, each pair would come up twice. The second time stands for the two tiles that are their own
//! mirrors:
//!
//! ```text
//! a              0         1         2         3
//! distance 1     01 10     12 21     23 32     30 03
//! distance 2     02 20     13 31     22 00     33 11
//! ```

use crate::brev;

/// The two tiles of one block.
pub(super) struct Pair {
    pub(super) middles: [u32; 2],
    /// Otherwise each is its own mirror.
    pub(super) trade_places: bool,
}

impl Pair {
    /// `middle_bits` is from 2 to 31, and `block` is below half the number of tiles. `2^near_bits` blocks in a row
    /// share their `a`, so that those which run together cover a patch of both halves, and share DRAM pages.
    #[inline(always)]
    pub(super) fn of_block(block: u32, middle_bits: u32, near_bits: u32) -> Self {
        let half_bits = middle_bits / 2;
        let (last, near_bits) = (low_mask(half_bits), near_bits.min(half_bits - 1));
        // The block's number is (centre, far bits of the distance, `a`, near bits of the distance).
        let a = (block >> near_bits) & last;
        let rest = ((block >> half_bits) & !low_mask(near_bits)) | (block & low_mask(near_bits));
        let (centre, distance) = ((rest * 2) & !last, (rest & (last / 2)) + 1);

        let b = (a + distance) & last;
        let trade_places = distance <= last / 2 || a <= last / 2;
        let middle = |high: u32, low: u32| (brev(high) >> (u32::BITS - middle_bits)) | centre | low;
        let (under_a, under_b) = if trade_places { (b, a) } else { (a, b) };
        Self { middles: [middle(a, under_a), middle(b, under_b)], trade_places }
    }
}

#[inline(always)]
fn low_mask(bits: u32) -> u32 {
    (1 << bits) - 1
}
