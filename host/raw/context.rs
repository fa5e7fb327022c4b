//! What the launcher needs to know of a context that someone else owns.

use std::ffi::{c_int, c_uint};
use std::ptr;

use super::driver::{Driver, Handle};
use crate::Error;

const COMPUTE_CAPABILITY_MAJOR: c_uint = 75;
const COMPUTE_CAPABILITY_MINOR: c_uint = 76;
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
    driver: &'static Driver,
    context: Handle,
    address: u64,
    id: u64,
}

impl Witness {
    pub fn of_current(driver: &'static Driver) -> Result<Self, Error> {
        let (context, mut address) = (current(driver)?, 0);
        // SAFETY: the call writes one address.
        unsafe { driver.cuMemAlloc_v2(&mut address, 1)? };
        Ok(Self { driver, context, address, id: buffer_id(driver, address)? })
    }

    pub fn is_alive(&self) -> bool {
        buffer_id(self.driver, self.address) == Ok(self.id)
    }

    /// Whether the calling thread's context has this one's handle.
    pub fn is_current(&self) -> bool {
        current(self.driver) == Ok(self.context)
    }

    /// Runs `calls` with the context current, and leaves the thread's own as it was.
    ///
    /// # Safety
    ///
    /// The context is alive.
    pub unsafe fn within<T>(&self, calls: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        if self.is_current() {
            return calls();
        }
        // SAFETY: the caller's promise.
        unsafe { self.driver.cuCtxPushCurrent_v2(self.context)? };
        let result = calls();
        // SAFETY: the call writes one handle.
        unsafe { self.driver.cuCtxPopCurrent_v2(&mut ptr::null_mut())? };
        result
    }
}

impl Drop for Witness {
    fn drop(&mut self) {
        if self.is_alive() {
            // SAFETY: the byte is this value's own.
            let _ = unsafe { self.within(|| self.driver.cuMemFree_v2(self.address)) };
        }
    }
}

/// Null if the thread has no context.
fn current(driver: &Driver) -> Result<Handle, Error> {
    let mut context = ptr::null_mut();
    // SAFETY: the call writes one handle.
    unsafe { driver.cuCtxGetCurrent(&mut context)? };
    Ok(context)
}

/// The id of the buffer at `address`; 0 if there is none.
fn buffer_id(driver: &Driver, address: u64) -> Result<u64, Error> {
    let (mut attribute, mut id) = (POINTER_BUFFER_ID, 0_u64);
    // SAFETY: the value has its attribute's type.
    unsafe { driver.cuPointerGetAttributes(1, &mut attribute, &mut (&raw mut id).cast(), address)? };
    Ok(id)
}
