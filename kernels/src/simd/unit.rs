//! Running code with a unit's instructions.

/// An instruction set.
pub(crate) trait Unit: Copy {
    /// Calls `work` in a stack frame of its own. It must be inlined to get the unit's instructions. Unlike what a
    /// closure captures, its arguments travel in registers: in L1, every store counts.
    ///
    /// # Safety
    ///
    /// The processor has the unit.
    unsafe fn call<A, B, C, D, R>(a: A, b: B, c: C, d: D, work: impl FnOnce(A, B, C, D) -> R) -> R;
}

/// Implements [`Unit`] with the given target features.
macro_rules! unit {
    ($name:ident: $($feature:tt),*) => {
        impl $crate::simd::Unit for $name {
            #[inline(never)]
            $(#[target_feature(enable = $feature)])*
            unsafe fn call<A, B, C, D, R>(a: A, b: B, c: C, d: D, work: impl FnOnce(A, B, C, D) -> R) -> R {
                work(a, b, c, d)
            }
        }
    };
}
pub(super) use unit;

/// [`Unit::call`] on a body that uses up to four of the caller's variables.
macro_rules! enter {
    ($unit:ty, |$($name:ident),+| $body:expr) => {
        $crate::simd::enter!(@pad $unit, $body, $($name)+ () () ())
    };
    (@pad $unit:ty, $body:expr, $a:tt $b:tt $c:tt $d:tt $($rest:tt)*) => {
        <$unit as $crate::simd::Unit>::call($a, $b, $c, $d, #[inline(always)] move |$a, $b, $c, $d| $body)
    };
}
pub(crate) use enter;

/// Evaluates an expression within a unit's code. In a debug build it gets a stack frame of its own, because there every
/// value of all that is inlined has a slot. That holds even if this crate is optimised, as generic code is compiled by
/// its caller.
macro_rules! apart {
    ($unit:ty, $body:expr) => {
        if const { cfg!(debug_assertions) } {
            <$unit as $crate::simd::Unit>::call(
                (),
                (),
                (),
                (),
                #[inline(always)]
                |(), (), (), ()| $body,
            )
        } else {
            $body
        }
    };
}
pub(crate) use apart;
