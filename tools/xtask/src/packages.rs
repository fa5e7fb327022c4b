//! Tries the packages as a user would get them: from outside the checkout, as `.crate` files and by git URL.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use xshell::{Cmd, Shell, cmd};

use crate::needs::Missing;
use crate::{examples, install, project, sysroot};

const PUBLISHED: [&str; 8] = [
    "bitrev",
    "bitrev-abi",
    "bitrev-check-kernels",
    "bitrev-cuda",
    "bitrev-cli",
    "bitrev-conformance",
    "bitrev-driver",
    "bitrev-emulator",
];
const VERSION: &str = env!("CARGO_PKG_VERSION");
const TOOLKIT_STUB: &str = "/usr/local/cuda/lib64/stubs/libcuda.so";
const CONDA_STUB: &str = "cuda-stub-13.0";
const MICROCONTROLLER: &str = "thumbv7em-none-eabihf";

const FIRMWARE_LIBRARY: &str = "#![no_std]\npub fn reverse(x: u32) -> u32 { bitrev::brev(x) }";
const RAW_USER: &str = "fn main() {
    assert!(bitrev_cuda::PTX.contains(\"bitrev_brev_each_u32\"));
    println!(\"{}\", bitrev_cuda::raw::Kernels::load().unwrap_err());
}";
const CUST_USER: &str = "fn main() {
    let _context = bitrev_cuda::cust::quick_init();
    println!(\"{}\", bitrev_cuda::Kernels::load().unwrap_err());
}";

/// Where a user's project gets the packages.
struct Source {
    /// The keys of a dependency on one of them.
    dependency: String,
    /// Given to every cargo command.
    config: Vec<String>,
    /// Given to `cargo install`.
    install: Vec<String>,
    /// The packages whose own tests are run.
    unpacked: Vec<PathBuf>,
}

pub fn run(sh: &Shell) -> Result<()> {
    let outside = sh.create_temp_dir()?;
    let sources = [("packages", from_packages(sh, outside.path())?), ("git", from_git(sh, outside.path())?)];
    let user = Shell::new()?;
    user.set_var("CARGO_TARGET_DIR", project::work_dir("packages"));
    for (name, value) in project::ONE_OFF {
        user.set_var(name, value);
    }
    // The git repository brings a profile of its own. With one for both, the two sources share their dependencies.
    for (key, value) in [("OPT_LEVEL", "0"), ("DEBUG_ASSERTIONS", "false"), ("LTO", "off")] {
        user.set_var(format!("CARGO_PROFILE_DEV_{key}"), value);
    }
    // Outside the checkout its toolchain file does not apply.
    user.set_var("RUSTC", sysroot::toolchain(sh)?.join("bin/rustc"));
    for (name, source) in sources {
        user.change_dir(sh.create_dir(outside.path().join(format!("user-of-{name}")))?);
        try_libraries(sh, &user, &source)?;
        try_command(&user, &source)?;
        for folder in &source.unpacked {
            // As a distribution runs them. cust needs the name of a toolkit, and the emulated driver does the rest.
            let test = cargo(&user, &source, "test").arg("--manifest-path").arg(folder.join("Cargo.toml"));
            test.env("CUDA_LIBRARY_PATH", "/usr").ignore_stdout().run()?;
        }
        println!("from {name}: the libraries build and link, and the installed command passes its check");
    }
    Ok(())
}

fn from_packages(sh: &Shell, outside: &Path) -> Result<Source> {
    let selection = PUBLISHED.into_iter().flat_map(|package| ["--package", package]);
    // The projects below build every package, which is a stricter check than cargo's own.
    cmd!(sh, "cargo package --quiet --allow-dirty --no-verify {selection...}").run()?;
    let folder = |package: &str| outside.join(format!("{package}-{VERSION}"));
    let mut config = Vec::new();
    for package in PUBLISHED {
        let archive = project::work_dir("package").join(format!("{package}-{VERSION}.crate"));
        cmd!(sh, "tar --extract --touch --file {archive} --directory {outside}").quiet().run()?;
        for file in ["LICENSE-MIT", "LICENSE-APACHE", "README.md"] {
            ensure!(folder(package).join(file).is_file(), "the package {package} lacks {file}");
        }
        config.push(format!("--config=patch.crates-io.{package}.path='{}'", folder(package).display()));
    }
    let install = vec![format!("--path={}", folder("bitrev-cli").display())];
    Ok(Source {
        dependency: format!("version = '{VERSION}'"),
        config,
        install,
        unpacked: PUBLISHED.map(folder).into(),
    })
}

/// A new repository of the working tree, so that uncommitted changes are tried too.
fn from_git(sh: &Shell, outside: &Path) -> Result<Source> {
    let repository = outside.join("bitrev.git");
    cmd!(sh, "git init --quiet --bare {repository}").quiet().run()?;
    let git =
        || cmd!(sh, "git --git-dir {repository} --work-tree . -c user.name=xtask -c user.email=").quiet();
    git().args(["add", "--all"]).run()?;
    git().args(["commit", "--quiet", "--no-gpg-sign", "--message", "Snapshot"]).run()?;
    let url = format!("file://{}", repository.display());
    let install = ["--locked", "--git", &url, "bitrev-cli"].map(String::from).into();
    Ok(Source { dependency: format!("git = '{url}'"), config: Vec::new(), install, unpacked: Vec::new() })
}

fn cargo<'a>(user: &'a Shell, source: &Source, command: &str) -> Cmd<'a> {
    cmd!(user, "cargo {command} --quiet").args(&source.config).env_remove("CUDA_LIBRARY_PATH").quiet()
}

