//! Compiles Rust for the GPU with rustc's own NVPTX backend.

use std::path::PathBuf;

use anyhow::Result;
use xshell::{Cmd, Shell, cmd};

use crate::needs::Missing;
use crate::{project, sysroot};

pub const TARGET: &str = "nvptx64-nvidia-cuda";
/// The oldest architecture that CUDA 13 supports.
const PROCESSOR: &str = "-Ctarget-cpu=sm_75";
/// That pass may copy a barrier into both arms of a branch, so that a block's threads wait at different ones.
const WHOLE_BARRIERS: &str = "-Zmir-enable-passes=-JumpThreading";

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

    /// The flags that `core` must be built with too.
    fn flags(self) -> &'static [&'static str] {
        match self {
            Self::Shipped => &[PROCESSOR, "-Zunstable-options", "-Cpanic=immediate-abort"],
            Self::User | Self::Unoptimised => &[PROCESSOR],
        }
    }

    pub fn needs(self, sh: &Shell, missing: &mut Missing) -> Result<()> {
        sysroot::needs(sh, missing, TARGET, self.flags())
    }
}

/// The flags for every crate of a build, as `CARGO_ENCODED_RUSTFLAGS` takes them.
pub fn rustflags(sh: &Shell, build: Build) -> Result<String> {
    let flags = build.flags();
    let sysroot = format!("--sysroot={}", sysroot::with_core(sh, TARGET, flags)?.display());
    Ok([flags, &[WHOLE_BARRIERS, &sysroot]].concat().join("\x1f"))
}

/// A cargo command, such as `clippy` or `rustc`, for the GPU target.
pub fn cargo<'a>(sh: &'a Shell, command: &str, build: Build) -> Result<Cmd<'a>> {
    let folder = build.folder();
    let cargo = cmd!(sh, "cargo {command} --quiet --profile ptx --target {TARGET} --target-dir {folder}")
        .quiet()
        // The PTX ABI and `asm!` are unstable on this target.
        .env("RUSTC_BOOTSTRAP", "1")
        .env("CARGO_ENCODED_RUSTFLAGS", rustflags(sh, build)?);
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
    emit(sh, build, package, features, "staticlib", "asm", &[])
}

/// The unoptimised LLVM IR of one crate.
pub fn ir(sh: &Shell, package: &str, features: &str) -> Result<String> {
    // Even at opt-level 0, inlining would fold a count of a constant away.
    let no_inlining = ["-Zinline-mir=no", "-Cno-prepopulate-passes"];
    emit(sh, Build::Unoptimised, package, features, "rlib", "llvm-ir", &no_inlining)
}

fn emit(
    sh: &Shell,
    build: Build,
    package: &str,
    features: &str,
    crate_type: &str,
    kind: &str,
    flags: &[&str],
) -> Result<String> {
    let output = sh.create_dir(build.folder())?.join(format!("{package}-{features}.{kind}"));
    if !output.exists() {
        // Cargo does not know of the file, and would find nothing to do.
        cargo(sh, "clean", build)?.args(["--package", package]).run()?;
    }
    cargo(sh, "rustc", build)?
        .args(["--lib", "--package", package, "--features", features, "--crate-type", crate_type, "--"])
        .arg(format!("--emit={kind}={}", output.display()))
        .args(flags)
        .run()?;
    Ok(sh.read_file(output)?)
}
