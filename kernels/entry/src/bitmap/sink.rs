//! What is written for a set bit: its position, or the value that lies there.

use core::marker::PhantomData;

use bitrev_abi::bitmap::Filter;
use bitrev_device::{Unit, global};

/// The defaults are for elements that are one unit each.
pub trait Sink {
    /// What a thread writes in one access.
    type Unit: Unit;
    /// The units that a thread finds before it writes any.
    const IN_FLIGHT: usize;

    /// The unit at `offset` in the element for the bit at position `origin + bit` of the view, if `at < end`.
    /// Otherwise it gives any value.
    unsafe fn unit_if(&self, origin: u64, bit: u32, offset: u32, at: i32, end: i32) -> Self::Unit;

    #[inline(always)]
    fn element_bytes(&self) -> u32 {
        Self::Unit::BYTES
    }

    /// The whole elements in fewer than 64 units, and the bytes that are left.
    #[inline(always)]
    fn split(&self, units: u32) -> (u32, u32) {
        (units, 0)
    }

    /// Each segment has two to this power of warps.
    #[inline(always)]
    fn share_bits(&self) -> u32 {
        0
    }
}

pub struct Positions<P>(pub PhantomData<P>);

impl Sink for Positions<u32> {
    type Unit = u32;
    const IN_FLIGHT: usize = 4;

    #[inline(always)]
    unsafe fn unit_if(&self, origin: u64, bit: u32, _: u32, _: i32, _: i32) -> u32 {
        (origin as u32).wrapping_add(bit)
    }
}

impl Sink for Positions<u64> {
    type Unit = u64;
    const IN_FLIGHT: usize = 4;

    #[inline(always)]
    unsafe fn unit_if(&self, origin: u64, bit: u32, _: u32, _: i32, _: i32) -> u64 {
        origin.wrapping_add(bit.into())
    }
}

/// Values of four bytes, at this global address.
pub struct Words(pub u64);

impl Sink for Words {
    type Unit = u32;
    const IN_FLIGHT: usize = 16;

    #[inline(always)]
    unsafe fn unit_if(&self, origin: u64, bit: u32, offset: u32, at: i32, end: i32) -> u32 {
        // SAFETY: there is a value for each bit of the view.
        unsafe { u32::load_or_zero(address_of(self.0, u32::BYTES, origin, bit, offset), at, end) }
    }
}

/// Values of any whole number of units `U`.
pub struct Values<'a, U>(pub &'a Filter, pub PhantomData<U>);

impl<U: Unit> Sink for Values<'_, U> {
    type Unit = U;
    const IN_FLIGHT: usize = if U::BYTES == 16 { 4 } else { 8 };

    #[inline(always)]
    unsafe fn unit_if(&self, origin: u64, bit: u32, offset: u32, at: i32, end: i32) -> U {
        // SAFETY: there is a value for each bit of the view.
        unsafe {
            U::load_or_zero(
                address_of(global(self.0.values), self.0.element_bytes, origin, bit, offset),
                at,
                end,
            )
        }
    }

    #[inline(always)]
    fn element_bytes(&self) -> u32 {
        self.0.element_bytes
    }

    #[inline(always)]
    fn split(&self, units: u32) -> (u32, u32) {
        let (elements, units) = self.0.units.divide(units);
        (elements, units * U::BYTES)
    }

    #[inline(always)]
    fn share_bits(&self) -> u32 {
        self.0.share_bits.bits()
    }
}

#[inline(always)]
fn address_of(values: u64, element_bytes: u32, origin: u64, bit: u32, offset: u32) -> u64 {
    // The head's origin lies before the view.
    let start = values.wrapping_add(origin.wrapping_mul(element_bytes.into()));
    start.wrapping_add(u64::from(bit) * u64::from(element_bytes) + u64::from(offset))
}
