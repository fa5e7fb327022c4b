//! What a unit supplies.

use super::block::Block;
use super::bytes::Cell;

/// The unit whose kit this one uses.
///
/// # Safety
///
/// A processor with this unit has that one.
pub(super) unsafe trait Permutes {
    type As: Kit;
    /// Whether a large destination is written faster past the caches.
    const STREAMS: bool = false;
}

/// A unit's cells and blocks, by size in bytes. Those of a lesser unit share that unit's code.
///
/// # Safety
///
/// Each has the size in its name, and needs only this unit's instructions.
pub(super) unsafe trait Kit {
    type Cell16: Cell;
    type Cell32: Cell;
    /// The best for long runs, of at most a cache line.
    type Run: Stream;

    type Block1: Block;
    type Block2: Block;
    type Block4: Block;
    /// With no more rows than a cache set has ways.
    type NarrowBlock4: Block;
    type Block8: Block;
    type Block16: Block;
    type Block32: Block;
}

/// A cell that may have a way to be written past the caches.
pub(super) trait Stream: Cell {
    const BYPASSES_CACHES: bool = false;

    /// # Safety
    ///
    /// `to` is writable and aligned to the cell, and [`finish`](Self::finish) comes before any other access to it.
    #[inline(always)]
    unsafe fn stream(self, to: *mut u8) {
        // SAFETY: the caller's condition.
        unsafe { self.store(to) }
    }

    /// Orders all earlier streams before any later access.
    #[inline(always)]
    fn finish() {}
}
