//! Finds the programs that the tasks need, and installs those that are missing.
//!
//! Debian packages go into the system. All else goes into `BITREV_TOOLS`, by default `target/tools`.

use std::env;
use std::fs::File;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use xshell::{Shell, cmd};

use crate::project;

/// The folder that holds the tool called `name`.
pub fn tool_dir(name: &str) -> PathBuf {
    env::var_os("BITREV_TOOLS").map_or_else(|| project::work_dir("tools"), PathBuf::from).join(name)
}

/// Waits until no other stage is installing with `manager`, and keeps others waiting while the result lives.
pub fn turn(manager: &str) -> Result<File> {
    let lock = File::create(project::work_dir(&format!("{manager}.lock")))?;
    lock.lock()?;
    Ok(lock)
}

fn on_path(program: &str) -> Option<PathBuf> {
    which::which(program).ok()
}

/// Makes sure that `program` is on `PATH`, from the given Debian packages if need be.
pub fn debian(sh: &Shell, program: &str, packages: &[&str]) -> Result<()> {
    let _turn = turn("apt")?;
    if on_path(program).is_some() {
        return Ok(());
    }
    let advice = format!("{program} is missing; on Debian or Ubuntu it is in: {}", packages.join(" "));
    on_path("apt-get").context(advice.clone())?;
    eprintln!("installing {} with apt-get, for {program}", packages.join(" "));
    let is_root = cmd!(sh, "id -u").quiet().read()? == "0";
    let (launcher, environment) = (if is_root { "env" } else { "sudo" }, "DEBIAN_FRONTEND=noninteractive");
    cmd!(sh, "{launcher} {environment} apt-get -qq update").run().context(advice.clone())?;
    cmd!(sh, "{launcher} {environment} apt-get -qq install -y --no-install-recommends {packages...}")
        .ignore_stdout()
        .run()
        .context(advice)
}

/// The prefix of an environment of conda-forge packages, created if need be. `arguments` may hold `--no-deps`.
pub fn conda(sh: &Shell, name: &str, arguments: &[&str]) -> Result<PathBuf> {
    let (prefix, _turn) = (tool_dir(name), turn("conda")?);
    // Written last, so that an interrupted installation is repeated.
    let complete = prefix.join("complete");
    if complete.exists() {
        return Ok(prefix);
    }
    let Some(manager) = ["micromamba", "mamba", "conda"].into_iter().find_map(on_path) else {
        bail!("{name} is missing; install micromamba, which can fetch it as: {}", arguments.join(" "));
    };
    eprintln!("installing {} from conda-forge, into {}", arguments.join(" "), prefix.display());
    sh.remove_path(&prefix)?;
    cmd!(sh, "{manager} create -y -q -p {prefix} --override-channels -c conda-forge {arguments...}")
        .ignore_stdout()
        .run()?;
    sh.write_file(complete, "")?;
    Ok(prefix)
}

/// The path of a CUDA tool that needs no GPU: from a toolkit on `PATH`, else conda-forge, else NVIDIA's wheels.
pub fn cuda(sh: &Shell, program: &str) -> Result<PathBuf> {
    if let Some(found) = on_path(program) {
        return Ok(found);
    }
    let wheels = tool_dir("cuda-wheels");
    let from_wheel = wheels.join("nvidia/cu13/bin").join(program);
    if from_wheel.exists() {
        return Ok(from_wheel);
    }
    let no_conda = match conda(sh, "cuda-13.0", &["cuda-nvcc-impl", "cuda-nvdisasm", "cuda-version=13.0"]) {
        Ok(prefix) => return Ok(prefix.join("bin").join(program)),
        Err(error) => error,
    };
    // The wheels do not pin each other, and `nvcc` refuses headers of another release.
    let packages = ["cuda-nvcc", "cuda-nvdisasm", "cuda-cccl", "cuda-crt", "cuda-runtime", "nvvm"]
        .map(|name| format!("nvidia-{name}==13.2.*"));
    eprintln!("{no_conda:#}\ninstalling NVIDIA's wheels with pip instead, into {}", wheels.display());
    cmd!(sh, "python3 -m pip install --quiet --target {wheels} {packages...}").run().with_context(|| {
        format!("{program} is missing; put CUDA 13 on PATH, or install micromamba or pip")
    })?;
    Ok(from_wheel)
}
