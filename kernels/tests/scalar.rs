//! The conformance suite on this processor, and the edges of the scalar API.

use bitrev_conformance::opencl::LaneOp;
use bitrev_conformance::scalar::Op;
use bitrev_conformance::{for_each_int, for_each_opencl_form, vectors};

#[test]
fn reversal_vectors() {
    assert_eq!(vectors::check::<u32>(bitrev::brev), Ok(40));
    assert_eq!(vectors::check::<u64>(bitrev::brev), Ok(70));
    assert_eq!(vectors::check(bitrev::soft::brev_u32), Ok(40));
    assert_eq!(vectors::check(bitrev::soft::brev_u64), Ok(70));
}

#[test]
fn every_scalar_function_on_every_type() {
    for op in Op::ALL {
        for outcome in for_each_int!(T => op.check_here::<T>()) {
            assert!(matches!(outcome, Ok(256..)), "{op:?}: {outcome:x?}");
        }
    }
}

#[test]
fn every_opencl_form() {
    for op in LaneOp::ALL {
        let outcomes = for_each_opencl_form!(T, N => op.check_here::<T, N>());
        assert_eq!(outcomes.as_flattened().len(), 48);
        for outcome in outcomes.as_flattened() {
            assert!(matches!(outcome, Ok(32..)), "{op:?}: {outcome:x?}");
        }
    }
}

#[test]
#[should_panic(expected = "cannot reverse 9 bits of an integer that has 8")]
fn brev_low_panics_past_the_width() {
    let _ = bitrev::brev_low(1_i8, 9);
}

#[test]
#[should_panic(expected = "more bits than a u32 has")]
fn soft_brev_low_panics_past_the_width() {
    let _ = bitrev::soft::brev_low_u32(1, 33);
}

#[test]
fn checked_brev_low_refuses_any_excess() {
    assert_eq!(bitrev::checked_brev_low(1_u8, 256 + 8), None);
    assert_eq!(bitrev::checked_brev_low(1_u128, u32::MAX), None);
}

#[test]
fn word_does_not_clash_with_a_users_own_items() {
    trait Own {
        const WIDTH: u32 = 7;
        fn ctz(self) -> &'static str;
    }
    impl Own for u8 {
        fn ctz(self) -> &'static str {
            "own"
        }
    }
    fn both<T: bitrev::Word + Own>(x: T) -> (&'static str, u32, u32) {
        (x.ctz(), T::WIDTH, bitrev::ctz(x))
    }
    assert_eq!(both(4_u8), ("own", 7, 2));
}
