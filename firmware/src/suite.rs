//! Declares tests once for all boards.

use bitrev_conformance::Outcome;

/// Declares an image's tests. Each body gives an [`Outcome`], and the first that fails ends the run.
#[cfg(target_pointer_width = "32")]
#[macro_export]
macro_rules! suite {
    ($(fn $name:ident() $body:block)+) => {
        #[defmt_test::tests]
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
    ($(fn $name:ident() $body:block)+) => {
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
    checks.iter().map(|check| check()).sum()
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
