//! rustfmt, clippy and rustdoc, with warnings denied, over every way that the workspace builds.

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::gpu::{self, Build};

pub fn run(sh: &Shell) -> Result<()> {
    // Not `cargo fmt`, which misses modules that a macro declares.
    let files = cmd!(sh, "git ls-files --cached --others --exclude-standard *.rs").quiet().read()?;
    cmd!(sh, "rustfmt --edition 2024 --check").args(files.lines()).quiet().run()?;

    // No package has this file: a test compiles it by itself.
    let fake = "tools/cli/tests/forwarding/fake_libcuda.rs";
    let scratch = sh.create_temp_dir()?;
    cmd!(sh, "clippy-driver --edition=2024 --crate-type=lib --emit=metadata -Dwarnings --cfg absent {fake} --out-dir")
        .arg(scratch.path())
        .run()?;

    // Not `--all-features`: `cuda_builder` needs Rust-CUDA's own nightly.
    for selection in [
        "--workspace --all-targets --features bitrev/rayon,bitrev/tables,bitrev/defmt",
        "--package bitrev --all-targets --test portable",
        "--package bitrev-cuda --no-default-features",
        "--package bitrev-check-entry --features bulk",
        "--package bitrev-entry --package bitrev-check-entry --features rust-cuda",
    ] {
        let selection = selection.split(' ');
        cmd!(sh, "cargo clippy --quiet --locked {selection...} -- -Dwarnings").run()?;
    }
    gpu::cargo(sh, "clippy", Build::User)?
        .args(
            ["bitrev-entry", "bitrev-check-entry", "own-kernel", "bitrev-probe"]
                .map(|name| format!("-p{name}")),
        )
        .args(["--features", "every-function,peers,permute,faulty", "--", "-Dwarnings"])
        .run()?;

    cmd!(sh, "cargo doc --quiet --no-deps --package bitrev --package bitrev-cuda --features bitrev/rayon")
        .env("RUSTDOCFLAGS", "-Dwarnings")
        .run()?;
    Ok(())
}
