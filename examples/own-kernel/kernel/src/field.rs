//! BabyBear, the integers modulo `15 * 2^27 + 1`. Every argument and result is below that prime.

/// The prime.
pub const MODULUS: u32 = (15 << 27) + 1;
/// Its powers are all elements but 0.
pub const GENERATOR: u32 = 31;
/// Times the modulus, this is 1 modulo 2^32.
const INVERSE: u32 = 2_u32.wrapping_sub(MODULUS);

/// An element times 2^32, which is Montgomery's form. A product with it takes no division.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Factor(pub u32);

impl Factor {
    /// The factor that multiplies by `value`.
    pub const fn of(value: u32) -> Self {
        Self((((value as u64) << 32) % MODULUS as u64) as u32)
    }

    /// Its product with `x`.
    #[inline]
    pub fn times(self, x: u32) -> u32 {
        let product = u64::from(self.0) * u64::from(x);
        // This has the same low half, so their difference divides by 2^32.
        let multiple = u64::from((product as u32).wrapping_mul(INVERSE)) * u64::from(MODULUS);
        subtract((product >> 32) as u32, (multiple >> 32) as u32)
    }
}

/// `a + b`.
#[inline]
pub fn add(a: u32, b: u32) -> u32 {
    (a + b).min((a + b).wrapping_sub(MODULUS))
}

/// `a - b`.
#[inline]
pub fn subtract(a: u32, b: u32) -> u32 {
    let difference = a.wrapping_sub(b);
    difference.min(difference.wrapping_add(MODULUS))
}
