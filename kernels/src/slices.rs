//! Slices seen as `MaybeUninit`, so that one path serves initialised and uninitialised destinations.

use core::mem::MaybeUninit;
use core::ptr;

#[inline(always)]
pub(crate) fn as_uninit<T>(values: &[T]) -> &[MaybeUninit<T>] {
    // SAFETY: the layout is the same, and nothing can be written.
    unsafe { &*(ptr::from_ref(values) as *const [MaybeUninit<T>]) }
}

/// # Safety
///
/// Only valid values are written to the result.
#[inline(always)]
pub(crate) unsafe fn as_uninit_mut<T>(values: &mut [T]) -> &mut [MaybeUninit<T>] {
    // SAFETY: the layout is the same.
    unsafe { &mut *(ptr::from_mut(values) as *mut [MaybeUninit<T>]) }
}

/// # Safety
///
/// All elements have been written.
#[inline(always)]
pub(crate) unsafe fn assume_init_mut<T>(values: &mut [MaybeUninit<T>]) -> &mut [T] {
    // SAFETY: the layout is the same.
    unsafe { &mut *(ptr::from_mut(values) as *mut [T]) }
}
