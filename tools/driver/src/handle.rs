//! The driver's names for its objects.

/// A context, module, function, stream, event or graph.
pub type Handle = *mut std::ffi::c_void;
