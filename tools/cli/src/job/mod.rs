//! The bulk jobs: how each runs on either processor, and what its result must be. `check` and `bench` share them.

mod buffer;
mod expected;
pub mod inputs;
mod kernels;
mod map;
mod mapping;
mod scan;
mod spreading;

pub use map::{Map, Method};
pub use mapping::{Mapping, Route};
pub use scan::{Output, Scan, Scanning};
pub use spreading::{Launches, Spreading};

/// How many elements or bits were right, or what went wrong.
pub type Verdict = Result<u64, String>;
