//! Builds the images in `firmware/`.

use std::fmt;
use std::path::PathBuf;

use anyhow::{Context, Result};
use xshell::{Cmd, Shell, cmd};

use super::board::Board;
use crate::project;

/// One way to compile for a board.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Build {
    pub board: Board,
    pub opt_level: OptLevel,
    pub tables: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OptLevel {
    Speed,
    Size,
    Smallest,
    /// As `cargo build` has it, with debug assertions and overflow checks.
    Debug,
}

impl OptLevel {
    pub const USUAL: [Self; 2] = [Self::Speed, Self::Size];

    fn toml(self) -> &'static str {
        match self {
            Self::Speed => "3",
            Self::Size => "\"s\"",
            Self::Smallest => "\"z\"",
            Self::Debug => "0",
        }
    }
}

impl Build {
    /// For size, and with no feature.
    pub fn plain(board: Board) -> Self {
        Self { board, opt_level: OptLevel::Size, tables: false }
    }

    /// Each board at each level, without and with `tables`.
    pub fn matrix(boards: &[Board], opt_levels: &[OptLevel]) -> Vec<Self> {
        let pairs = opt_levels.iter().flat_map(|&opt_level| [(opt_level, false), (opt_level, true)]);
        let builds = |&board| pairs.clone().map(move |(opt_level, tables)| Self { board, opt_level, tables });
        boards.iter().flat_map(builds).collect()
    }

    /// A cargo command for this build, in the workspace `firmware/`.
    pub fn cargo<'a>(self, sh: &'a Shell, subcommand: &str) -> Result<Cmd<'a>> {
        self.cargo_in(sh, "firmware/Cargo.toml", subcommand)
    }

    /// A cargo command for this build, in the workspace of `manifest`.
    pub fn cargo_in<'a>(self, sh: &'a Shell, manifest: &str, subcommand: &str) -> Result<Cmd<'a>> {
        let (target, level) = (self.board.target(), self.opt_level.toml());
        let sysroot = format!("--sysroot={}", self.board.sysroot(sh)?.display());
        // Build scripts watch RUSTC_BOOTSTRAP, so a shared folder would be rebuilt over and over.
        let unstable = self.board.is_unstable();
        let target_dir = project::work_dir("firmware").join(if unstable { "unstable" } else { "stable" });
        // For every crate, so that one call of cargo can build several benchmarks at once.
        let emit: &[_] = if subcommand == "build" { &["--emit=obj"] } else { &[] };
        // The support crates keep one level, so that they are built once.
        let checked = self.opt_level == OptLevel::Debug;
        let levels = ["bitrev", "bitrev-firmware", "bitrev-no-panic"].map(|package| {
            [
                format!("opt-level={level}"),
                format!("debug-assertions={checked}"),
                format!("overflow-checks={checked}"),
            ]
            .map(|setting| format!("--config=profile.release.package.{package}.{setting}"))
        });
        let cargo = cmd!(sh, "cargo {subcommand} --quiet --locked --release --manifest-path {manifest}")
            .args(["--target", target, "--target-dir"])
            .arg(target_dir)
            .args(levels.as_flattened())
            .args(self.tables.then_some("--features=tables"))
            .env("CARGO_ENCODED_RUSTFLAGS", [self.board.rustflags(), &[&sysroot], emit].concat().join("\x1f"))
            .env("DEFMT_LOG", "error")
            // Else rustc warns at every link that Debian's avr-gcc is too old for `-no-pie`.
            .env("RUSTC_LOG", "error")
            .env_remove("MEMORY_X")
            .quiet();
        Ok(if unstable { cargo.env("RUSTC_BOOTSTRAP", "1") } else { cargo.env_remove("RUSTC_BOOTSTRAP") })
    }

    /// Builds the named images of one kind (`test`, `example`, `bench`), and gives their paths in the same order.
    /// Beside a test or a benchmark lies its own object file, with the extension `o`.
    pub fn images(self, sh: &Shell, kind: &str, names: &[&str]) -> Result<Vec<PathBuf>> {
        let cargo = self.cargo(sh, "build")?.args(names.iter().map(|name| format!("--{kind}={name}")));
        let cargo = cargo.arg("--message-format=json-render-diagnostics");
        let output = cargo.read().with_context(|| format!("{self}: the build failed"))?;
        let messages: Vec<serde_json::Value> =
            output.lines().map(serde_json::from_str).collect::<Result<_, _>>()?;
        let path_of = |name: &&str| {
            let mut named = messages.iter().filter(|message| message["target"]["name"] == *name);
            let path = named.find_map(|message| message["executable"].as_str());
            path.map(PathBuf::from).with_context(|| format!("cargo built no image called {name}"))
        };
        names.iter().map(path_of).collect()
    }
}

impl fmt::Display for Build {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tables = if self.tables { ", tables" } else { "" };
        f.pad(&format!("{}, opt-level {}{tables}", self.board, self.opt_level.toml()))
    }
}
