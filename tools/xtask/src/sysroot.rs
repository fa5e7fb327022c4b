//! Gets the standard library for other targets: from rustup if it has one, and else from the sources.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};

use anyhow::{Context, Result};
use xshell::{Cmd, Shell, cmd};

use crate::needs::Missing;
use crate::{install, project};

const SOURCES: &str = "lib/rustlib/src";
/// The toolchain with sources from elsewhere, for when rustup cannot add them.
const OVERLAY: &str = "toolchain-with-sources";

/// Adds what [`with_core`] or `-Zbuild-std` would have to fetch. Compiling `core` is left to its first use.
pub fn needs(sh: &Shell, missing: &mut Missing, target: &str, rustflags: &[&str]) -> Result<()> {
    if built(sh, target, rustflags)?.exists() {
        return Ok(());
    }
    if !rustflags.is_empty() {
        if installed_rustc_with_sources(sh)?.is_none() {
            missing.add("rust-src", "rustup, or else conda-forge", |sh| rustc_with_sources(sh).map(drop));
        }
    } else if !toolchain(sh)?.join("lib/rustlib").join(target).exists() {
        let (what, target) = (format!("Rust's library for {target}"), target.to_owned());
        missing.add(&what, "rustup, or else built from rust-src", move |sh| {
            prebuilt(sh, &target)?.map_or_else(|| rustc_with_sources(sh), Ok).map(drop)
        });
    }
    Ok(())
}

/// Where [`with_core`] keeps a sysroot that it builds.
fn built(sh: &Shell, target: &str, rustflags: &[&str]) -> Result<PathBuf> {
    let key = format!("{}-{target}{}", rustc_release(sh)?, rustflags.concat());
    Ok(install::tool_dir("sysroots").join(key.replace(['=', ',', '/'], "_")))
}

/// `cargo`, able to take `-Zbuild-std`.
pub fn cargo_with_sources(sh: &Shell) -> Result<Cmd<'_>> {
    Ok(cmd!(sh, "cargo").env("RUSTC_BOOTSTRAP", "1").env("RUSTC", rustc_with_sources(sh)?))
}

/// The toolchain's sysroot, if it has the library for `target` or rustup can add it.
pub fn prebuilt(sh: &Shell, target: &str) -> Result<Option<PathBuf>> {
    static FOUND: Mutex<Vec<String>> = Mutex::new(Vec::new());
    let found = || FOUND.lock().expect("nothing panics with the lock");
    let toolchain = toolchain(sh)?;
    if !found().iter().any(|found| found == target) {
        // The folder appears before rustup has filled it.
        let _turn = install::turn("rustup")?;
        if !toolchain.join("lib/rustlib").join(target).exists() {
            if cmd!(sh, "rustup target add {target}").quiet().ignore_stderr().run().is_err() {
                return Ok(None);
            }
            eprintln!("installed the target {target} with rustup");
        }
        found().push(target.into());
    }
    Ok(Some(toolchain))
}

/// A sysroot that holds `core` for `target`, built with `rustflags`. Pass it to rustc as `--sysroot`.
///
/// Code built against it needs no `RUSTC_BOOTSTRAP`, so it sees only the target features that users see.
pub fn with_core(sh: &Shell, target: &str, rustflags: &[&str]) -> Result<PathBuf> {
    let sysroot = built(sh, target, rustflags)?;
    if sysroot.exists() {
        return Ok(sysroot);
    }
    if rustflags.is_empty()
        && let Some(toolchain) = prebuilt(sh, target)?
    {
        return Ok(toolchain);
    }
    eprintln!("building core for {target}");
    let scratch = tempfile::tempdir_in(sh.create_dir(install::tool_dir("sysroots"))?)?;
    let manifest = scratch.path().join("Cargo.toml");
    sh.write_file(&manifest, "[package]\nname = 'empty'\nedition = '2024'\n[workspace]\n")?;
    sh.write_file(scratch.path().join("src/lib.rs"), "#![no_std]\n")?;
    let build = scratch.path().join("build");
    cargo_with_sources(sh)?
        .args(["build", "--quiet", "--release", "-Zbuild-std=core", "--target", target])
        .args(["--manifest-path".as_ref(), manifest.as_os_str(), "--target-dir".as_ref(), build.as_os_str()])
        .env("CARGO_ENCODED_RUSTFLAGS", [rustflags, &["-Cembed-bitcode=yes"]].concat().join("\x1f"))
        .quiet()
        .run()?;

    let staged = scratch.path().join("sysroot");
    let libraries = sh.create_dir(staged.join("lib/rustlib").join(target).join("lib"))?;
    for file in sh.read_dir(build.join(target).join("release/deps"))? {
        if file.extension().is_some_and(|extension| extension == "rlib" || extension == "rmeta") {
            sh.copy_file(file, &libraries)?;
        }
    }
    // Another process may have finished the same sysroot first.
    fs::rename(staged, &sysroot).or_else(|error| if sysroot.exists() { Ok(()) } else { Err(error) })?;
    Ok(sysroot)
}

