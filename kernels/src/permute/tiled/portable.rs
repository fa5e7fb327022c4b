//! The cells that every processor of the target has, and the blocks of a target that has no vector code.

if_target!(vectors {
    pub(super) use super::native::Cell16;
} else {
    use core::marker::PhantomData;
    use core::mem::MaybeUninit;

    use super::block::{Block, Corner, Exact, Quad};
    use super::cell::{Cell, move_cell};

    pub(super) type Cell16 = (MaybeUninit<u64>, MaybeUninit<u64>);

    pub(super) type Block1 = Quad<Quad<Exact<MaybeUninit<u8>>>>;
    pub(super) type Block2 = Quad<Quad<Exact<MaybeUninit<u16>>>>;
    #[allow(dead_code, reason = "WebAssembly may have vectors for this size")]
    pub(super) type Block4 = Quad<Quad<TwoByTwo<MaybeUninit<u32>>>>;
    #[allow(dead_code, reason = "as above")]
    pub(super) type Block8 = Quad<Quad<TwoByTwo<MaybeUninit<u64>>>>;
    pub(super) type Block16 = Quad<Exact<Cell16>>;

    /// One band by one, of two elements each. It makes blocks of eight rows, which use their cache lines up.
    pub(super) struct TwoByTwo<C>(PhantomData<C>);

    // SAFETY: the four cells are the elements.
    unsafe impl<C: Cell> Block for TwoByTwo<C> {
        type Unit = C::Unit;
        const BAND_BITS: u32 = 1;
        const MIN_SIZE: usize = C::BYTES;

        #[cfg_attr(not(unoptimised), inline(always))]
        unsafe fn transfer<const SWAP: bool>(_: usize, a: &Corner, b: &Corner, row: usize, column: usize) {
            let (in_a, in_b) = (a.at(row, column), b.at(column, row));
            // SAFETY: each block has two rows of two cells.
            unsafe {
                move_cell::<C, SWAP>(in_a, in_b);
                move_cell::<C, SWAP>(in_a.add(a.row_step), in_b.add(C::BYTES));
                move_cell::<C, SWAP>(in_a.add(C::BYTES), in_b.add(b.row_step));
                move_cell::<C, SWAP>(in_a.add(a.row_step + C::BYTES), in_b.add(b.row_step + C::BYTES));
            }
        }

        #[cfg_attr(not(unoptimised), inline(always))]
        unsafe fn transpose(_: usize, block: &Corner, band: usize) {
            let first = block.at(band, band);
            // SAFETY: these are the two cells off the diagonal.
            unsafe { move_cell::<C, true>(first.add(C::BYTES), first.add(block.row_step)) }
        }
    }

    pub(super) const IS_BUILT: bool = true;

    impl super::cell::Stream for MaybeUninit<u64> {}

    pub(super) fn is_supported(_: crate::simd::Level) -> bool {
        true
    }

    pub(super) fn streams(_: crate::simd::Level) -> bool {
        false
    }

    pub(super) fn prefetches_at_once(_: crate::simd::Level) -> bool {
        false
    }
});

pub(super) type Cell32 = (Cell16, Cell16);
