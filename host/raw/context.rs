//! What the launcher needs to know of a context that someone else owns.

use std::ffi::{c_int, c_uint};
use std::ptr;

use super::driver::{Driver, Handle};
use crate::Error;

const COMPUTE_CAPABILITY_MAJOR: c_uint = 75;
const COMPUTE_CAPABILITY_MINOR: c_uint = 76;
const POINTER_CONTEXT: c_uint = 1;
const POINTER_BUFFER_ID: c_uint = 7;

fn device_attribute(driver: &Driver, attribute: c_uint) -> Result<u32, Error> {
    let (mut device, mut value): (c_int, c_int) = (0, 0);
    // SAFETY: each call writes one integer.
    unsafe {
        driver.cuCtxGetDevice(&mut device)?;
        driver.cuDeviceGetAttribute(&mut value, attribute, device)?;
    }
    Ok(value.cast_unsigned())
}

/// The current context's GPU, such as 90 for sm_90.
pub fn architecture(driver: &Driver) -> Result<u32, Error> {
    Ok(10 * device_attribute(driver, COMPUTE_CAPABILITY_MAJOR)?
        + device_attribute(driver, COMPUTE_CAPABILITY_MINOR)?)
}

/// Tells whether a context is still alive. Its handle cannot: that dangles, and the next context may reuse it.
///
/// This is a byte of the context's memory, which is freed with it. The driver can be asked about any address,
/// and never reuses a buffer's id.
#[derive(Debug)]
pub struct Witness {
    address: u64,
    id: u64,
}

impl Witness {
    pub fn of_current(driver: &Driver) -> Result<Self, Error> {
        let mut address = 0;
        // SAFETY: the call writes one address.
        unsafe { driver.cuMemAlloc_v2(&mut address, 1)? };
        Ok(Self { address, id: owner(driver, address)?.1 })
    }

    /// If the context is alive, frees the witness and runs `clean_up` with that context current.
    pub fn leave(&self, driver: &Driver, clean_up: impl FnOnce()) {
        let Ok((mut context, id)) = owner(driver, self.address) else { return };
        // SAFETY: with the same id the buffer is this one, so its context is alive.
        unsafe {
            if id == self.id && driver.cuCtxPushCurrent_v2(context).is_ok() {
                let _ = driver.cuMemFree_v2(self.address);
                clean_up();
                let _ = driver.cuCtxPopCurrent_v2(&mut context);
            }
        }
    }
}

/// The context and the id of the buffer at `address`; zeros if there is none.
fn owner(driver: &Driver, address: u64) -> Result<(Handle, u64), Error> {
    let (mut context, mut id): (Handle, u64) = (ptr::null_mut(), 0);
    let mut attributes = [POINTER_CONTEXT, POINTER_BUFFER_ID];
    let mut values = [(&raw mut context).cast(), (&raw mut id).cast()];
    // SAFETY: each value has its attribute's type.
    unsafe { driver.cuPointerGetAttributes(2, attributes.as_mut_ptr(), values.as_mut_ptr(), address)? };
    Ok((context, id))
}
