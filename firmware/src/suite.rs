//! Declares tests once for all boards.

use core::hint::black_box;

use bitrev_conformance::opencl::LaneOp;
use bitrev_conformance::scalar::{self, Case, Op};
use bitrev_conformance::{Int, Outcome, compare};

/// Declares an image's tests. Each body gives an [`Outcome`], and the first that fails ends the run.
///
/// The caller writes `#[defmt_test::tests]` first, because that macro does not work from inside another.
#[cfg(target_pointer_width = "32")]
#[macro_export]
macro_rules! suite {
    ($pound:tt $harness:tt $(fn $name:ident() $body:block)+) => {
        $pound $harness
        mod tests {
            use super::*;
            $(
                #[test]
                fn $name() {
                    $crate::suite::report(|| $body)
                }
            )+
        }
    };
}

/// Declares an image's tests. defmt-test needs semihosting, so this prints its messages instead.
#[cfg(target_pointer_width = "16")]
#[macro_export]
macro_rules! suite {
    (#[defmt_test::tests] $(fn $name:ident() $body:block)+) => {
        #[unsafe(no_mangle)]
        extern "C" fn main() -> ! {
            let tests: &[(&str, fn() -> bitrev_conformance::Outcome)] = &[$((stringify!($name), || $body)),+];
            for (index, (name, test)) in tests.iter().enumerate() {
                defmt::println!("({=usize}/{=usize}) running `{=str}`...", index + 1, tests.len(), name);
                $crate::suite::report(*test);
            }
            defmt::println!("all tests passed!");
            $crate::exit(true)
        }
    };
}

/// Adds up the cases of a check on each of the given types, as far as the first mismatch.
#[macro_export]
macro_rules! on_types {
    ($alias:ident in [$($type:ty),+] => $check:expr) => {
        $crate::suite::all(&[$(|| {
            type $alias = $type;
            $check
        }),+])
    };
}

/// Adds up the cases of several checks, as far as the first mismatch.
pub fn all(checks: &[fn() -> Outcome]) -> Outcome {
    for_each(checks, |check| check())
}

/// Adds up the cases of a check on each item, as far as the first mismatch.
///
/// With `map` and `sum`, the optimiser goes through the check again in each layer of the iterator.
pub fn for_each<T: Copy>(items: &[T], check: fn(T) -> Outcome) -> Outcome {
    let mut cases = 0;
    for &item in items {
        cases += black_box(check)(item)?;
    }
    Ok(cases)
}

/// Checks every scalar function on one type.
pub fn scalars<T: Int>() -> Outcome {
    #[inline(never)]
    fn call<T: Int>(op: Op, case: Case<T>) -> Option<T> {
        black_box(op).call(black_box(case))
    }
    scalar::check_all(call::<T>, |op| defmt::println!("in {}", op))
}

/// Checks every per-lane function on one type, in each of OpenCL's lane counts.
pub fn lanes<T: Int>() -> Outcome {
    fn form<T: Int, const N: usize>() -> Outcome {
        for_each(&LaneOp::ALL, |op| op.check_here::<T, N>().inspect_err(|_| defmt::println!("in {}", op)))
    }
    all(&[form::<T, 1>, form::<T, 2>, form::<T, 3>, form::<T, 4>, form::<T, 8>, form::<T, 16>])
}

/// Compares two sequences, lengths included. A mismatch gives the index as its input.
#[inline(never)]
pub fn same(expected: &mut dyn Iterator<Item = usize>, actual: &mut dyn Iterator<Item = usize>) -> Outcome {
    for index in 0.. {
        match (expected.next(), actual.next()) {
            (None, None) => break,
            (expected, actual) => compare(index, expected, actual)?,
        }
    }
    Ok(1)
}

/// Checks that every claim is true. A mismatch gives the index of one that is not.
pub fn all_hold(claims: &[bool]) -> Outcome {
    same(&mut claims.iter().map(|_| 1), &mut claims.iter().map(|&claim| claim.into()))?;
    Ok(claims.len() as u32)
}

/// The result of a call whose arguments were good.
pub fn accepted<T>(result: Result<T, bitrev::Error>) -> T {
    defmt::unwrap!(result)
}

/// Runs a test and prints its number of cases. Panics at a mismatch, or if there was no case.
#[inline(never)]
pub fn report(test: fn() -> Outcome) {
    match test() {
        Ok(0) => defmt::panic!("the test has no cases"),
        Ok(cases) => defmt::println!("{=u32} cases", cases),
        Err(mismatch) => defmt::panic!("wrong result: {:#x}", mismatch),
    }
}
