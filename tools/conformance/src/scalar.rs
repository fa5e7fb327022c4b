//! Every scalar function, tuned and `soft`, on any integer type.

use core::hint::black_box;
use core::iter;

use crate::{Int, Mismatch, Outcome, compare, inputs, oracle};

/// A scalar function. The discriminant is how the host names it to the GPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[expect(missing_docs, reason = "`Op::name` gives each function")]
#[repr(u32)]
pub enum Op {
    Brev,
    BrevLow,
    CheckedBrevLow,
    Ctz,
    Clz,
    Popc,
    Ffs,
    SoftBrev,
    SoftBrevLow,
    SoftCtz,
    SoftClz,
    SoftPopc,
    SoftFfs,
    PopcBelow,
    NthOne,
    SoftPopcBelow,
    SoftNthOne,
}

/// The arguments of one call.
#[derive(Clone, Copy, Debug)]
pub struct Case<T> {
    /// The value.
    pub input: T,
    /// The second argument, where there is one: a number of bits, or a position.
    pub bits: u32,
}

impl Op {
    /// Every function, in the order of the discriminants.
    pub const ALL: [Self; 17] = [
        Self::Brev,
        Self::BrevLow,
        Self::CheckedBrevLow,
        Self::Ctz,
        Self::Clz,
        Self::Popc,
        Self::Ffs,
        Self::SoftBrev,
        Self::SoftBrevLow,
        Self::SoftCtz,
        Self::SoftClz,
        Self::SoftPopc,
        Self::SoftFfs,
        Self::PopcBelow,
        Self::NthOne,
        Self::SoftPopcBelow,
        Self::SoftNthOne,
    ];

    /// The function's path within `bitrev`.
    #[inline]
    pub fn name(self) -> &'static str {
        match self {
            Self::Brev => "brev",
            Self::BrevLow => "brev_low",
            Self::CheckedBrevLow => "checked_brev_low",
            Self::Ctz => "ctz",
            Self::Clz => "clz",
            Self::Popc => "popc",
            Self::Ffs => "ffs",
            Self::SoftBrev => "soft::brev",
            Self::SoftBrevLow => "soft::brev_low",
            Self::SoftCtz => "soft::ctz",
            Self::SoftClz => "soft::clz",
            Self::SoftPopc => "soft::popc",
            Self::SoftFfs => "soft::ffs",
            Self::PopcBelow => "popc_below",
            Self::NthOne => "nth_one",
            Self::SoftPopcBelow => "soft::popc_below",
            Self::SoftNthOne => "soft::nth_one",
        }
    }

    /// The function in `soft` that has the same cases and results.
    #[inline]
    fn soft_twin(self) -> Option<Self> {
        match self {
            Self::Brev => Some(Self::SoftBrev),
            Self::BrevLow => Some(Self::SoftBrevLow),
            Self::Ctz => Some(Self::SoftCtz),
            Self::Clz => Some(Self::SoftClz),
            Self::Popc => Some(Self::SoftPopc),
            Self::Ffs => Some(Self::SoftFfs),
            Self::PopcBelow => Some(Self::SoftPopcBelow),
            Self::NthOne => Some(Self::SoftNthOne),
            _ => None,
        }
    }

    /// Calls the function in `bitrev`. A count comes back as `T`, which always holds it.
    #[inline(always)]
    pub fn call<T: Int>(self, Case { input, bits }: Case<T>) -> Option<T> {
        let count = match self {
            Self::Brev => return Some(bitrev::brev(input)),
            Self::BrevLow => return Some(bitrev::brev_low(input, bits)),
            Self::CheckedBrevLow => return bitrev::checked_brev_low(input, bits),
            Self::SoftBrev => return Some(input.soft_brev()),
            Self::SoftBrevLow => return Some(input.soft_brev_low(bits)),
            Self::Ctz => bitrev::ctz(input),
            Self::Clz => bitrev::clz(input),
            Self::Popc => bitrev::popc(input),
            Self::Ffs => bitrev::ffs(input),
            Self::SoftCtz => input.soft_ctz(),
            Self::SoftClz => input.soft_clz(),
            Self::SoftPopc => input.soft_popc(),
            Self::SoftFfs => input.soft_ffs(),
            Self::PopcBelow => bitrev::popc_below(input, bits),
            Self::NthOne => bitrev::nth_one(input, bits),
            Self::SoftPopcBelow => input.soft_popc_below(bits),
            Self::SoftNthOne => input.soft_nth_one(bits),
        };
        // A count that is wrong only in its high bits must not be truncated into the right one.
        (count <= T::BITS).then(|| T::from_bits(count.into()))
    }

    /// What the oracle says.
    pub fn expected<T: Int>(self, Case { input, bits }: Case<T>) -> Option<T> {
        let count = match self {
            Self::Brev | Self::SoftBrev => return Some(oracle::brev(input)),
            Self::BrevLow | Self::CheckedBrevLow | Self::SoftBrevLow => {
                return (bits <= T::BITS).then(|| oracle::brev_low(input, bits));
            }
            Self::Ctz | Self::SoftCtz => oracle::ctz(input),
            Self::Clz | Self::SoftClz => oracle::clz(input),
            Self::Popc | Self::SoftPopc => oracle::popc(input),
            Self::Ffs | Self::SoftFfs => oracle::ffs(input),
            Self::PopcBelow | Self::SoftPopcBelow => oracle::popc_below(input, bits),
            Self::NthOne | Self::SoftNthOne => oracle::nth_one(input, bits),
        };
        Some(T::from_bits(count.into()))
    }

    /// How many values of `bits` the function is tested with. See [`second_argument`].
    fn widths<T: Int>(self) -> Option<u32> {
        match self {
            Self::BrevLow | Self::SoftBrevLow => Some(T::BITS + 1),
            Self::CheckedBrevLow
            | Self::PopcBelow
            | Self::NthOne
            | Self::SoftPopcBelow
            | Self::SoftNthOne => Some(T::BITS + 1 + BEYOND_THE_WIDTH),
            _ => None,
        }
    }

    /// [`inputs::all`]. A second argument cycles, and the extremes meet each of its values.
    pub fn cases<T: Int>(self) -> impl Iterator<Item = Case<T>> {
        // Adapters would take several times as long to compile, and to run on a simulator.
        let (widths, mut bits) = (self.widths::<T>().unwrap_or(0), 0);
        let (mut inputs, mut crossed) = (inputs::all(), 0);
        iter::from_fn(move || {
            if let Some(input) = inputs.next() {
                let case = Case { input, bits: second_argument::<T>(bits) };
                bits = if bits + 1 < widths { bits + 1 } else { 0 };
                return Some(case);
            }
            let input = inputs::extremes().nth(u32::checked_div(crossed, widths)? as usize)?;
            crossed += 1;
            Some(Case { input, bits: second_argument::<T>((crossed - 1) % widths) })
        })
    }

    /// Checks `function` on [`Op::cases`].
    pub fn check<T: Int>(self, mut function: impl FnMut(Case<T>) -> Option<T>) -> Outcome {
        let mut passed = 0;
        for case in self.cases() {
            compare(case.input, self.expected(case), function(case))
                .map_err(|mismatch| Mismatch { bits: self.widths::<T>().and(Some(case.bits)), ..mismatch })?;
            passed += 1;
        }
        Ok(passed)
    }

    /// Checks the function on this processor, with inputs that the optimiser cannot see.
    pub fn check_here<T: Int>(self) -> Outcome {
        self.check::<T>(|case| self.call(black_box(case)))
    }
}

