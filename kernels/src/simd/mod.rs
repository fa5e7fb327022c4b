//! The processor's vector units: which it has, and how a job runs on one.
//!
//! Each unit is a type, and a value of it proves that the processor has the unit. A job is a trait that every unit
//! implements. Each architecture's file has a `Level`, which holds one of its units, and a `dispatch!`, which
//! evaluates an expression with that unit.

#[allow(unused, reason = "only vectors and tiles prefetch")]
pub mod prefetch;
#[allow(unused, reason = "only vectors and tiles enter a unit")]
mod unit;

if_target!(x86_vectors {
    mod cpuid;
    mod x86_64;
    pub use x86_64::*;
} else {
    if_target!(neon_vectors {
        mod aarch64;
        pub use aarch64::*;
    } else {
        mod scalar;
        pub use scalar::*;
    });
});

#[allow(unused, reason = "as above")]
pub(crate) use unit::{Unit, apart, enter};

/// Plain Rust, for any target.
#[derive(Clone, Copy, Debug)]
pub struct Generic;

unit::unit!(Generic:);
