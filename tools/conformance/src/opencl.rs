//! OpenCL's vector `ctz`: eight integer types in six lane counts, 48 forms.

use core::hint::black_box;
use core::iter;

use crate::{Int, Outcome, compare, inputs, oracle};

/// A per-lane function. The discriminant is how the host names it to the GPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(u32)]
pub enum LaneOp {
    /// `lanes::ctz`
    Ctz,
    /// `soft::ctz_*` on each lane
    SoftCtz,
    /// `lanes::brev`
    Brev,
}

/// Evaluates an expression for each of the 48 forms, with the given names as its type and lane count, into an
/// array of arrays.
#[macro_export]
macro_rules! for_each_opencl_form {
    ($alias:ident, $lanes:ident => $body:expr) => {
        $crate::for_each_int!($alias in [u8, i8, u16, i16, u32, i32, u64, i64] => {
            $crate::for_each_opencl_form!($lanes in [1, 2, 3, 4, 8, 16] => $body)
        })
    };
    ($lanes:ident in [$($count:literal),+] => $body:expr) => {
        [$({
            const $lanes: usize = $count;
            $body
        }),+]
    };
}

/// Vectors in which each lane in turn meets every count of trailing zeros, beside lanes with other counts.
pub fn cases<T: Int, const N: usize>() -> impl Iterator<Item = [T; N]> {
    let (mut cases, mut lanes) =
        (Cases { random: inputs::Random::new(N as u16), next: 0 }, [T::default(); N]);
    iter::from_fn(move || cases.fill(&mut lanes).then_some(lanes))
}

/// The part of [`cases`] that is compiled once for all lane counts.
struct Cases {
    random: inputs::Random,
    next: u32,
}

impl Cases {
    #[inline(never)]
    fn fill<T: Int>(&mut self, lanes: &mut [T]) -> bool {
        let (counts, index) = (T::BITS + 1, self.next);
        self.next += 1;
        let Some(extreme) = index.checked_sub(3 * counts) else {
            let stride = 1 + index / counts * 3;
            for (number, lane) in (0..).zip(lanes) {
                *lane = self.random.with_trailing_zeros((index + number * stride) % counts);
            }
            return true;
        };
        inputs::extremes().nth(extreme as usize).map(|value| lanes.fill(value)).is_some()
    }
}

impl LaneOp {
    /// Every function, in the order of the discriminants.
    pub const ALL: [Self; 3] = [Self::Ctz, Self::SoftCtz, Self::Brev];

    /// The function's name in reports.
    #[inline]
    pub fn name(self) -> &'static str {
        match self {
            Self::Ctz => "lanes::ctz",
            Self::SoftCtz => "soft::ctz per lane",
            Self::Brev => "lanes::brev",
        }
    }

    /// Calls the function in `bitrev`.
    #[inline(always)]
    pub fn call<T: Int, const N: usize>(self, lanes: [T; N]) -> [T; N] {
        match self {
            Self::Ctz => bitrev::lanes::ctz(lanes),
            Self::SoftCtz => lanes.map(|lane| T::from_bits(lane.soft_ctz().into())),
            Self::Brev => bitrev::lanes::brev(lanes),
        }
    }

    /// Checks `function` on [`cases`].
    pub fn check<T: Int, const N: usize>(self, mut function: impl FnMut([T; N]) -> [T; N]) -> Outcome {
        let mut passed = 0;
        for lanes in cases() {
            self.compare_lanes(&lanes, &function(lanes))?;
            passed += 1;
        }
        Ok(passed)
    }

    #[inline(never)]
    fn compare_lanes<T: Int>(self, inputs: &[T], results: &[T]) -> Result<(), crate::Mismatch> {
        inputs.iter().zip(results).try_for_each(|(&input, &actual)| {
            let expected = if self == Self::Brev { oracle::brev(input) } else { oracle::ctz_lane(input) };
            compare(input, Some(expected), Some(actual))
        })
    }

    /// Checks the function on this processor, with inputs that the optimiser cannot see.
    pub fn check_here<T: Int, const N: usize>(self) -> Outcome {
        self.check::<T, N>(|lanes| self.call(black_box(lanes)))
    }
}
