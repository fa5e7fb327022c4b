//! What the tests of the bulk jobs share: the processor's paths, and memory between unmapped pages.

mod guarded;

use std::io::{Write, stderr};
use std::sync::Once;

use bitrev::internals::Level;
pub use guarded::{Edge, Guarded};

/// The paths that this processor has. The first call names those that it lacks.
#[expect(clippy::explicit_write, reason = "the test harness would swallow `eprintln!`")]
pub fn paths() -> Vec<Level> {
    static REPORT: Once = Once::new();
    REPORT.call_once(|| {
        for (name, _) in Level::all().filter(|(_, path)| path.is_none()) {
            writeln!(stderr(), "note: this processor lacks the {name} path, so it is not tested").unwrap();
        }
    });
    Level::all().filter_map(|(_, path)| path).collect()
}
