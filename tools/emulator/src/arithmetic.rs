//! What each register-to-register instruction computes, from the PTX ISA manual.

use std::array;

use crate::instruction::{Combine, Operation, Shuffle, Space, Type};
use crate::{Lanes, lanes_of};

/// The result in every lane. Bits above the result's type are arbitrary. The caller reports what is
/// `undefined`.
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
            lanes!(|a, b, c| c.wrapping_add((kind.value(a).wrapping_mul(kind.value(b)) >> kind.bits) as u64))
        }
        Operation::Multiply24 { high } => lanes!(|a, b, c| {
            let factor = Type { bits: 24, ..kind };
            c.wrapping_add(((factor.value(a) * factor.value(b)) >> if high { 16 } else { 0 }) as u64)
        }),
        Operation::Dot { first, high } => lanes!(|a, b, c| {
            let (byte, bytes) = (Type { bits: 8, ..kind }, if high { b >> 16 } else { b });
            let product = |at| first.value(a >> (at * first.bits)) * byte.value(bytes >> (at * 8));
            c.wrapping_add((0..32 / first.bits).map(product).sum::<i128>() as u64)
        }),
        Operation::Saturate { to } => lanes!(|a| to.saturate(kind.value(a))),
        Operation::AddSaturating => lanes!(|a, b| kind.saturate(kind.value(a) + kind.value(b))),
        Operation::SubtractSaturating => lanes!(|a, b| kind.saturate(kind.value(a) - kind.value(b))),
        Operation::Distance => lanes!(|a, b, c| c.wrapping_add(key(a).abs_diff(key(b)))),
        Operation::Divide => lanes!(|a, b| kind.value(a).checked_div(kind.value(b)).unwrap_or(0) as u64),
        Operation::Remainder => lanes!(|a, b| kind.value(a).checked_rem(kind.value(b)).unwrap_or(0) as u64),
        Operation::Min => lanes!(|a, b| if key(a) < key(b) { a } else { b }),
        Operation::Max => lanes!(|a, b| if key(a) > key(b) { a } else { b }),
        Operation::Negate => lanes!(|a| a.wrapping_neg()),
        Operation::Not => lanes!(|a| !a),
        Operation::And => lanes!(|a, b| a & b),
        Operation::Or => lanes!(|a, b| a | b),
        Operation::Xor => lanes!(|a, b| a ^ b),
        Operation::Logic { table } => lanes!(|a, b, c| {
            let literal = |bits: u64, is_set: u32| if is_set == 0 { !bits } else { bits };
            let rows = (0..8).filter(|row| table >> row & 1 == 1);
            rows.fold(0, |sum, row| sum | (literal(a, row & 4) & literal(b, row & 2) & literal(c, row & 1)))
        }),
        Operation::ShiftLeft => lanes!(|a, b| a.unbounded_shl(amount(b))),
        Operation::ShiftRight => lanes!(|a, b| (kind.value(a) >> amount(b)) as u64),
        Operation::Funnel { left, clamp } => lanes!(|a, b, c| {
            let shift = within_word(c, clamp);
            let both = (b << 32) | u64::from(a as u32);
            if left { both << shift >> 32 } else { both >> shift }
        }),
        Operation::Extract => lanes!(|a, b, c| extract(kind, a, b as u8, c as u8)),
        Operation::Insert => lanes!(|a, b, c, d| {
            let at = u32::from(c as u8);
            let field = field(at, u32::from(d as u8));
            (b & !field) | (a.unbounded_shl(at) & field)
        }),
        Operation::Mask { clamp } => lanes!(|a, b| field(within_word(a, clamp), within_word(b, clamp))),
        Operation::ExtendLow { clamp } => lanes!(|a, b| extract(kind, a, 0, within_word(b, clamp) as u8)),
        Operation::FindNth => {
            lanes!(|a, b, c| find_nth(a as u32, b as u32 % 32, c as i32).unwrap_or(u32::MAX).into())
        }
        Operation::FindTop { as_shift } => lanes!(|a| {
            let magnitude = if kind.value(a) < 0 { !kind.extend(a) } else { kind.extend(a) };
            let top = magnitude.checked_ilog2();
            top.map_or(u32::MAX, |top| if as_shift { kind.bits - 1 - top } else { top }).into()
        }),
        Operation::Reverse => lanes!(|a| a.reverse_bits() >> (64 - kind.bits)),
        Operation::LeadingZeros => lanes!(|a| (kind.truncate(a).leading_zeros() - (64 - kind.bits)).into()),
        Operation::CountOnes => lanes!(|a| kind.truncate(a).count_ones().into()),
        Operation::Permute => lanes!(|a, b, c| permute(a, b, c)),
        Operation::PermuteInMode(selectors) => {
            lanes!(|a, b, c| permute(a, b, selectors[c as usize % 4].into()))
        }
        Operation::Compare { less, equal, greater } => {
            lanes!(|a, b| ((less & (key(a) < key(b)))
                | (equal & (key(a) == key(b)))
                | (greater & (key(a) > key(b))))
            .into())
        }
        Operation::IsIn(space) => lanes!(|a| match Space::Generic.resolve(a).0 {
            // The manual puts the parameters' window inside the global one.
            Space::Parameter if space == Space::Global => 1,
            found => (found == space).into(),
        }),
        Operation::Select => lanes!(|a, b, c| if c & 1 == 1 { a } else { b }),
    }
}

