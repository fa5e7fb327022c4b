//! Compiles Rust for the GPU with rustc's own NVPTX backend.

use std::path::PathBuf;

use anyhow::Result;
use xshell::{Cmd, Shell, cmd};

use crate::{project, sysroot};

const TARGET: &str = "nvptx64-nvidia-cuda";
/// The oldest architecture that CUDA 13 supports.
const PROCESSOR: &str = "-Ctarget-cpu=sm_75";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Build {
    /// Optimised, and a panic is a bare `trap`, so that no path or mangled name reaches the PTX.
    Shipped,
    /// Optimised with the ordinary panic machinery, as a user's kernel would be.
    User,
    /// Opt-level 0. The result has unresolved calls, so only its text is of use.
    Unoptimised,
}

impl Build {
    fn folder(self) -> PathBuf {
        project::work_dir("gpu").join(format!("{self:?}").to_lowercase())
    }
}

/// A cargo command, such as `clippy` or `rustc`, for the GPU target.
pub fn cargo<'a>(sh: &'a Shell, command: &str, build: Build) -> Result<Cmd<'a>> {
    let extra: &[&str] =
        if build == Build::Shipped { &["-Zunstable-options", "-Cpanic=immediate-abort"] } else { &[] };
    let flags = [&[PROCESSOR], extra].concat();
    let sysroot = format!("--sysroot={}", sysroot::with_core(sh, TARGET, &flags)?.display());
    let folder = build.folder();
    let cargo = cmd!(sh, "cargo {command} --quiet --profile ptx --target {TARGET} --target-dir {folder}")
        .quiet()
        // The PTX ABI and `asm!` are unstable on this target.
        .env("RUSTC_BOOTSTRAP", "1")
        .env("CARGO_ENCODED_RUSTFLAGS", [&flags[..], &[&sysroot]].concat().join("\x1f"));
    Ok(match build {
        Build::Unoptimised => {
            cargo.env("CARGO_PROFILE_PTX_OPT_LEVEL", "0").env("CARGO_PROFILE_PTX_LTO", "off")
        }
        _ => cargo,
    })
}

/// The PTX of a kernel crate and all that it uses.
pub fn ptx(sh: &Shell, package: &str, features: &str, build: Build) -> Result<String> {
    // A static library needs no linker.
    emit(sh, build, package, features, "staticlib", "asm")
}

/// The unoptimised LLVM IR of one crate.
pub fn ir(sh: &Shell, package: &str, features: &str) -> Result<String> {
    emit(sh, Build::Unoptimised, package, features, "rlib", "llvm-ir")
}

fn emit(
    sh: &Shell,
    build: Build,
    package: &str,
    features: &str,
    crate_type: &str,
    kind: &str,
) -> Result<String> {
    let output = sh.create_dir(build.folder())?.join(format!("{package}-{features}.{kind}"));
    cargo(sh, "rustc", build)?
        .args(["--lib", "--package", package, "--features", features, "--crate-type", crate_type, "--"])
        .arg(format!("--emit={kind}={}", output.display()))
        .run()?;
    Ok(sh.read_file(output)?)
}
