//! The driver on the emulator.

pub mod api;
pub mod context;
pub mod state;
pub mod stream;
