//! What a unit supplies.

use super::block::Block;
use super::bytes::Cell;
use crate::simd::Unit;

/// The unit whose kit this one uses.
///
/// # Safety
///
/// A processor with this unit has that one.
pub(super) unsafe trait Permutes {
    type As: Kit;
}

/// A unit's cells and blocks, by size in bytes.
///
/// # Safety
///
/// Each has the size in its name, and needs only this unit's instructions.
pub(super) unsafe trait Kit: Unit {
    /// Whether short transforms of 4- and 8-byte elements get code for each length. Their blocks have so many
    /// rows that, unless the stride is a constant, the addresses do not fit the registers.
    const FIXES_LENGTHS: bool = false;

    type Cell16: Cell;
    type Cell32: Cell;

    type Block1: Block;
    type Block2: Block;
    type Block4: Block;
    type Block8: Block;
    type Block16: Block;
}
