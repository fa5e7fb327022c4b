//! The values that a thread moves in one access.

use core::convert::identity;

use crate::compiler::ptx;

/// 128 bits.
#[derive(Clone, Copy, Default)]
#[repr(C, align(16))]
pub struct Vector(pub [u32; 4]);

impl Vector {
    /// The 16 bytes from byte `skip`, below 16, of `self` followed by `next`.
    #[inline(always)]
    pub fn straddle(self, next: Self, skip: u32) -> Self {
        let ([a, b, c, d], [e, f, g, h]) = (self.0, next.0);
        // Selects, since indexing by a variable would put the words in local memory.
        let [a, b, c, d, e, f] = if skip & 8 == 0 { [a, b, c, d, e, f] } else { [c, d, e, f, g, h] };
        let [a, b, c, d, e] = if skip & 4 == 0 { [a, b, c, d, e] } else { [b, c, d, e, f] };
        let funnel =
            |low: u32, high: u32| (((u64::from(high) << 32) | u64::from(low)) >> (skip % 4 * 8)) as u32;
        Self([funnel(a, b), funnel(b, c), funnel(c, d), funnel(d, e)])
    }
}

/// A value whose accesses are `asm!`. Through Rust pointers, shared memory gets slower generic accesses, and
/// LLVM splits a vector store when it merges the ends of two branches.
pub trait Unit: Copy + Default {
    /// `address` is aligned, and in global memory.
    unsafe fn load(address: *const Self) -> Self;
    /// As for `load`.
    unsafe fn store(self, address: *mut Self);
    /// `address` is aligned, and in reserved shared memory that no other thread is writing.
    unsafe fn load_shared(address: u32) -> Self;
    /// `address` is aligned, and in reserved shared memory that no other thread is using.
    unsafe fn store_shared(self, address: u32);
}

/// A pointer's address within the global space. It costs no machine instruction.
#[inline(always)]
fn global<T>(pointer: *const T) -> u64 {
    let address: u64;
    // SAFETY: only computes an address.
    unsafe {
        ptx!("cvta.to.global.u64 {}, {};", out(reg64) address, in(reg64) pointer as u64, options(pure, nomem, nostack))
    };
    address
}

macro_rules! unit {
    (@space $load:ident $store:ident, $from:ty, $to:ty, $address_class:ident $convert:ident,
        $access:expr, $operand:literal, $class:ident, $($part:ident),+ => $($whole:tt)+) => {
        #[inline(always)]
        unsafe fn $load(address: $from) -> Self {
            $(let $part;)+
            // SAFETY: the caller's promise.
            unsafe {
                ptx!(concat!("ld.", $access, " ", $operand, ", [{}];"),
                    $(out($class) $part,)+ in($address_class) $convert(address), options(nostack));
            }
            $($whole)+
        }

        #[inline(always)]
        unsafe fn $store(self, address: $to) {
            let $($whole)+ = self;
            // SAFETY: the caller's promise.
            unsafe {
                ptx!(concat!("st.", $access, " [{}], ", $operand, ";"),
                    in($address_class) $convert(address), $(in($class) $part,)+ options(nostack));
            }
        }
    };
    ($kind:ty, $suffix:literal, $operand:literal, $class:ident, $($part:ident),+ => $($whole:tt)+) => {
        impl Unit for $kind {
            unit!(@space load store, *const Self, *mut Self, reg64 global, concat!("global.", $suffix),
                $operand, $class, $($part),+ => $($whole)+);
            unit!(@space load_shared store_shared, u32, u32, reg32 identity, concat!("shared.", $suffix),
                $operand, $class, $($part),+ => $($whole)+);
        }
    };
}

unit!(u16, "b16", "{}", reg16, value => value);
unit!(u32, "b32", "{}", reg32, value => value);
unit!(u64, "b64", "{}", reg64, value => value);
unit!(Vector, "v4.b32", "{{{}, {}, {}, {}}}", reg32, a, b, c, d => Self([a, b, c, d]));
