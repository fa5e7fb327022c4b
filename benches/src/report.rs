//! Sums up and prints ratios.

use std::fmt::Display;

/// The buffer sizes over which a function's time is compared with `memcpy`'s.
pub const SCALING_MIB: [usize; 3] = [64, 256, 1024];

/// The geometric mean of ratios.
pub fn geometric_mean(ratios: &[f64]) -> f64 {
    (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
}

/// The geometric mean and the lowest of ratios, in words.
pub fn summary(ratios: &[f64]) -> String {
    let lowest = ratios.iter().copied().fold(f64::INFINITY, f64::min);
    format!("geometric mean {:.2}, lowest {lowest:.2}", geometric_mean(ratios))
}

/// Prints each named job's time relative to `memcpy` at each of [`SCALING_MIB`], and how much that grows.
pub fn print_scaling(names: impl IntoIterator<Item: Display>, by_size: &[Vec<f64>; SCALING_MIB.len()]) {
    let sizes = SCALING_MIB.map(|mib| format!("{mib:6} MiB")).concat();
    println!("{:20}{sizes}    growth", "time / memcpy's");
    for (job, name) in names.into_iter().enumerate() {
        let times @ [smallest, .., largest] = by_size.each_ref().map(|times| times[job]);
        println!("{name:20}{}{:10.2}", times.map(|time| format!("{time:10.2}")).concat(), largest / smallest);
    }
}
