//! The caller's stream and memory.

use std::ffi::c_void;
use std::fmt;
use std::marker::PhantomData;

/// A `CUstream` or `cudaStream_t`. It does not own the stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stream(pub(super) *mut c_void);

// SAFETY: the driver's handles may be used from any thread.
unsafe impl Send for Stream {}
// SAFETY: as above.
unsafe impl Sync for Stream {}

impl Stream {
    /// Wraps a handle. Null is the default stream.
    #[must_use]
    pub const fn new(handle: *mut c_void) -> Self {
        Self(handle)
    }
}

/// Elements in device memory. It does not own them, and `T` gives only their size and alignment.
pub struct Slice<T> {
    pub(super) address: u64,
    pub(super) len: usize,
    element: PhantomData<fn() -> T>,
}

impl<T> Slice<T> {
    /// `len` elements at the device address `address`. The call that takes the slice checks it.
    #[must_use]
    pub const fn new(address: u64, len: usize) -> Self {
        Self { address, len, element: PhantomData }
    }
}

// Derived, these would ask the same of `T`.
impl<T> Copy for Slice<T> {}

impl<T> Clone for Slice<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> fmt::Debug for Slice<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Slice")
            .field("address", &format_args!("{:#x}", self.address))
            .field("len", &self.len)
            .finish()
    }
}