/// The sysroot of the checkout's toolchain.
pub fn toolchain(sh: &Shell) -> Result<PathBuf> {
    static SYSROOT: OnceLock<String> = OnceLock::new();
    Ok(ask_rustc(sh, "--print=sysroot", &SYSROOT)?.into())
}

fn rustc_release(sh: &Shell) -> Result<&'static str> {
    static VERSION: OnceLock<String> = OnceLock::new();
    ask_rustc(sh, "--version", &VERSION)?.split(' ').nth(1).context("rustc printed no version")
}

/// Asks only once, since each of hundreds of firmware builds needs the answer.
fn ask_rustc(sh: &Shell, question: &str, answer: &'static OnceLock<String>) -> Result<&'static str> {
    if let Some(answer) = answer.get() {
        return Ok(answer);
    }
    let said = cmd!(sh, "rustc {question}").quiet().read()?;
    Ok(answer.get_or_init(|| said))
}

fn installed_rustc_with_sources(sh: &Shell) -> Result<Option<PathBuf>> {
    let candidates = [(toolchain(sh)?, "bin/rustc"), (project::work_dir(OVERLAY), "rustc")];
    let mut with_sources = candidates.iter().filter(|(sysroot, _)| sysroot.join(SOURCES).exists());
    Ok(with_sources.find_map(|(sysroot, rustc)| Some(sysroot.join(rustc)).filter(|rustc| rustc.exists())))
}

/// A rustc whose sysroot has the `rust-src` component.
fn rustc_with_sources(sh: &Shell) -> Result<PathBuf> {
    let (toolchain, _turn) = (toolchain(sh)?, install::turn("rustup")?);
    if let Some(rustc) = installed_rustc_with_sources(sh)? {
        return Ok(rustc);
    }
    let (rustc, overlay) = (toolchain.join("bin/rustc"), project::work_dir(OVERLAY));
    let wrapper = overlay.join("rustc");
    eprintln!("installing rust-src with rustup");
    if cmd!(sh, "rustup component add rust-src").quiet().ignore_stderr().run().is_ok() {
        return Ok(rustc);
    }

    let release = rustc_release(sh)?;
    let sources =
        install::conda(sh, &format!("rust-src-{release}"), &["--no-deps", &format!("rust-src={release}")])
            .context("rustup could not add the component rust-src")?;
    sh.remove_path(&overlay)?;
    link_entries(sh, &toolchain.join("lib/rustlib"), &overlay.join("lib/rustlib"))?;
    symlink(sources.join(SOURCES), overlay.join(SOURCES))?;
    let script = format!("#!/bin/sh\nexec '{}' --sysroot '{}' \"$@\"\n", rustc.display(), overlay.display());
    sh.write_file(&wrapper, script)?;
    fs::set_permissions(&wrapper, fs::Permissions::from_mode(0o755))?;
    Ok(wrapper)
}

fn link_entries(sh: &Shell, from: &Path, to: &Path) -> Result<()> {
    sh.create_dir(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        symlink(entry.path(), to.join(entry.file_name()))?;
    }
    Ok(())
}
