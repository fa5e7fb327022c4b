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

pub fn on_path(program: &str) -> Option<PathBuf> {
    which::which(program).ok()
}

/// Installs Debian packages.
pub fn debian(sh: &Shell, packages: &[&str]) -> Result<()> {
    let _turn = turn("apt")?;
    let advice = format!("install these Debian packages, or this system's own: {}", packages.join(" "));
    on_path("apt-get").with_context(|| format!("there is no apt-get; {advice}"))?;
    let is_root = cmd!(sh, "id -u").quiet().read()? == "0";
    let (launcher, environment) = (if is_root { "env" } else { "sudo" }, "DEBIAN_FRONTEND=noninteractive");
    cmd!(sh, "{launcher} {environment} apt-get -qq update").run().context(advice.clone())?;
    cmd!(sh, "{launcher} {environment} apt-get -qq install -y --no-install-recommends {packages...}")
        .ignore_stdout()
        .run()
        .context(advice)
}

/// Written last, so that an interrupted installation is repeated.
const COMPLETE: &str = "complete";

/// The prefix of the environment that [`conda`] has created under that name.
pub fn installed_conda(name: &str) -> Option<PathBuf> {
    Some(tool_dir(name)).filter(|prefix| prefix.join(COMPLETE).exists())
}

/// The prefix of an environment of conda-forge packages, created if need be. `arguments` may hold `--no-deps`.
pub fn conda(sh: &Shell, name: &str, arguments: &[&str]) -> Result<PathBuf> {
    let (prefix, _turn) = (tool_dir(name), turn("conda")?);
    if installed_conda(name).is_some() {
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
    sh.write_file(prefix.join(COMPLETE), "")?;
    Ok(prefix)
}

const CUDA_FROM_CONDA: &str = "cuda-13.0";
const CUDA_FROM_WHEELS: &str = "cuda-wheels";

fn in_wheels(program: &str) -> PathBuf {
    tool_dir(CUDA_FROM_WHEELS).join("nvidia/cu13/bin").join(program)
}

/// As [`cuda`], but installs nothing.
pub fn installed_cuda(program: &str) -> Option<PathBuf> {
    on_path(program)
        .or_else(|| Some(in_wheels(program)).filter(|path| path.exists()))
        .or_else(|| Some(installed_conda(CUDA_FROM_CONDA)?.join("bin").join(program)))
}

/// The path of a CUDA tool that needs no GPU: from a toolkit on `PATH`, else conda-forge, else NVIDIA's wheels.
pub fn cuda(sh: &Shell, program: &str) -> Result<PathBuf> {
    if let Some(found) = installed_cuda(program) {
        return Ok(found);
    }
    let wheels = tool_dir(CUDA_FROM_WHEELS);
    let no_conda = match conda(sh, CUDA_FROM_CONDA, &["cuda-nvcc-impl", "cuda-nvdisasm", "cuda-version=13.0"])
    {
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
    Ok(in_wheels(program))
}