fn try_libraries(sh: &Shell, user: &Shell, source: &Source) -> Result<()> {
    let project = |package: &str, keys: &str, file: &str, code: &str| {
        let dependency = format!("{package} = {{ {}{keys} }}", source.dependency);
        user.remove_path("src")?;
        user.write_file(
            "Cargo.toml",
            format!("[package]\nname = 'user'\nedition = '2024'\n[dependencies]\n{dependency}\n"),
        )?;
        user.write_file(Path::new("src").join(file), code)
    };

    project("bitrev", "", "lib.rs", FIRMWARE_LIBRARY)?;
    cargo(user, source, "build").run()?;
    let core = format!("--sysroot={}", sysroot::with_core(sh, MICROCONTROLLER, &[])?.display());
    cargo(user, source, "build")
        .args(["--target", MICROCONTROLLER])
        .env("CARGO_ENCODED_RUSTFLAGS", core)
        .run()?;
    let tree = cargo(user, source, "tree")
        .args(["--target", "nvptx64-nvidia-cuda", "--edges=normal,build"])
        .read()?;
    ensure!(tree.lines().count() == 2, "bitrev brings a kernel crate other dependencies:\n{tree}");

    project("bitrev-cuda", ", default-features = false", "main.rs", RAW_USER)?;
    // The loader takes the first file of that name, so an empty one hides any driver that this machine has.
    let no_driver = user.create_dir("no-driver")?;
    user.write_file(no_driver.join("libcuda.so.1"), "")?;
    let said = cargo(user, source, "run").env("LD_LIBRARY_PATH", no_driver).read()?;
    ensure!(said.starts_with("no NVIDIA driver"), "without a driver, the error was: {said}");
    let said = cargo(user, source, "run").envs(examples::emulator_as_driver(sh)?).read()?;
    ensure!(
        said.contains("no CUDA context is current"),
        "with a driver and no context, the error was: {said}"
    );

    project("bitrev-cuda", "", "main.rs", CUST_USER)?;
    let toolkit = stub_toolkit(sh)?;
    let stubs = toolkit.join("lib64");
    let said =
        cargo(user, source, "run").env("CUDA_LIBRARY_PATH", &toolkit).env("LD_LIBRARY_PATH", stubs).read()?;
    ensure!(said.contains("stub library"), "on NVIDIA's stub library, the error was: {said}");
    Ok(())
}

/// A folder laid out as cust expects a toolkit, with NVIDIA's stub for the driver.
fn stub_toolkit(sh: &Shell) -> Result<PathBuf> {
    let installed = PathBuf::from(TOOLKIT_STUB);
    let stub = if installed.exists() {
        installed
    } else {
        let prefix = install::conda(sh, CONDA_STUB, &["--no-deps", "cuda-driver-dev_linux-64=13.0"])?;
        prefix.join("targets/x86_64-linux/lib/stubs/libcuda.so")
    };
    let toolkit = project::work_dir("stub-toolkit");
    for name in ["libcuda.so", "libcuda.so.1"] {
        sh.copy_file(&stub, sh.create_dir(toolkit.join("lib64"))?.join(name))?;
    }
    Ok(toolkit)
}

/// The README's install line, but unoptimised: the stage `bundle` runs the optimised command.
fn try_command(user: &Shell, source: &Source) -> Result<()> {
    let root = user.current_dir().join("installed");
    let levels = [("bitrev-emulator", 2), ("bitrev-cli", 0)]
        .map(|(package, level)| format!("--config=profile.dev.package.{package}.opt-level={level}"));
    cargo(user, source, "install")
        .args(&source.install)
        .args(levels)
        .args(["--debug", "--root"])
        .arg(&root)
        .env("CUDA_LIBRARY_PATH", "/usr")
        .run()?;
    Ok(user.cmd(root.join("bin/bitrev")).arg("check").quiet().ignore_stdout().run()?)
}

pub fn needs(sh: &Shell, missing: &mut Missing) -> Result<()> {
    if !sh.path_exists(TOOLKIT_STUB) && install::installed_conda(CONDA_STUB).is_none() {
        missing.add("NVIDIA's stub driver", "conda-forge", |sh| stub_toolkit(sh).map(drop));
    }
    sysroot::needs(sh, missing, MICROCONTROLLER, &[])
}
