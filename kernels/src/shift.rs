//! A shift by a run-time count that every compiler gets right.

/// `unbounded_shr` on an unsigned word, in a `const fn` too.
macro_rules! shift_down {
    ($word:ty: $x:expr, $bits:expr) => {
        // Rust-CUDA can OR the halves of a `u128` together when it shifts one by 0.
        if const { cfg!(target_arch = "nvptx64") && <$word>::BITS == 128 } {
            $crate::shift::by_halves($x as u128, $bits) as $word
        } else if const { cfg!(target_arch = "nvptx64") && <$word>::BITS < 32 } {
            // A GPU has no narrower register, and would mask each step.
            ($x as u32).unbounded_shr($bits) as $word
        } else {
            $x.unbounded_shr($bits)
        }
    };
}
pub(crate) use shift_down;

#[inline]
pub(crate) const fn by_halves(x: u128, bits: u32) -> u128 {
    let (low, high) = (x as u64, (x >> 64) as u64);
    let carried = if bits < 64 { high.unbounded_shl(64 - bits) } else { high.unbounded_shr(bits - 64) };
    ((high.unbounded_shr(bits) as u128) << 64) | (low.unbounded_shr(bits) | carried) as u128
}

#[test]
fn halves_shift_as_the_whole_does() {
    let x = 0xfedc_ba98_7654_3210_0f1e_2d3c_4b5a_6978_u128;
    assert!((0..=200).all(|bits| by_halves(x, bits) == x.unbounded_shr(bits)));
}
