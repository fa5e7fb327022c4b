//! Chooses between NVIDIA's driver and the emulator.

use std::env;
use std::error::Error as _;
use std::ffi::c_uint;
use std::io::{self, Write};

use libloading::Library;
use thiserror::Error;

use crate::status::{NO_DEVICE, SUCCESS, Status};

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

/// Takes a `T` from the driver's library.
type Resolve<T> = fn(&'static Library) -> Result<T, libloading::Error>;

/// The functions of the started driver, or `None` for the emulator.
pub fn select<T>(resolve: Resolve<T>) -> Result<Option<T>, SelectError> {
    let choice = env::var_os("BITREV_DEVICE").unwrap_or_default();
    match &*choice.to_string_lossy() {
        "emulator" => Ok(None),
        "cuda" => open_driver(resolve).map(Some),
        "auto" | "" => match open_driver(resolve) {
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

fn open_driver<T>(resolve: Resolve<T>) -> Result<T, SelectError> {
    let detail =
        |error: libloading::Error| error.source().map_or_else(|| error.to_string(), ToString::to_string);
    // SAFETY: NVIDIA's library is made to be opened at run time.
    let library = unsafe { Library::new(LIBRARY) }.map_err(|error| match detail(error) {
        // The loader has no error codes. A message about another file means that a dependency is missing.
        message if message.starts_with(LIBRARY) && message.contains("No such file") => SelectError::NoDriver,
        message => SelectError::Broken(message),
    })?;
    let (library, broken) = (&*Box::leak(Box::new(library)), |error| SelectError::Broken(detail(error)));
    let table = resolve(library).map_err(broken)?;
    // SAFETY: that is the function's signature, and 0 is the only valid set of flags.
    match unsafe { library.get::<unsafe extern "C" fn(c_uint) -> Status>("cuInit").map_err(broken)?(0) } {
        SUCCESS => Ok(table),
        NO_DEVICE => Err(SelectError::NoDevice),
        status => Err(SelectError::Refused(status)),
    }
}
