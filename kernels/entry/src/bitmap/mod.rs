//! Counting a bitmap's set bits and writing their positions. `bitrev_abi::bitmap` describes the method.

mod count;
mod emit;
mod segment;
mod staging;
