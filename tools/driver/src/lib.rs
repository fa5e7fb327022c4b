//! The `cu*` symbols that cust links to, for this project's tests and command. Not a stable API.
//!
//! A program linked to `libcuda` cannot start without a driver. One that says `use bitrev_driver as _;` can:
//! each symbol forwards to NVIDIA's library, opened at run time, or to the emulator. `BITREV_DEVICE` chooses.

mod emulated;
mod handle;
mod select;
mod status;
mod symbols;

pub use emulated::state::{fault, map_modules, sample_blocks, take_streams, take_traffic, with_memory};
pub use select::{Backend, SelectError};
pub use symbols::{Failure, SYMBOLS, backend, insist_on_emulator, take_failure};