/// Even, so that the cycle's length is odd, and meets every pattern of low bits.
const BEYOND_THE_WIDTH: u32 = 6;

/// 0 to the width, and then numbers that a shift or a narrower counter would wrap to a small one.
fn second_argument<T: Int>(turn: u32) -> u32 {
    match turn.saturating_sub(T::BITS) {
        0 | 1 => turn,
        2 => 2 * T::BITS,
        3 => 0x101,
        4 => 0x1_0000,
        5 => 0x8000_0001,
        _ => u32::MAX,
    }
}

/// Checks `call` as every function, and gives `blame` the first that is wrong. The oracle is most of a simulator's
/// work, so each function shares its answers with its twin in `soft`.
pub fn check_all<T: Int>(call: impl Fn(Op, Case<T>) -> Option<T>, mut blame: impl FnMut(Op)) -> Outcome {
    let mut passed = 0;
    for op in Op::ALL {
        if Op::ALL.iter().any(|tuned| tuned.soft_twin() == Some(op)) {
            continue;
        }
        let (twin, mut blamed) = (op.soft_twin(), op);
        let cases = op.check(|case| {
            let result = call(op, case);
            match twin.map(|twin| (twin, call(twin, case))) {
                Some((twin, other)) if other != result && result == op.expected(case) => {
                    blamed = twin;
                    other
                }
                _ => result,
            }
        });
        passed += cases.inspect_err(|_| blame(blamed))? * (1 + u32::from(twin.is_some()));
    }
    Ok(passed)
}

#[test]
fn checking_all_functions_together_misses_none() {
    let apart = Op::ALL.map(|op| op.check_here::<u8>().unwrap());
    assert_eq!(check_all::<u8>(Op::call, |op| panic!("{op:?}")), Ok(apart.iter().sum()));
    for wrong in Op::ALL {
        let call =
            |op: Op, case: Case<u8>| if op == wrong && case.input == 6 { Some(255) } else { op.call(case) };
        let mut blamed = None;
        let mismatch = check_all(call, |op| blamed = Some(op)).unwrap_err();
        assert_eq!((blamed, mismatch.input, mismatch.actual), (Some(wrong), 6, Some(255)));
    }
}
