//! What is written for each set bit.

use core::mem::MaybeUninit;
use core::ptr;

use super::position::Position;

/// Gives an element for each bit from some bit on. A position type is the sink that counts up from its value.
pub(super) trait Sink: Copy {
    type Element;
    /// The type in [`Kind::Positions`].
    type Position: Position;
    /// Whether its kind is [`Kind::Values`].
    const FILTERS: bool;

    /// The sink for the bits from number `bits` on. That wraps, because a chunk may start before the view.
    #[allow(dead_code, reason = "only vector code goes by chunks")]
    fn after(self, bits: usize) -> Self;

    #[allow(dead_code, reason = "only vector code asks")]
    fn kind(self) -> Kind<Self::Position, Self::Element>;

    /// # Safety
    ///
    /// The bit lies in the view, and `to` is writable.
    unsafe fn write(self, bit: usize, to: *mut Self::Element);
}

/// What a vector unit needs to write several elements at once.
#[allow(dead_code, reason = "only vector code asks")]
pub(super) enum Kind<P, T> {
    /// The first bit's position.
    Positions(P),
    /// The first bit's value.
    Values(*const T),
}

impl<P: Position> Sink for P {
    type Element = P;
    type Position = P;
    const FILTERS: bool = false;

    #[inline(always)]
    fn after(self, bits: usize) -> Self {
        self.plus(bits)
    }

    #[inline(always)]
    fn kind(self) -> Kind<P, P> {
        Kind::Positions(self)
    }

    #[inline(always)]
    unsafe fn write(self, bit: usize, to: *mut P) {
        // SAFETY: the caller's condition.
        unsafe { *to = self.plus(bit) }
    }
}

/// The sink that copies from a slice with one value for each bit of the view. `T` has a size.
#[derive(Clone, Copy)]
pub(super) struct Values<T>(pub(super) *const T);

impl<T: Copy> Sink for Values<T> {
    type Element = T;
    type Position = u16;
    const FILTERS: bool = true;

    #[inline(always)]
    fn after(self, bits: usize) -> Self {
        Self(self.0.wrapping_add(bits))
    }

    #[inline(always)]
    fn kind(self) -> Kind<u16, T> {
        Kind::Values(self.0)
    }

    #[inline(always)]
    unsafe fn write(self, bit: usize, to: *mut T) {
        // SAFETY: the caller's conditions. Unoptimised, an assignment would pass the value through the stack.
        unsafe { ptr::copy_nonoverlapping(self.0.wrapping_add(bit), to, 1) }
    }
}

/// Where a sink's elements go.
pub(super) type Slots<S> = [MaybeUninit<<S as Sink>::Element>];
