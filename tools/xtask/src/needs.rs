//! Says what a task lacks on this machine, and installs all of it before the task starts.

use std::fmt;

use anyhow::{Context, Result};
use xshell::Shell;

use crate::install;

/// Why a stage cannot run on this machine. The summary says that it did not.
#[derive(Debug)]
pub struct Unavailable(pub &'static str);

impl fmt::Display for Unavailable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

type Install = Box<dyn Fn(&Shell) -> Result<()>>;

enum Remedy {
    /// One call of `apt-get` installs those of all needs.
    Debian(Vec<String>),
    Other {
        source: String,
        install: Install,
    },
}

/// What is missing, and how to get each thing.
#[derive(Default)]
pub struct Missing(Vec<(String, Remedy)>);

impl Missing {
    /// Adds `what`, which `install` gets from `source`.
    pub fn add(&mut self, what: &str, source: &str, install: impl Fn(&Shell) -> Result<()> + 'static) {
        self.push(what, Remedy::Other { source: source.into(), install: Box::new(install) });
    }

    /// Adds a program of those Debian packages, unless it is on `PATH`.
    pub fn program(&mut self, program: &str, packages: &[&str]) {
        if install::on_path(program).is_none() {
            self.push(program, Remedy::Debian(packages.iter().map(|&package| package.into()).collect()));
        }
    }

    /// Adds a program of the CUDA toolkit, unless it is installed.
    pub fn cuda(&mut self, program: &'static str) {
        if install::installed_cuda(program).is_none() {
            let source = format!("conda-forge, or else pip, into {}", install::tool_dir("").display());
            self.add(program, &source, |sh| install::cuda(sh, program).map(drop));
        }
    }

    fn push(&mut self, what: &str, remedy: Remedy) {
        if self.0.iter().all(|(known, _)| known != what) {
            self.0.push((what.into(), remedy));
        }
    }

    fn debian_packages(&self) -> Vec<&str> {
        let mut packages = Vec::new();
        for (_, remedy) in &self.0 {
            if let Remedy::Debian(own) = remedy {
                packages.extend(own.iter().map(String::as_str));
            }
        }
        packages.sort_unstable();
        packages.dedup();
        packages
    }

    /// Prints the list, and then installs it. What is [`Unavailable`] is only reported.
    pub fn install(&self, sh: &Shell) -> Result<()> {
        if self.0.is_empty() {
            return Ok(());
        }
        eprint!("{self}");
        // First, since it may ask for a password.
        if let packages @ [_, ..] = &self.debian_packages()[..] {
            install::debian(sh, packages)?;
        }
        for (what, remedy) in &self.0 {
            let Remedy::Other { install, .. } = remedy else { continue };
            match install(sh) {
                Err(error) if error.is::<Unavailable>() => eprintln!("going on without {what}: {error:#}"),
                installed => installed.with_context(|| format!("cannot install {what}"))?,
            }
        }
        Ok(())
    }
}

impl fmt::Display for Missing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.is_empty() {
            return writeln!(f, "Nothing is missing.");
        }
        writeln!(f, "Missing, and to be installed before anything runs:")?;
        let width = self.0.iter().map(|(what, _)| what.len()).max().unwrap_or(0);
        self.0.iter().try_for_each(|(what, remedy)| match remedy {
            Remedy::Debian(packages) => {
                writeln!(f, "  {what:width$}  apt-get, as root: {}", packages.join(" "))
            }
            Remedy::Other { source, .. } => writeln!(f, "  {what:width$}  {source}"),
        })
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;
    use std::rc::Rc;

    use anyhow::anyhow;

    use super::*;

    #[test]
    fn lists_each_missing_program_and_package_once() {
        let mut missing = Missing::default();
        missing.program("sh", &["dash"]);
        for program in ["absent-a", "absent-b", "absent-a"] {
            missing.program(program, &["shared", program]);
        }
        assert_eq!(missing.debian_packages(), ["absent-a", "absent-b", "shared"]);
        let rows = [
            "  absent-a  apt-get, as root: shared absent-a",
            "  absent-b  apt-get, as root: shared absent-b",
        ];
        assert_eq!(missing.to_string().lines().skip(1).collect::<Vec<_>>(), rows);
    }

    #[test]
    fn goes_on_past_what_is_unavailable_and_stops_at_a_failure() {
        let (mut missing, installed) = (Missing::default(), Rc::new(Cell::new(0)));
        let counted = || {
            let installed = installed.clone();
            move |_: &Shell| {
                installed.set(installed.get() + 1);
                Ok(())
            }
        };
        missing.add("optional", "", |_| Err(anyhow!(Unavailable("no nightly"))));
        missing.add("first", "", counted());
        missing.add("broken", "", |_| Err(anyhow!("no network")));
        missing.add("second", "", counted());
        let error = missing.install(&Shell::new().unwrap()).unwrap_err();
        assert_eq!((format!("{error:#}"), installed.get()), ("cannot install broken: no network".into(), 1));
    }
}
