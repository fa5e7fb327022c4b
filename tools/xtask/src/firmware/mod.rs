//! The tasks for microcontrollers.

use anyhow::Result;
use xshell::Shell;

#[derive(clap::Subcommand)]
pub enum Task {}

impl Task {
    pub fn run(self, _sh: &Shell) -> Result<()> {
        match self {}
    }
}