/// The first lane of `mask` whose result the manual leaves undefined, and why.
#[inline(always)]
pub fn undefined(
    operation: Operation,
    kind: Type,
    second: &Lanes,
    mask: u32,
) -> Option<(usize, &'static str)> {
    match operation {
        Operation::Divide | Operation::Remainder => {
            lanes_of(mask).find(|&lane| kind.truncate(second[lane]) == 0).zip(Some("division by zero"))
        }
        Operation::FindNth => {
            lanes_of(mask).find(|&lane| second[lane] as u32 > 31).zip(Some("`fns` from a bit past 31"))
        }
        _ => None,
    }
}

pub fn combine(how: Combine, kind: Type, a: u64, b: u64) -> u64 {
    match how {
        Combine::Add => a.wrapping_add(b),
        Combine::Min => kind.value(a).min(kind.value(b)) as u64,
        Combine::Max => kind.value(a).max(kind.value(b)) as u64,
        Combine::And => a & b,
        Combine::Or => a | b,
        Combine::Xor => a ^ b,
        Combine::Increment if kind.value(a) >= kind.value(b) => 0,
        Combine::Increment => a.wrapping_add(1),
        Combine::Decrement if kind.value(a) == 0 || kind.value(a) > kind.value(b) => b,
        Combine::Decrement => a.wrapping_sub(1),
    }
}

/// A bit count under `.clamp` or `.wrap`.
fn within_word(count: u64, clamp: bool) -> u32 {
    if clamp { (count as u32).min(32) } else { count as u32 % 32 }
}

fn field(at: u32, len: u32) -> u64 {
    (!u64::MAX.unbounded_shl(len)).unbounded_shl(at)
}

/// Counts set bits from `base`, upwards or downwards as the sign of `nth` says. The 0th can only be `base`.
fn find_nth(bits: u32, base: u32, nth: i32) -> Option<u32> {
    let (is_set, skipped) = (|at: &u32| bits >> at & 1 == 1, nth.unsigned_abs().saturating_sub(1) as usize);
    match nth {
        0 => Some(base).filter(is_set),
        1.. => (base..32).filter(is_set).nth(skipped),
        _ => (0..=base).rev().filter(is_set).nth(skipped),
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
fn permute(low: u64, high: u64, selectors: u64) -> u64 {
    let bytes = (high << 32) | u64::from(low as u32);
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

/// The lane that `lane` reads in a shuffle, unless it is out of range.
pub fn shuffle_source(mode: Shuffle, lane: usize, asked: u64, limits: u64) -> Option<usize> {
    let (own, asked) = (lane as i32, asked as i32 & 31);
    let (clamp, segment) = (limits as i32 & 31, (limits >> 8) as i32 & 31);
    let (first, limit) = (own & segment, (own & segment) | (clamp & !segment));
    let (source, in_range) = match mode {
        Shuffle::Up => (own - asked, own - asked >= limit),
        Shuffle::Down => (own + asked, own + asked <= limit),
        Shuffle::Butterfly => (own ^ asked, own ^ asked <= limit),
        Shuffle::Index => (first | (asked & !segment), first | (asked & !segment) <= limit),
    };
    in_range.then_some(source as usize)
}
