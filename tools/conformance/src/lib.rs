//! The conformance suite that CPUs, GPUs and microcontrollers share. Not a stable API.
//!
//! Each check feeds its cases, in a fixed order, to a function under test and compares the results with
//! [`oracle`] or with published vectors. It gives the number of cases or the first [`Mismatch`]. A GPU computes
//! all results first and then replays them to the same check.

#![no_std]

pub mod bulk;
pub mod inputs;
mod int;
mod mismatch;
pub mod opencl;
pub mod oracle;
pub mod scalar;
pub mod vectors;

pub use int::Int;
pub use mismatch::{Mismatch, Outcome, compare};
