//! Builds the command, the host-side tests and the peers' sources into one folder, for a GPU machine that has no Rust.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use xshell::{Shell, cmd};

use crate::gpu::Build;
use crate::needs::Missing;
use crate::{examples, install, project};

const MAX_BYTES: u64 = 60 << 20;

pub fn build(sh: &Shell) -> Result<PathBuf> {
    let bundle = project::work_dir("gpu-bundle");
    sh.remove_path(&bundle)?;
    let tests = sh.create_dir(bundle.join("tests"))?;
    let mut bytes = 0;
    let names = gpu_tests(sh)?;
    let mut with_cust =
        vec!["--package=bitrev-cli", "--package=bitrev-cuda", "--package=own-kernel-host", "--bins"];
    with_cust.extend(names.iter().flat_map(|name| ["--test", name]));
    // By itself, so that the example's launcher is built without cust.
    for selection in [&with_cust[..], &["--package=cudarc-filter"]] {
        for (name, file) in executables(sh, selection)? {
            let folder = if names.contains(&name) { &tests } else { &bundle };
            bytes += fs::copy(file, folder.join(name))?;
        }
    }
    sh.copy_file(examples::own_kernel_ptx(sh)?, &bundle)?;
    sh.copy_file("tools/xtask/bundle/run.sh", &bundle)?;
    let (sppark, peers) = (sppark_headers(sh)?, bundle.join("peers"));
    cmd!(sh, "cp -r benches/gpu {peers}").quiet().run()?;
    cmd!(sh, "cp -r {sppark} {peers}").quiet().run()?;
    ensure!(bytes < MAX_BYTES, "the bundle has {bytes} bytes, more than {MAX_BYTES}");
    println!("{} MiB in {}; on the GPU machine, run its run.sh", bytes.div_ceil(1 << 20), bundle.display());
    Ok(bundle)
}

/// What [`test`] lacks.
pub fn needs(sh: &Shell, missing: &mut Missing) -> Result<()> {
    missing.cuda("nvcc");
    missing.program("g++", &["g++"]);
    Build::User.needs(sh, missing)
}

/// Builds the bundle and tries all of it that needs no GPU.
pub fn test(sh: &Shell) -> Result<()> {
    let (script, folder) = (build(sh)?.join("run.sh"), sh.create_temp_dir()?);
    let report = folder.path().join("report.txt");
    let nvcc = install::cuda(sh, "nvcc")?;
    let inherited = env::var_os("PATH").unwrap_or_default();
    let path = env::join_paths(env::split_paths(&inherited).chain(nvcc.parent().map(Path::to_owned)))?;
    let passed =
        cmd!(sh, "{script} --no-gpu --ptx host/bitrev.ptx {report}").env("PATH", path).ignore_stdout().run();
    let report = sh.read_file(report)?;
    passed.with_context(|| report.clone())?;
    println!("bundle without a GPU: {}", report.lines().last().context("the report is empty")?);
    Ok(())
}

/// The tests of `bitrev-cuda`, but for those that never use a GPU.
fn gpu_tests(sh: &Shell) -> Result<Vec<String>> {
    let files = sh.read_dir("tests")?;
    let names = files.iter().filter_map(|file| file.file_name()?.to_str()?.strip_suffix(".rs"));
    Ok(names.filter(|name| !name.starts_with("emulator_")).map(String::from).collect())
}

fn sppark_headers(sh: &Shell) -> Result<PathBuf> {
    let metadata: Value =
        serde_json::from_str(&cmd!(sh, "cargo metadata --quiet --format-version 1").quiet().read()?)?;
    let mut packages = metadata["packages"].as_array().into_iter().flatten();
    let manifest = packages
        .find(|package| package["name"] == "sppark")
        .and_then(|found| found["manifest_path"].as_str());
    Ok(Path::new(manifest.context("the benchmarks do not depend on sppark")?).with_file_name("sppark"))
}

/// Builds the selected targets, and gives the name and file of each.
fn executables(sh: &Shell, selection: &[&str]) -> Result<Vec<(String, PathBuf)>> {
    let messages =
        cmd!(sh, "cargo build --quiet --release --message-format=json-render-diagnostics {selection...}")
            .read()?;
    let messages = messages.lines().map(serde_json::from_str).collect::<Result<Vec<Value>, _>>()?;
    let executable = |message: &Value| {
        Some((message["target"]["name"].as_str()?.into(), message["executable"].as_str()?.into()))
    };
    Ok(messages.iter().filter_map(executable).collect())
}
