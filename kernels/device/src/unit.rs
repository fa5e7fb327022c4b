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
    /// Like `load_if`, but otherwise gives zeros. In a loop, a register that is only sometimes written would stay
    /// taken all the way round.
    unsafe fn load_or_zero(address: u64, at: i32, end: i32) -> Self;
    /// The same, if `column < columns` too.
    unsafe fn load_or_zero_in(address: u64, at: i32, end: i32, column: i32, columns: i32) -> Self;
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

/// `start + index * stride`. LLVM would take such sums apart, and put them together with more instructions.
#[inline(always)]
pub fn strided(start: u64, index: u32, stride: u64) -> u64 {
    let address: u64;
    // SAFETY: only computes an address.
    unsafe {
        ptx!("mad.lo.u64 {}, {}, {}, {};", out(reg64) address, in(reg64) u64::from(index), in(reg64) stride,
            in(reg64) start, options(pure, nomem, nostack))
    };
    address
}

/// The text of an access that is made only if each pair of numbers is in ascending order.
macro_rules! guarded {
    ([] $($access:tt)+) => { concat!($($access)+) };
    ([$at:ident $end:ident] $($access:tt)+) => {
        concat!("{{ .reg .pred p; setp.lt.s32 p, {}, {};\n@p ", $($access)+, " }}")
    };
    ([$at:ident $end:ident $column:ident $columns:ident] $($access:tt)+) => {
        concat!("{{ .reg .pred p; setp.lt.s32 p, {}, {}; setp.lt.and.s32 p, {}, {}, p;\n@p ", $($access)+, " }}")
    };
}

macro_rules! unit {
    (@load $name:ident($address:ty: $address_class:ident $(, $condition:ident)*) $space:literal, $direction:ident,
        $suffix:literal, $operand:literal, $class:ident, $($part:ident),+ => $($whole:tt)+) => {
        #[inline(always)]
        #[allow(unused_assignments, reason = "only some loads keep the zeros")]
        unsafe fn $name(address: $address $(, $condition: i32)*) -> Self {
            $(let mut $part = 0;)+
            // SAFETY: the caller's promise.
            unsafe {
                ptx!(guarded!([$($condition)*] "ld.", $space, ".", $suffix, " ", $operand, ", [{}];"),
                    $(in(reg32) $condition,)* $($direction($class) $part,)+ in($address_class) address, options(nostack));
            }
            $($whole)+
        }
    };
    (@store $name:ident($address:ty: $address_class:ident $(, $condition:ident)*) $space:literal,
        $suffix:literal, $operand:literal, $class:ident, $($part:ident),+ => $($whole:tt)+) => {
        #[inline(always)]
        unsafe fn $name(self, address: $address $(, $condition: i32)*) {
            let $($whole)+ = self;
            // SAFETY: the caller's promise.
            unsafe {
                ptx!(guarded!([$($condition)*] "st.", $space, ".", $suffix, " [{}], ", $operand, ";"),
                    $(in(reg32) $condition,)* in($address_class) address, $(in($class) $part,)+ options(nostack));
            }
        }
    };
    ($kind:ty, $bytes:literal, $($operands:tt)+) => {
        impl Unit for $kind {
            const BYTES: u32 = $bytes;

            unit!(@load load(u64: reg64) "global", out, $($operands)+);
            unit!(@load load_if(u64: reg64, at, end) "global", out, $($operands)+);
            unit!(@load load_or_zero(u64: reg64, at, end) "global", inout, $($operands)+);
            unit!(@load load_or_zero_in(u64: reg64, at, end, column, columns) "global", inout, $($operands)+);
            unit!(@load load_shared(u32: reg32) "shared", out, $($operands)+);
            unit!(@store store(u64: reg64) "global", $($operands)+);
            unit!(@store store_if(u64: reg64, at, end) "global", $($operands)+);
            unit!(@store store_shared(u32: reg32) "shared", $($operands)+);
        }
    };
}

unit!(Byte, 1, "u8", "{}", reg32, value => Self(value));
unit!(Half, 2, "u16", "{}", reg32, value => Self(value));
unit!(u32, 4, "b32", "{}", reg32, value => value);
unit!(u64, 8, "b64", "{}", reg64, value => value);
unit!(Vector, 16, "v4.b32", "{{{}, {}, {}, {}}}", reg32, a, b, c, d => Self([a, b, c, d]));
