//! Straight-line code.

/// Repeats a block with `$index` as each constant below 16, or below 64. A compiler may leave a loop rolled up. On a
/// GPU, an array that it indexes then lies in local memory, and each of its loads waits for the one before.
macro_rules! unroll {
    ($index:ident in 0..16 => $body:block) => {
        unroll!($index $body 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
    };
    ($index:ident in 0..64 => $body:block) => {
        unroll!($index $body 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31
            32 33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63)
    };
    ($index:ident $body:block $($value:literal)+) => {{$({
        const $index: usize = $value;
        $body
    })+}};
}
