//! What each register-to-register instruction computes, from the PTX ISA manual.

use std::array;

use crate::Lanes;
use crate::instruction::{Operation, Shuffle, Type};

/// The result in every lane. Bits above the result's type are arbitrary. Division by zero is the caller's to
/// report.
pub fn compute(operation: Operation, kind: Type, [a, b, c, d]: [&Lanes; 4]) -> Lanes {
    // Dispatching outside the loop over lanes lets that loop vectorise.
    macro_rules! lanes {
        (|$($source:ident),+| $result:expr) => {
            array::from_fn(|lane| {
                $(let $source = $source[lane];)+
                $result
            })
        };
    }
    // Orders signed and unsigned values alike as `u64`.
    let key = |raw: u64| kind.extend(raw) ^ (u64::from(kind.signed) << 63);
    // Shift amounts are 32-bit and clamp to the width.
    let amount = |raw: u64| (raw as u32).min(kind.bits);

    match operation {
        Operation::Move => *a,
        Operation::Convert { to } => lanes!(|a| to.extend(kind.extend(a))),
        Operation::Add => lanes!(|a, b| a.wrapping_add(b)),
        Operation::Subtract => lanes!(|a, b| a.wrapping_sub(b)),
        Operation::MultiplyAdd => {
            lanes!(|a, b, c| kind.extend(a).wrapping_mul(kind.extend(b)).wrapping_add(c))
        }
        Operation::MultiplyHigh => {
            lanes!(|a, b| (kind.value(a).wrapping_mul(kind.value(b)) >> kind.bits) as u64)
        }
        Operation::Divide => lanes!(|a, b| kind.value(a).checked_div(kind.value(b)).unwrap_or(0) as u64),
        Operation::Remainder => lanes!(|a, b| kind.value(a).checked_rem(kind.value(b)).unwrap_or(0) as u64),
        Operation::Min => lanes!(|a, b| if key(a) < key(b) { a } else { b }),
        Operation::Max => lanes!(|a, b| if key(a) > key(b) { a } else { b }),
        Operation::Negate => lanes!(|a| a.wrapping_neg()),
        Operation::Not => lanes!(|a| !a),
        Operation::And => lanes!(|a, b| a & b),
        Operation::Or => lanes!(|a, b| a | b),
        Operation::Xor => lanes!(|a, b| a ^ b),
        Operation::ShiftLeft => lanes!(|a, b| a.unbounded_shl(amount(b))),
        Operation::ShiftRight => lanes!(|a, b| (kind.value(a) >> amount(b)) as u64),
        Operation::Funnel { left, clamp } => lanes!(|a, b, c| {
            let shift = if clamp { (c as u32).min(32) } else { c as u32 % 32 };
            let both = (b << 32) | u64::from(a as u32);
            if left { both << shift >> 32 } else { both >> shift }
        }),
        Operation::Extract => lanes!(|a, b, c| extract(kind, a, b as u8, c as u8)),
        Operation::Insert => lanes!(|a, b, c, d| {
            let (at, len) = (u32::from(c as u8), u32::from(d as u8));
            let field = (!u64::MAX.unbounded_shl(len)).unbounded_shl(at);
            (b & !field) | (a.unbounded_shl(at) & field)
        }),
        Operation::FindTop { as_shift } => lanes!(|a| {
            let magnitude = if kind.value(a) < 0 { !kind.extend(a) } else { kind.extend(a) };
            let top = magnitude.checked_ilog2();
            top.map_or(u32::MAX, |top| if as_shift { kind.bits - 1 - top } else { top }).into()
        }),
        Operation::Reverse => lanes!(|a| a.reverse_bits() >> (64 - kind.bits)),
        Operation::LeadingZeros => lanes!(|a| (kind.truncate(a).leading_zeros() - (64 - kind.bits)).into()),
        Operation::CountOnes => lanes!(|a| kind.truncate(a).count_ones().into()),
        Operation::Permute => lanes!(|a, b, c| permute((b << 32) | u64::from(a as u32), c)),
        Operation::Compare { less, equal, greater } => {
            lanes!(|a, b| ((less & (key(a) < key(b)))
                | (equal & (key(a) == key(b)))
                | (greater & (key(a) > key(b))))
            .into())
        }
        Operation::Select => lanes!(|a, b, c| if c & 1 == 1 { a } else { b }),
    }
}

/// A field that runs past the top is padded with the sign, if the type has one.
fn extract(kind: Type, value: u64, at: u8, len: u8) -> u64 {
    if len == 0 {
        return 0;
    }
    let shifted = (kind.value(value) >> u32::from(at).min(64)) as u64;
    Type { bits: u32::from(len).min(64), signed: kind.signed }.extend(shifted)
}

/// Each selector nibble picks one of eight bytes; its top bit asks for that byte's sign instead.
fn permute(bytes: u64, selectors: u64) -> u64 {
    (0..4).fold(0, |result, place| {
        let selector = selectors >> (4 * place);
        let byte = (bytes >> (8 * (selector & 7))) as u8;
        let byte = if selector & 8 == 0 { byte } else { (byte.cast_signed() >> 7).cast_unsigned() };
        result | (u64::from(byte) << (8 * place))
    })
}

/// The sum or difference, and the carry or borrow out.
pub fn carry(subtract: bool, kind: Type, a: u64, b: u64, carry_in: bool) -> (u64, bool) {
    let (a, b) = (i128::from(kind.truncate(a)), i128::from(kind.truncate(b)) + i128::from(carry_in));
    let result = if subtract { a - b } else { a + b };
    (result as u64, result >> kind.bits != 0)
}

/// The lane that `lane` reads in a shuffle: itself, if the one it asks for is out of range.
pub fn shuffle_source(mode: Shuffle, lane: usize, asked: u64, limits: u64) -> usize {
    let (own, asked) = (lane as i32, asked as i32 & 31);
    let (clamp, segment) = (limits as i32 & 31, (limits >> 8) as i32 & 31);
    let (first, limit) = (own & segment, (own & segment) | (clamp & !segment));
    let (source, in_range) = match mode {
        Shuffle::Up => (own - asked, own - asked >= limit),
        Shuffle::Down => (own + asked, own + asked <= limit),
        Shuffle::Butterfly => (own ^ asked, own ^ asked <= limit),
        Shuffle::Index => (first | (asked & !segment), first | (asked & !segment) <= limit),
    };
    if in_range { source as usize } else { lane }
}
