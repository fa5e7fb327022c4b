//! The permutation against its definition.

mod api;
mod digits;
mod elements;
#[cfg(feature = "rayon")]
mod parallel;
mod paths;
#[path = "../support/permuted.rs"]
mod permuted;
mod plan;
#[path = "../support/mod.rs"]
mod support;

use bitrev::internals::Level;
use bitrev::internals::permute::{tiled, unbuffered};
use permuted::{expected, random_bytes};

/// Tiles on a level, or with `None` the way of microcontrollers and GPU threads.
type Path = Option<Level>;

fn paths() -> impl Iterator<Item = Path> {
    support::paths().into_iter().map(Some).chain([None])
}

/// Calls the function of that name on a path.
macro_rules! on_path {
    ($path:expr, $function:ident($($argument:expr),+)) => {
        match $path {
            Some(level) => $crate::tiled::$function(|| level, $($argument),+),
            None => $crate::unbuffered::$function($($argument),+),
        }
    };
}
use on_path;
