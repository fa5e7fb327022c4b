//! The values that a thread moves in one access.

use crate::compiler::ptx;

/// 8 bits, in a whole register: the hardware has no narrower one.
#[derive(Clone, Copy, Default)]
pub struct Byte(pub u32);

/// 16 bits, likewise.
#[derive(Clone, Copy, Default)]
pub struct Half(pub u32);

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

/// A value whose accesses are `asm!`. Through Rust pointers, shared memory and a pointer from an argument struct
/// get slower generic accesses, and LLVM splits a vector store when it merges the ends of two branches.
pub trait Unit: Copy + Default {
    /// Its size in memory.
    const BYTES: u32;

    /// `address` is aligned, and from [`global`].
    unsafe fn load(address: u64) -> Self;
    /// As for `load`.
    unsafe fn store(self, address: u64);
    /// Loads if `at < end`, with no branch, and otherwise gives any value.
    unsafe fn load_if(address: u64, at: i32, end: i32) -> Self;
    /// Stores if `at < end`, with no branch.
    unsafe fn store_if(self, address: u64, at: i32, end: i32);
    /// `address` is aligned, and in the block's shared memory where no other thread is writing.
    unsafe fn load_shared(address: u32) -> Self;
    /// `address` is aligned, and in the block's shared memory that no other thread is using.
    unsafe fn store_shared(self, address: u32);
}

/// A pointer's address within the global space. It costs no machine instruction.
#[inline(always)]
pub fn global<T>(pointer: *const T) -> u64 {
    let address: u64;
    // SAFETY: only computes an address.
    unsafe {
        ptx!("cvta.to.global.u64 {}, {};", out(reg64) address, in(reg64) pointer as u64, options(pure, nomem, nostack))
    };
    address
}

macro_rules! unit {
    (@pair $load:ident $store:ident, $address:ty: $address_class:ident, [$($condition:ident)*] $before:literal $after:literal,
        $access:expr, $operand:literal, $class:ident, $($part:ident),+ => $($whole:tt)+) => {
        #[inline(always)]
        unsafe fn $load(address: $address $(, $condition: i32)*) -> Self {
            $(let $part;)+
            // SAFETY: the caller's promise.
            unsafe {
                ptx!(concat!($before, "ld.", $access, " ", $operand, ", [{}];", $after), $(in(reg32) $condition,)*
                    $(out($class) $part,)+ in($address_class) address, options(nostack));
            }
            $($whole)+
        }

        #[inline(always)]
        unsafe fn $store(self, address: $address $(, $condition: i32)*) {
            let $($whole)+ = self;
            // SAFETY: the caller's promise.
            unsafe {
                ptx!(concat!($before, "st.", $access, " [{}], ", $operand, ";", $after), $(in(reg32) $condition,)*
                    in($address_class) address, $(in($class) $part,)+ options(nostack));
            }
        }
    };
    ($kind:ty, $bytes:literal, $suffix:literal, $($operands:tt)+) => {
        impl Unit for $kind {
            const BYTES: u32 = $bytes;

            unit!(@pair load store, u64: reg64, [] "" "", concat!("global.", $suffix), $($operands)+);
            unit!(@pair load_if store_if, u64: reg64, [at end] "{{ .reg .pred p; setp.lt.s32 p, {}, {};\n@p " " }}",
                concat!("global.", $suffix), $($operands)+);
            unit!(@pair load_shared store_shared, u32: reg32, [] "" "", concat!("shared.", $suffix), $($operands)+);
        }
    };
}

unit!(Byte, 1, "u8", "{}", reg32, value => Self(value));
unit!(Half, 2, "u16", "{}", reg32, value => Self(value));
unit!(u32, 4, "b32", "{}", reg32, value => value);
unit!(u64, 8, "b64", "{}", reg64, value => value);
unit!(Vector, 16, "v4.b32", "{{{}, {}, {}, {}}}", reg32, a, b, c, d => Self([a, b, c, d]));
