//! Three checks claim to hold every public function of `bitrev`. This names each function that one of them lacks.

mod calls;
mod public;

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use crate::gpu::{self, Build};

/// Code that must call every public function.
struct Caller {
    /// Where to add a call.
    place: &'static str,
    /// Whether a crate is part of it. `bitrev` never is: what it calls on its own does not count.
    has_crate: fn(&str) -> bool,
    /// The start of the names of its entry points.
    root: &'static str,
    /// The start of the paths that it need not call, and why not.
    exceptions: &'static [(&'static str, &'static str)],
}

const NO_THREADS: (&str, &str) = ("bitrev::par_", "rayon needs an operating system");

const GPU_THREADS: Caller = Caller {
    place: "the GPU threads' checks (tools/conformance/src/bulk.rs)",
    has_crate: |name| matches!(name, "bitrev_check_entry" | "bitrev_conformance"),
    root: "bulk_",
    exceptions: &[
        NO_THREADS,
        ("bitrev::gpu::Tiles::", "it needs a whole block, in which `bitrev check` runs it"),
    ],
};
const LINT: Caller = Caller {
    place: "the lint's probe (tools/probe/src/every_function.rs)",
    has_crate: |name| name == "bitrev_probe",
    root: "every_function",
    exceptions: &[NO_THREADS],
};
const NO_PANIC: Caller = Caller {
    place: "firmware/no-panic",
    has_crate: |name| name != "bitrev",
    root: "start",
    exceptions: &[
        NO_THREADS,
        ("bitrev::brev_low", "it panics by design"),
        ("bitrev::soft::brev_low_", "they panic by design"),
    ],
};

pub fn run(sh: &Shell) -> Result<()> {
    let public = public::functions(sh)?;
    let kernels = "--package=bitrev-check-entry --package=bitrev-probe --features=bulk,every-function";
    let on_gpu = calls::mir(sh, kernels, gpu::TARGET, &gpu::rustflags(sh, Build::User)?)?;
    // The images make the same calls on every target, and the host's needs no tool.
    let host = cmd!(sh, "rustc --print host-tuple").quiet().read()?;
    let images = "--manifest-path=firmware/Cargo.toml --package=bitrev-no-panic";
    let in_firmware = calls::mir(sh, images, &host, "-Cpanic=abort")?;

    let faults = [(GPU_THREADS, &on_gpu), (LINT, &on_gpu), (NO_PANIC, &in_firmware)]
        .map(|(caller, mir)| caller.faults(&public, &caller.calls(mir)))
        .concat();
    ensure!(faults.is_empty(), "not every public function is checked:\n{}", faults.join("\n"));
    println!("the GPU threads, the lint and no-panic account for all {} public functions", public.len());
    Ok(())
}

impl Caller {
    fn calls(&self, mir: &calls::Mir) -> BTreeSet<String> {
        let own: String =
            mir.iter().filter(|(name, _)| (self.has_crate)(name)).map(|(_, text)| &**text).collect();
        calls::reached(&own, self.root)
    }

    fn faults(&self, public: &BTreeSet<String>, called: &BTreeSet<String>) -> Vec<String> {
        let (Self { place, exceptions, .. }, uncalled) = (self, public.difference(called));
        let missing =
            uncalled.clone().filter(|path| !exceptions.iter().any(|(start, _)| path.starts_with(start)));
        let stale =
            exceptions.iter().filter(|(start, _)| !uncalled.clone().any(|path| path.starts_with(start)));
        missing
            .map(|path| format!("{path} is missing from {place}"))
            .chain(stale.map(|(start, reason)| format!("{place} needs no exception for {start} ({reason})")))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_a_missing_function_and_an_exception_that_excuses_nothing() {
        let set = |paths: &[&str]| paths.iter().map(|path| path.to_string()).collect();
        let caller = Caller {
            place: "there",
            has_crate: |_| true,
            root: "",
            exceptions: &[("par_", "threads"), ("ctz", "slow")],
        };
        assert_eq!(
            caller.faults(&set(&["brev", "ctz", "new", "par_brev"]), &set(&["brev", "ctz"])),
            ["new is missing from there", "there needs no exception for ctz (slow)"]
        );
    }
}
