//! Counting a bitmap's set bits, and writing their positions or the values that they select. `bitrev_abi::bitmap`
//! describes the two passes.
//!
//! In the second, a warp works through its segment piece by piece. `decode` leaves the numbers of a piece's set bits in
//! shared memory, in order. `drain` then gives neighbouring lanes neighbouring places in the output, so that the writes
//! coalesce. A `Sink` says what is written for a bit.

mod count;
mod decode;
mod drain;
mod emit;
mod segment;
mod sink;
mod tree;
