//! Where the project and its build products are.

use std::path::{Path, PathBuf};

use anyhow::Result;
use xshell::Shell;

/// The environment for a build that only the suite uses. Both settings save time.
pub const ONE_OFF: [(&str, &str); 2] = [("CARGO_INCREMENTAL", "0"), ("CARGO_PROFILE_DEV_DEBUG", "false")];

/// The root of the checkout.
pub fn root() -> &'static Path {
    let xtask = Path::new(env!("CARGO_MANIFEST_DIR"));
    xtask.ancestors().nth(2).expect("xtask is two folders below the root")
}

/// A folder for one task's build products.
pub fn work_dir(name: &str) -> PathBuf {
    root().join("target").join(name)
}

/// A shell in the root of the checkout.
pub fn shell() -> Result<Shell> {
    let sh = Shell::new()?;
    sh.change_dir(root());
    sh.create_dir(work_dir(""))?;
    Ok(sh)
}
