//! Straight-line code.

/// A loop of up to 16 steps that is always unrolled. Both compilers would keep some rolled, and an array that
/// the step indexes would then lie in local memory.
#[macro_export]
macro_rules! unroll {
    ($step:ident in $steps:expr => $body:block) => {
        const { assert!($steps <= 16) };
        $crate::unroll!($step, $steps, $body, 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
    };
    ($step:ident, $steps:expr, $body:block, $($index:literal)+) => {{$(
        if const { $index < $steps } {
            let $step: usize = core::convert::identity($index);
            $body
        }
    )+}};
}
