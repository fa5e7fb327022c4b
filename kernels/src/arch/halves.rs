//! Splits an integer that is wider than a register.

/// An unsigned integer that splits in two.
pub trait Halves: Copy {
    /// The type of each half.
    type Half: Copy + Default + PartialEq;
    /// The width of each half.
    const HALF_BITS: u32;
    /// The low half and the high half.
    fn split(self) -> (Self::Half, Self::Half);
    /// The inverse of `split`.
    fn join(low: Self::Half, high: Self::Half) -> Self;
}

macro_rules! halves {
    ($($word:ty => $half:ty),+) => {$(
        impl Halves for $word {
            type Half = $half;
            const HALF_BITS: u32 = <$half>::BITS;

            #[inline(always)]
            fn split(self) -> ($half, $half) {
                (self as $half, (self >> <$half>::BITS) as $half)
            }
            #[inline(always)]
            fn join(low: $half, high: $half) -> Self {
                Self::from(low) | (Self::from(high) << <$half>::BITS)
            }
        }
    )+};
}

halves!(u16 => u8, u32 => u16, u64 => u32, u128 => u64);

/// Reverses each half and exchanges them.
#[inline(always)]
pub fn brev_by_halves<T: Halves>(x: T, brev: impl Fn(T::Half) -> T::Half) -> T {
    let (low, high) = x.split();
    T::join(brev(high), brev(low))
}
