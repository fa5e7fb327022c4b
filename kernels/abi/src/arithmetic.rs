//! Index arithmetic that the launcher prepares, so that a kernel needs few instructions for it.

/// A number of bits that the compiler knows to be below 32, so that a shift by it is one instruction.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Shift(u32);

impl Shift {
    /// Takes `bits` modulo 32.
    #[inline]
    pub fn new(bits: u32) -> Self {
        Self(bits % u32::BITS)
    }

    /// The number.
    #[inline(always)]
    pub fn bits(self) -> u32 {
        // SAFETY: `new` saw to it.
        unsafe { core::hint::assert_unchecked(self.0 < u32::BITS) };
        self.0
    }
}

/// Some bits of a number, moved elsewhere.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Field {
    rotation: Shift,
    mask: u32,
}

impl Field {
    /// The `bits` bits at `from`, moved to `to`.
    #[inline]
    pub fn new(from: u32, bits: u32, to: u32) -> Self {
        Self {
            rotation: Shift::new(from.wrapping_sub(to)),
            mask: (!u32::MAX.unbounded_shl(bits)).unbounded_shl(to),
        }
    }

    /// The result for `number`.
    #[inline(always)]
    pub fn of(self, number: u32) -> u32 {
        number.rotate_right(self.rotation.bits()) & self.mask
    }
}

/// Divides by multiplying. Both numbers are below 2^15.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Divisor {
    /// What it divides by.
    pub value: u32,
    reciprocal: u32,
    shift: Shift,
}

impl Divisor {
    /// `value` is not 0.
    #[inline]
    pub fn new(value: u32) -> Self {
        // The reciprocal has 16 or 17 bits: enough to be exact, and few enough for the product to fit.
        let shift = 16 + value.ilog2();
        Self { value, reciprocal: (1_u32 << shift).div_ceil(value), shift: Shift::new(shift) }
    }

    /// The quotient and the remainder.
    #[inline(always)]
    pub fn divide(self, number: u32) -> (u32, u32) {
        let quotient = (number * self.reciprocal) >> self.shift.bits();
        (quotient, number - quotient * self.value)
    }
}

/// Reverses the low bits of a number, and keeps the others.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Reversal {
    shift: Shift,
    kept: u32,
}

impl Reversal {
    /// `bits` is below 32.
    #[inline]
    pub fn new(bits: u32) -> Self {
        // Reversing one bit changes as little as reversing none, and keeps the shift in range.
        Self { shift: Shift::new(u32::BITS - bits.max(1)), kept: u32::MAX << bits.max(1) }
    }

    /// The result for `number`.
    #[inline(always)]
    pub fn apply(self, number: u32) -> u32 {
        (number & self.kept) | (number.reverse_bits() >> self.shift.bits())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn division_is_exact_on_both_sides_of_every_multiple() {
        for value in 1..1 << 15 {
            let divisor = Divisor::new(value);
            for number in
                (value..1 << 15).step_by(value as usize).flat_map(|at| [at - 1, at]).chain([0, 0x7fff])
            {
                assert_eq!(divisor.divide(number), (number / value, number % value));
            }
        }
    }
}
