//! Builds for a GPU and a microcontroller from inside a host's build script, as `cuda_builder` does. Such a build
//! inherits variables that describe the host, and must come out as one from a shell does.

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use crate::needs::Missing;
use crate::{gpu, project, sysroot};

const MICROCONTROLLER: &str = "thumbv7em-none-eabihf";

/// Its features have the names of `bitrev`'s, so that those are handed down too.
const HOST_MANIFEST: &str = "[package]\nname = 'host'\nedition = '2024'\n[workspace]
[features]\ndefault = ['defmt', 'rayon', 'tables']\ndefmt = []\nrayon = []\ntables = []\n";
const HOST_SCRIPT: &str = r#"fn main() {
    let status = std::process::Command::new(env!("CARGO"))
        .args(env!("NESTED_ARGUMENTS").split('\x1f'))
        .env("CARGO_ENCODED_RUSTFLAGS", env!("NESTED_RUSTFLAGS"))
        .status();
    assert!(status.unwrap().success());
}"#;

pub fn run(sh: &Shell) -> Result<()> {
    let firmware_flags = format!("--sysroot={}", sysroot::with_core(sh, MICROCONTROLLER, &[])?.display());
    let gpu_flags = gpu::rustflags(sh, gpu::Build::User)?;
    for (target, flags) in [(gpu::TARGET, gpu_flags), (MICROCONTROLLER, firmware_flags)] {
        let folder = tempfile::tempdir_in(project::work_dir(""))?;
        let path = |name: &str| folder.path().join(name).display().to_string();
        let arguments = |build: &str| {
            let fixed = "rustc --quiet --release --package=bitrev-probe --features=permute".split(' ');
            fixed.map(String::from).chain([
                format!("--manifest-path={}", project::root().join("Cargo.toml").display()),
                format!("--target={target}"),
                format!("--target-dir={}", path(build)),
                "--".into(),
                "-Ccodegen-units=1".into(),
                format!("--emit=asm={}.s", path(build)),
            ])
        };
        let cargo = || cmd!(sh, "cargo").env("RUSTC_BOOTSTRAP", "1").quiet();
        cargo().args(arguments("direct")).env("CARGO_ENCODED_RUSTFLAGS", &flags).run()?;

        for (file, text) in [("Cargo.toml", HOST_MANIFEST), ("build.rs", HOST_SCRIPT), ("src/lib.rs", "")] {
            sh.write_file(path(file), text)?;
        }
        cargo()
            .args(["check", "--quiet", "--manifest-path", &path("Cargo.toml"), "--target-dir", &path("host")])
            .env("NESTED_ARGUMENTS", arguments("nested").collect::<Vec<_>>().join("\x1f"))
            .env("NESTED_RUSTFLAGS", &flags)
            .run()?;

        let (direct, nested) = (sh.read_file(path("direct.s"))?, sh.read_file(path("nested.s"))?);
        ensure!(direct.contains("permute_words"), "the probe is missing for {target}");
        ensure!(direct == nested, "a build for {target} differs when a build script starts it");
    }
    println!("a build script gets the same code for a GPU and a microcontroller as a shell does");
    Ok(())
}

pub fn needs(sh: &Shell, missing: &mut Missing) -> Result<()> {
    gpu::Build::User.needs(sh, missing)?;
    sysroot::needs(sh, missing, MICROCONTROLLER, &[])
}
