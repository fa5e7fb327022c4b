//! Runs the tests of `bitrev` under memory checkers.

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::needs::Missing;
use crate::project;

pub fn needs(_: &Shell, missing: &mut Missing) -> Result<()> {
    missing.program("valgrind", &["valgrind"]);
    Ok(())
}

pub fn run(sh: &Shell) -> Result<()> {
    let host = cmd!(sh, "rustc --print host-tuple").quiet().read()?;
    let test = || cmd!(sh, "cargo test --quiet --package bitrev --features rayon,tables --tests");
    // An explicit target keeps the sanitizer out of build scripts.
    test()
        .args(["--target", &host, "--target-dir"])
        .arg(project::work_dir("asan"))
        .envs(project::ONE_OFF)
        .env("RUSTC_BOOTSTRAP", "1")
        // Each check is a call, which compiles much sooner than an inlined one.
        .env("RUSTFLAGS", "-Zsanitizer=address -Cllvm-args=-asan-instrumentation-with-call-threshold=0")
        .run()?;

    // AddressSanitizer does not see inside `asm!`.
    let runner = format!("CARGO_TARGET_{}_RUNNER", host.to_uppercase().replace('-', "_"));
    let valgrind = "valgrind --quiet --error-exitcode=1 --partial-loads-ok=no --keep-stacktraces=none";
    Ok(test().env(runner, valgrind).run()?)
}
