//! Chooses between NVIDIA's driver and the emulator, once per process.

use std::env;
use std::error::Error as _;
use std::io::{self, Write};
use std::sync::OnceLock;

use libloading::Library;
use thiserror::Error;

use crate::status::{NO_DEVICE, SUCCESS};
use crate::symbols::Table;

const LIBRARY: &str = "libcuda.so.1";

/// What the `cu*` symbols lead to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backend {
    /// NVIDIA's driver.
    Cuda,
    /// The emulator.
    Emulator,
}

/// Why there is no backend.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum SelectError {
    /// `BITREV_DEVICE` has some other value.
    #[error("BITREV_DEVICE is {0:?}, but must be auto, cuda or emulator")]
    UnknownChoice(String),
    /// The library is not installed.
    #[error("no CUDA driver is installed ({LIBRARY} was not found)")]
    NoDriver,
    /// The driver sees no GPU.
    #[error("the CUDA driver finds no device")]
    NoDevice,
    /// The library is there but cannot be loaded.
    #[error("the CUDA driver is broken: {0}")]
    Broken(String),
    /// The driver loads but refuses to start, with this status.
    #[error("the CUDA driver does not start: cuInit gave error {0}")]
    Refused(u32),
}

/// `None` is the emulator.
type Selection = Result<Option<Table>, SelectError>;

static SELECTION: OnceLock<Selection> = OnceLock::new();

/// The backend that `BITREV_DEVICE` chooses: `auto` (the default), `cuda` or `emulator`.
pub fn backend() -> Result<Backend, SelectError> {
    selection()
        .map(|table| if table.is_some() { Backend::Cuda } else { Backend::Emulator })
        .map_err(Clone::clone)
}

/// Chooses the emulator whatever `BITREV_DEVICE` says, for tests of what only it can see.
///
/// # Panics
///
/// If this process has already chosen otherwise.
pub fn insist_on_emulator() {
    assert!(matches!(SELECTION.get_or_init(|| Ok(None)), Ok(None)), "another backend is already in use");
}

pub fn selection() -> Result<Option<&'static Table>, &'static SelectError> {
    SELECTION.get_or_init(select).as_ref().map(Option::as_ref)
}

fn select() -> Selection {
    let choice = env::var_os("BITREV_DEVICE").unwrap_or_default();
    match &*choice.to_string_lossy() {
        "emulator" => Ok(None),
        "cuda" => open_driver().map(Some),
        "auto" | "" => match open_driver() {
            Err(reason @ (SelectError::NoDriver | SelectError::NoDevice)) => {
                // Not `eprintln!`, which the test harness would hide.
                let _ = writeln!(io::stderr(), "note: {reason}; kernels run on the emulator, not on a GPU");
                Ok(None)
            }
            opened => opened.map(Some),
        },
        other => Err(SelectError::UnknownChoice(other.to_owned())),
    }
}

fn open_driver() -> Result<Table, SelectError> {
    let detail =
        |error: libloading::Error| error.source().map_or_else(|| error.to_string(), ToString::to_string);
    // SAFETY: NVIDIA's library is made to be opened at run time.
    let library = unsafe { Library::new(LIBRARY) }.map_err(|error| match detail(error) {
        // The loader has no error codes. A message about another file means that a dependency is missing.
        message if message.starts_with(LIBRARY) && message.contains("No such file") => SelectError::NoDriver,
        message => SelectError::Broken(message),
    })?;
    let table =
        Table::resolve(Box::leak(Box::new(library))).map_err(|error| SelectError::Broken(detail(error)))?;
    // SAFETY: 0 is the only valid set of flags.
    match unsafe { (table.cuInit)(0) } {
        SUCCESS => Ok(table),
        NO_DEVICE => Err(SelectError::NoDevice),
        status => Err(SelectError::Refused(status)),
    }
}
