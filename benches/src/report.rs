//! Sums up and prints ratios.

use std::fmt::Display;

/// The largest size at which a function's time is compared with `memcpy`'s.
pub const SCALING_BYTES: usize = 1 << 30;

/// The geometric mean of ratios.
pub fn geometric_mean(ratios: &[f64]) -> f64 {
    (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
}

/// The geometric mean and the lowest of ratios, in words.
pub fn summary(ratios: &[f64]) -> String {
    let lowest = ratios.iter().copied().fold(f64::INFINITY, f64::min);
    format!("geometric mean {:.2}, lowest {lowest:.2}", geometric_mean(ratios))
}

/// Prints how each named job's time relative to `memcpy` grows up to [`SCALING_BYTES`].
///
/// `measure` takes a job's index and a size in bytes. A job's sizes follow each other, because the memory's speed
/// drifts on a shared machine.
pub fn print_scaling(names: impl IntoIterator<Item: Display>, mut measure: impl FnMut(usize, usize) -> f64) {
    let sizes = [SCALING_BYTES / 16, SCALING_BYTES / 4, SCALING_BYTES];
    println!(
        "{:20}{}    growth",
        "time / memcpy's",
        sizes.map(|bytes| format!("{:6} MiB", bytes >> 20)).concat()
    );
    for (job, name) in names.into_iter().enumerate() {
        let times @ [smallest, .., largest] = sizes.map(|bytes| measure(job, bytes));
        println!("{name:20}{}{:10.2}", times.map(|time| format!("{time:10.2}")).concat(), largest / smallest);
    }
}
