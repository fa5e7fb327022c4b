//! OpenCL's 48 vector forms.

#![no_std]
#![no_main]

use core::hint::black_box;

use bitrev_conformance::opencl::LaneOp;
use bitrev_conformance::{Int, Outcome, for_each_opencl_form};
use bitrev_firmware::suite;

fn every_function<T: Int, const N: usize>() -> Outcome {
    LaneOp::ALL.into_iter().map(|op| black_box(op).check_here::<T, N>()).sum()
}

suite! {
    fn opencl_forms() {
        suite::all(for_each_opencl_form!(T, N => every_function::<T, N> as fn() -> Outcome).as_flattened())
    }
}
