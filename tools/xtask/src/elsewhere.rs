//! Builds the libraries where cargo's usual build for Linux does not reach: with no build script, with a unit switched
//! off, under MemorySanitizer, for Windows and macOS, and in a copied project.

use std::env::consts::ARCH;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use crate::needs::Missing;
use crate::{project, sysroot};

/// A user's program. It prints nothing, because MemorySanitizer would report the standard library, which it has not seen.
const USER: &str = include_str!("../../probe/examples/user.rs");

const OTHER_SYSTEMS: [&str; 2] = ["x86_64-pc-windows-msvc", "aarch64-apple-darwin"];

pub fn needs(sh: &Shell, missing: &mut Missing) -> Result<()> {
    missing.program("objdump", &["binutils"]);
    OTHER_SYSTEMS.into_iter().try_for_each(|target| sysroot::needs(sh, missing, target, &[]))
}

pub fn run(sh: &Shell) -> Result<()> {
    let folder = tempfile::tempdir_in(project::work_dir(""))?;
    sh.write_file(folder.path().join("src/main.rs"), USER)?;
    with_rustc_alone(sh, folder.path())?;
    under_memory_sanitizer(sh, folder.path())?;
    for target in OTHER_SYSTEMS {
        sysroot::prebuilt(sh, target)?.with_context(|| format!("rustup cannot add {target}"))?;
        cmd!(sh, "cargo check --quiet --package bitrev --package bitrev-cuda --features bitrev/rayon --target {target}").run()?;
    }
    in_a_copied_project(sh, folder.path())
}

/// Each level gives a right program, which holds no register of a higher one.
fn with_rustc_alone(sh: &Shell, folder: &Path) -> Result<()> {
    let (library, program) = (folder.join("libbitrev.rlib"), folder.join("user"));
    for (level, widest) in
        [(None, "%zmm"), (Some("avx2"), "%ymm"), (Some("ssse3"), "pshufb"), (Some("portable"), "")]
    {
        let cap = level.map(|level| format!("--cfg=bitrev_level=\"{level}\""));
        cmd!(sh, "rustc --edition 2024 --crate-type rlib --crate-name bitrev kernels/src/lib.rs -o {library} {cap...}").run()?;
        cmd!(sh, "rustc --edition 2024 {folder}/src/main.rs --extern bitrev={library} -o {program}").run()?;
        sh.cmd(&program).run()?;
        let code = cmd!(sh, "objdump --disassemble {program}").quiet().read()?;
        let found = ["%zmm", "%ymm", "pshufb", ""].into_iter().find(|mark| code.contains(mark));
        ensure!(
            ARCH != "x86_64" || found == Some(widest),
            "at the level {level:?}, the program holds {found:?}"
        );
    }
    println!("rustc alone builds the library, and each level leaves the higher ones out");
    Ok(())
}

fn under_memory_sanitizer(sh: &Shell, folder: &Path) -> Result<()> {
    let (kernels, host) =
        (project::root().join("kernels"), cmd!(sh, "rustc --print host-tuple").quiet().read()?);
    let manifest = format!(
        "[package]\nname = 'user'\nedition = '2024'\n[workspace]\n[dependencies]\nbitrev.path = {kernels:?}"
    );
    sh.write_file(folder.join("Cargo.toml"), manifest)?;
    Ok(cmd!(sh, "cargo run --quiet --release --manifest-path {folder}/Cargo.toml --target {host}")
        .env("RUSTC_BOOTSTRAP", "1")
        .env("RUSTFLAGS", "-Zsanitizer=memory -Cunsafe-allow-abi-mismatch=sanitizer")
        .run()?)
}

/// A project that holds this repository is built and then moved. It must embed the module where that now lies.
fn in_a_copied_project(sh: &Shell, folder: &Path) -> Result<()> {
    const MARK: &str = "// Changed after the move.";
    let (first, moved) = (folder.join("first"), folder.join("moved"));
    for file in cmd!(sh, "git ls-files --cached --others --exclude-standard").quiet().read()?.lines() {
        let copy = first.join("vendored").join(file);
        sh.create_dir(copy.parent().context("a file lies in a folder")?)?;
        sh.copy_file(file, copy)?;
    }
    let manifest = "[package]\nname = 'user'\nedition = '2024'\n[workspace]\nexclude = ['vendored']
        [dependencies]\nbitrev-cuda = { path = 'vendored', default-features = false }";
    sh.write_file(first.join("Cargo.toml"), manifest)?;
    sh.write_file(first.join("src/main.rs"), "fn main() { print!(\"{}\", bitrev_cuda::PTX) }")?;
    let embedded =
        |project: &Path| cmd!(sh, "cargo run --quiet --manifest-path {project}/Cargo.toml").quiet().read();
    let original = embedded(&first)?;

    cmd!(sh, "cp -a {first} {moved}").quiet().run()?;
    sh.write_file(moved.join("vendored/host/bitrev.ptx"), format!("{MARK}\n{original}"))?;
    cmd!(sh, "touch {moved}/vendored/host/lib.rs").quiet().run()?;
    ensure!(embedded(&moved)?.starts_with(MARK), "a copy of a project embeds the original's module");
    println!("a copied project embeds its own module");
    Ok(())
}
