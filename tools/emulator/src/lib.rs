//! Checks PTX by running it on the CPU. Not a stable API.
//!
//! This is a checker, not a GPU: it says nothing about speed. It covers integer instructions, with the
//! meanings of the PTX ISA manual, and refuses any other when a thread reaches it. Whatever the manual leaves
//! undefined is a [`Fault`].

#![forbid(unsafe_code)]

mod access;
mod arithmetic;
mod atomic;
mod body;
mod collective;
mod declaration;
mod decode;
mod fault;
mod handoffs;
mod header;
mod instruction;
mod kernel;
mod launch;
mod limits;
mod local;
mod memory;
mod module;
mod owners;
mod schedule;
mod scope;
mod shared;
mod signature;
mod tokens;
mod traffic;
mod variables;
mod warp;

pub use fault::{Fault, Problem, SyntaxError};
pub use kernel::Kernel;
pub use launch::{Launch, LaunchError};
pub use limits::read_module;
pub use memory::Memory;
pub use module::Module;
pub use signature::{Signature, signatures};
pub use traffic::Traffic;

const WARP: usize = 32;

/// One value per thread of a warp.
type Lanes = [u64; WARP];

/// The numbers of the set bits of a warp's mask.
fn lanes_of(mask: u32) -> impl Iterator<Item = usize> {
    (0..WARP).filter(move |lane| mask >> lane & 1 == 1)
}

/// The mask of the lanes that pass `test`.
#[inline(always)]
fn mask_of(test: impl Fn(usize) -> bool) -> u32 {
    (0..WARP).fold(0, |mask, lane| mask | (u32::from(test(lane)) << lane))
}
