//! Reports to a debugger, or to QEMU in its place.

#[cfg(feature = "rtt")]
use defmt_rtt as _;
#[cfg(not(feature = "rtt"))]
use defmt_semihosting as _;

/// Stops the processor.
pub fn exit(success: bool) -> ! {
    semihosting::process::exit(i32::from(!success))
}
