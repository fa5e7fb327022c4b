//! The two operations.

use crate::Word;

/// What is done to each element.
pub trait Op {
    /// Whether this is [`Brev`] rather than [`Ctz`].
    const REVERSES: bool;

    /// The result for one element.
    #[inline]
    fn apply<T: Word>(x: T) -> T {
        if Self::REVERSES { x.brev() } else { T::from_count(x.ctz()) }
    }
}

/// Reverses the bits.
pub enum Brev {}

impl Op for Brev {
    const REVERSES: bool = true;
}

/// Counts the trailing zeros.
pub enum Ctz {}

impl Op for Ctz {
    const REVERSES: bool = false;
}
